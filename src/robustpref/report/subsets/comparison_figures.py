"""The figures that set `sparse` beside the other methods. Each has a column per source of data."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, PercentFormatter

from robustpref.report.common.looks import Looks, draw_means, in_greys
from robustpref.report.common.style import add_caption, new_figure
from robustpref.report.subsets import comparisons
from robustpref.report.subsets.comparison_tables import contender_name
from robustpref.report.subsets.labels import describe_setting, method_name, source_name
from robustpref.report.subsets.selections import Grid, generated, on_grid
from robustpref.subsets.experiments.parameters import OF_JUDGE, SOURCE


def paired(metrics: pd.DataFrame, curves: pd.DataFrame, grid: Grid) -> Figure:
    runs, points = on_grid(metrics, grid), on_grid(curves, grid)
    leads = comparisons.paired(_pooled(runs), _pooled(points)).query("method != 'sparse'")
    contenders = leads.drop_duplicates("method")
    methods = list(contenders["method"])
    figure = new_figure(1.2 + 0.22 * len(methods))
    for axes, rows in _panels(figure, leads):
        places = [methods.index(method) for method in rows["method"]]
        axes.errorbar(rows["f_lead"], places, xerr=rows["f_lead_margin"], fmt="o", ms=3, c="0.1")
        axes.set_yticks(range(len(methods)), map(contender_name, methods, contenders["threshold"]))
        axes.axvline(0, color="0.4", linewidth=0.8)
        axes.set_xscale("symlog", linthresh=0.05)
        axes.xaxis.set_major_locator(FixedLocator([-0.2, -0.05, -0.02, 0, 0.02, 0.05, 0.2, 1]))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set(xlabel="Lead of Sparse in F-score", ylim=(len(methods), -1))
    _caption(figure, runs, grid, "Paired 95% intervals. The axis is logarithmic beyond 0.05.")
    return figure


def coverage(metrics: pd.DataFrame, curves: pd.DataFrame, grid: Grid, looks: Looks) -> Figure:
    runs, points = on_grid(metrics, grid), on_grid(curves, grid).query("dial == 'coverage'")
    figure = new_figure(3.5)
    for axes, rows in _panels(figure, runs):
        own = points.merge(rows[SOURCE].head(1))
        own["error"] = 1 - own["correctness"]
        draw_means(axes, own, "level", "error", looks, exact=True)
        for line in axes.lines:
            line.set_marker("")
        means = rows.groupby("method")[["prediction_rate", "correctness"]].mean()
        for method, mean in means.iterrows():
            place = mean["prediction_rate"], 1 - mean["correctness"]
            axes.plot(*place, **looks[method])[0].set_markersize(6)
        axes.set(xlabel="Coverage: the share of pairs answered", ylabel="Error", xlim=(0, 1.03))
        # A tick may fall on 2.5%, so its label is not rounded.
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        axes.label_outer()
    looks.add_legend(figure, runs["method"].unique())
    key = "Marks are the methods as configured. Lines answer the surest pairs first."
    _caption(figure, runs, grid, key)
    return figure


def calibration(curves: pd.DataFrame, grid: Grid) -> Figure:
    """On the plain settings, and on those that differ from them in noise alone."""
    others = {name: values for name, values in grid.items() if name != "noise"}
    runs = on_grid(curves, others).query("dial == 'max_error' and method == 'sparse'")
    names = runs["noise"].map("{:.0%} of answers mistaken".format)
    runs = runs.assign(method=names, error=1 - runs["correctness"])
    figure, looks = new_figure(3.3), in_greys(runs.sort_values("noise")["method"].unique())
    for axes, rows in _panels(figure, runs):
        draw_means(axes, rows.sort_values("noise"), "level", "error", looks, exact=True)
        axes.plot([0, 0.2], [0, 0.2], color="0.4", dashes=(2, 2), label="The promise")
        axes.set(xlabel="Error asked for", ylabel="Error observed")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks([0, 0.05, 0.1, 0.15, 0.2])
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.label_outer()
    figure.axes[0].legend(frameon=False)
    _caption(figure, runs, grid, "Means and 95% intervals, for Sparse.")
    return figure


def recovery(counts: pd.DataFrame, grid: Grid) -> Figure:
    runs = on_grid(counts, grid)
    methods = list(runs["method"].unique())
    figure = new_figure(1.6 + 0.3 * len(methods))
    for axes, rows in _panels(figure, runs):
        means = rows.groupby("method")[["n_true", "n_found", "n_right"]].mean().reindex(methods)
        names, false = list(map(method_name, methods)), means["n_found"] - means["n_right"]
        axes.barh(names, means["n_right"], color="0.2", label="True, and found")
        axes.barh(names, false, left=means["n_right"], color="0.78", label="Found, but not true")
        axes.axvline(means["n_true"].mean(), color="0.2", dashes=(2, 2), label="All that are true")
        axes.set(xlabel="Interactions", ylim=(len(methods) - 0.4, -0.6))
        axes.yaxis.grid(False)
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=3, frameon=False)
    _caption(
        figure, runs, grid, "Means. Sparse counts an interaction that is more likely than not."
    )
    return figure


def elicitation(learning: pd.DataFrame) -> Figure:
    figure = new_figure(3.2)
    for axes, rows in _panels(figure, generated(learning)):
        curves = rows.assign(method=rows["strategy"].str.title())
        draw_means(axes, curves, "questions", "correctness", in_greys(["Chosen", "Random"]))
        kind = "Comparisons" if rows["protocol"].iloc[0] == "pairs" else "Ratings"
        axes.set(xlabel=f"{kind} asked for", ylabel="Correctness, answering every pair")
        axes.label_outer()
    figure.axes[0].legend(frameon=False, loc="lower right")
    _caption(figure, learning, {}, "Means and 95% intervals.")
    return figure


def _pooled(runs: pd.DataFrame) -> pd.DataFrame:
    """As one setting per protocol, in which each data set keeps a number of its own."""
    numbers = runs.groupby([*OF_JUDGE, "replicate"]).ngroup()
    return runs.assign(replicate=numbers, **dict.fromkeys(OF_JUDGE, 0))


def _panels(figure: Figure, runs: pd.DataFrame) -> Iterator[tuple[Axes, pd.DataFrame]]:
    sources = runs.groupby(SOURCE, sort=False)
    panels = figure.subplots(1, max(len(sources), 1), sharey=True, sharex=True, squeeze=False)[0]
    for axes, (source, rows) in zip(panels, sources, strict=False):
        axes.set_title(source_name(*source))
        yield axes, rows


def _caption(figure: Figure, runs: pd.DataFrame, grid: Grid, text: str) -> None:
    sizes: Any = {name: grid[name] for name in ["n_preferences"] if grid}
    setting = describe_setting({name: runs[name] for name in OF_JUDGE} | sizes)
    add_caption(figure, f"Generated data: {setting}.", text)
