"""The figures that set `sparse` beside the other methods. Each has a column per source of data."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, PercentFormatter

from robustpref.pages.fitting import add_legend, row_or_column
from robustpref.pages.style import add_caption
from robustpref.pipeline.report.common.intervals import mean_share
from robustpref.pipeline.report.common.looks import TOO_FEW, Looks, draw_means, in_greys
from robustpref.pipeline.report.subsets import comparisons
from robustpref.pipeline.report.subsets.comparison_tables import contender_name
from robustpref.pipeline.report.subsets.labels import describe_setting, source_name
from robustpref.pipeline.report.subsets.selections import Grid, generated, on_grid
from robustpref.subsets.experiments.parameters import OF_JUDGE, SOURCE


def paired(metrics: pd.DataFrame, curves: pd.DataFrame, grid: Grid, looks: Looks) -> Figure:
    runs, points = on_grid(metrics, grid), on_grid(curves, grid)
    rivals = looks.shown(runs[runs["method"] != "sparse"])["method"]
    runs = runs[runs["method"].isin([*rivals, "sparse"])]
    leads = comparisons.paired(_pooled(runs), _pooled(points)).query("method != 'sparse'")
    contenders = leads.drop_duplicates("method")
    methods = list(contenders["method"])
    names = [*map(partial(contender_name, name=looks.name), methods, contenders["threshold"])]
    figure, panels = _panels(leads, 1.2 + 0.22 * len(methods))
    lead = f"Lead of {looks.name('sparse')} in F-score"
    for axes, rows in panels:
        places = [methods.index(method) for method in rows["method"]]
        axes.errorbar(rows["f_lead"], places, xerr=rows["f_lead_margin"], fmt="o", ms=3, c="0.1")
        axes.set_yticks(range(len(methods)), names)
        axes.axvline(0, color="0.4", linewidth=0.8)
        axes.set_xscale("symlog", linthresh=0.05)
        axes.xaxis.set_major_locator(FixedLocator([-0.5, -0.05, 0, 0.05, 0.5]))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel=lead, ylim=(len(methods), -1))
    key = "Paired 95% intervals. The axis is logarithmic beyond 0.05."
    _caption(figure, runs, grid, f"{lead} over each other method.", looks.listing(rivals), key)
    return figure


def coverage(metrics: pd.DataFrame, curves: pd.DataFrame, grid: Grid, looks: Looks) -> Figure:
    runs, points = on_grid(metrics, grid), on_grid(curves, grid).query("dial == 'coverage'")
    runs = looks.shown(runs)
    figure, panels = _panels(runs, 3.1)
    for axes, rows in panels:
        own = points.merge(rows[[*SOURCE, "method"]].drop_duplicates())
        draw_means(axes, own, "level", "error", looks, exact=True)
        for line in axes.lines:
            line.set_marker("")
        for method, own in rows.groupby("method"):
            if (error := mean_share(own["error"], own["error_pairs"])).is_enough:
                place = own["prediction_rate"].mean(), error.mean
                axes.plot(*place, **looks[method])[0].set_markersize(6)
        axes.set(xlabel="Coverage: the share of pairs answered", ylabel="Error", xlim=(0, 1.03))
        # A tick may fall on 2.5%, so its label is not rounded.
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        axes.label_outer()
    # A method with few results has bars that would flatten every curve.
    drawn = [y for axes in figure.axes for line in axes.lines for y in np.ravel(line.get_ydata())]
    figure.axes[0].set_ylim(np.array([-0.04, 1.4]) * np.nanmax([*drawn, 0.001]))
    looks.add_legend(figure, runs["method"].unique())
    key = "Marks are the methods as configured. Lines answer the surest pairs first."
    shown = "Error against coverage.", looks.listing(runs["method"])
    _caption(figure, runs, grid, *shown, key, TOO_FEW)
    return figure


def calibration(curves: pd.DataFrame, grid: Grid, name: str) -> Figure:
    """On the plain settings, and on those that differ from them in noise alone."""
    others = {name: values for name, values in grid.items() if name != "noise"}
    runs = on_grid(curves, others).query("dial == 'max_error' and method == 'sparse'")
    names = runs["noise"].map("{:.0%} of answers mistaken".format)
    runs = runs.assign(method=names)
    figure, panels = _panels(runs, 3.1)
    looks = in_greys(runs.sort_values("noise")["method"].unique())
    for axes, rows in panels:
        draw_means(axes, rows.sort_values("noise"), "level", "error", looks, exact=True)
        axes.plot([0, 0.2], [0, 0.2], color="0.4", dashes=(2, 2), label="The promise")
        axes.set(xlabel="Error asked for", ylabel="Error observed")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks([0, 0.05, 0.1, 0.15, 0.2])
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.label_outer()
    add_legend(figure, *figure.axes[0].get_legend_handles_labels())
    shown = f"The error of {name} against the error asked for. Means and 95% intervals."
    _caption(figure, runs, grid, shown, TOO_FEW)
    return figure


def recovery(counts: pd.DataFrame, grid: Grid, looks: Looks) -> Figure:
    runs = looks.shown(on_grid(counts, grid))
    methods = list(runs["method"].unique())
    figure, panels = _panels(runs, 1.3 + 0.3 * len(methods))
    for axes, rows in panels:
        means = rows.groupby("method")[["n_true", "n_found", "n_right"]].mean().reindex(methods)
        names, false = list(map(looks.name, methods)), means["n_found"] - means["n_right"]
        axes.barh(names, means["n_right"], color="0.2", label="True, and found")
        axes.barh(names, false, left=means["n_right"], color="0.78", label="Found, but not true")
        axes.axvline(means["n_true"].mean(), color="0.2", dashes=(2, 2), label="All that are true")
        axes.set(xlabel="Interactions", ylim=(len(methods) - 0.4, -0.6))
        axes.yaxis.grid(False)
    add_legend(figure, *figure.axes[0].get_legend_handles_labels())
    shown = "The mean numbers of true and false interactions found.", looks.listing(methods)
    key = f"{looks.name('sparse')} counts an interaction that is more likely than not."
    _caption(figure, runs, grid, *shown, key)
    return figure


def elicitation(learning: pd.DataFrame) -> Figure:
    figure, panels = _panels(generated(learning), 3)
    for axes, rows in panels:
        curves = rows.assign(method=rows["strategy"].str.title())
        draw_means(axes, curves, "questions", "correctness", in_greys(["Chosen", "Random"]))
        kind = "Comparisons" if rows["protocol"].iloc[0] == "pairs" else "Ratings"
        axes.set(xlabel=f"{kind} asked for", ylabel="Correctness, answering every pair")
        axes.label_outer()
    add_legend(figure, *figure.axes[0].get_legend_handles_labels())
    shown = "Correctness against the number of chosen or random questions."
    _caption(figure, learning, {}, shown, "Means and 95% intervals.")
    return figure


def _pooled(runs: pd.DataFrame) -> pd.DataFrame:
    """As one setting per protocol, in which each data set keeps a number of its own."""
    numbers = runs.groupby([*OF_JUDGE, "replicate"]).ngroup()
    return runs.assign(replicate=numbers, **dict.fromkeys(OF_JUDGE, 0))


def _panels(runs: pd.DataFrame, height: float) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    sources = runs.groupby(SOURCE, sort=False)
    inches = 2.2 if len(sources) < 3 else 1.7
    figure, panels = row_or_column(max(len(sources), 1), inches, height, sharex=True, sharey=True)
    for axes, (source, _) in zip(panels, sources, strict=False):
        axes.set_title(source_name(*source))
    return figure, [(axes, rows) for axes, (_, rows) in zip(panels, sources, strict=False)]


def _caption(figure: Figure, runs: pd.DataFrame, grid: Grid, *lines: str) -> None:
    sizes: Any = {name: grid[name] for name in ["n_preferences"] if grid}
    setting = describe_setting({name: runs[name] for name in OF_JUDGE} | sizes)
    add_caption(figure, *lines, f"Generated data: {setting}.")
