"""Metrics against a swept parameter: the paper's Figures 1 and 2, and their like."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robustpref.pages.fitting import new_figure, room, side_by_side
from robustpref.pages.style import add_caption
from robustpref.pages.text import listed
from robustpref.pipeline.report.common.caveats import caveats
from robustpref.pipeline.report.common.looks import TOO_FEW, Looks, draw_means
from robustpref.pipeline.report.subsets.labels import METRICS, describe_setting, source_name
from robustpref.pipeline.report.subsets.selections import Grid, comparable, on_grid, per_judge
from robustpref.subsets.experiments.parameters import PARAMETERS, SOURCE


def against_size(metrics: pd.DataFrame, grid: Grid, shown: Sequence[str], looks: Looks) -> Figure:
    runs = comparable(on_grid(metrics, grid), "n_preferences")
    return _curves(runs, runs, "n_preferences", shown, looks)


def against_parameter(metrics: pd.DataFrame, parameter: str, looks: Looks, paired: bool) -> Figure:
    runs, shown = comparable(metrics, parameter), ["f_score", "correctness", "prediction_rate"]
    runs = runs[runs.groupby(SOURCE)[parameter].transform("nunique") > 1]
    return _curves(runs, per_judge(runs) if paired else runs, parameter, shown, looks)


def _curves(
    runs: pd.DataFrame, units: pd.DataFrame, x: str, shown: Sequence[str], looks: Looks
) -> Figure:
    """A row of panels per metric and generator, and a column per protocol. In a narrow figure of a
    single metric, the protocols stand one above the other."""
    generators, protocols = (units[name].unique() for name in SOURCE)
    places = [(m, g, protocol) for m in shown for g in generators for protocol in protocols]
    columns = side_by_side(len(protocols), 2) if len(shown) == 1 else len(protocols)
    rows = len(places) // columns
    figure = new_figure(0.45 + rows * min(2.2 if rows == 1 else 1.7, 0.42 * room()))
    panels = figure.subplots(rows, columns, sharex=True, sharey="row", squeeze=False)
    values, label = sorted(units[x].unique()), f"{PARAMETERS[x].label}, {PARAMETERS[x].symbol}"
    by_place = x != "n_preferences" or len(values) == 1
    units = units.assign(at=units[x].map(values.index) if by_place else units[x])
    for axes, (metric, generator, protocol) in zip(panels.flat, places, strict=True):
        own = units[(units["generator"] == generator) & (units["protocol"] == protocol)]
        draw_means(axes, own, "at", metric, looks, bounds=(-np.inf, np.inf))
        axes.set(xlabel=label, ylabel=METRICS.get(metric, metric))
        if metric == shown[0] or len(generators) > 1:
            axes.set_title(source_name(generator, protocol))
        if by_place:
            axes.set_xticks(range(len(values)), map("{:g}".format, values))
            axes.set_xlim(-0.3, len(values) - 0.7)
        axes.label_outer()
    for row, (metric, *_) in zip(panels, places[::columns], strict=True):
        if metric in METRICS:
            floor = _floor(row) if metric == "correctness" else 0
            row[0].set_ylim(floor - 0.04 * (1 - floor), 1 + 0.04 * (1 - floor))
    looks.add_legend(figure, units["method"].unique())
    add_caption(figure, *_caption(runs, units, x, shown, looks))
    return figure


def _floor(panels: Sequence[Axes]) -> float:
    """Correctness lives near 1, where a full axis would hide every difference."""
    drawn = [mean for axes in panels for line in axes.lines for mean in np.ravel(line.get_ydata())]
    return max(0, float(np.nanmin([*drawn, 1])) - 0.1)


def _caption(
    runs: pd.DataFrame, units: pd.DataFrame, x: str, shown: Sequence[str], looks: Looks
) -> list[str]:
    fixed = {name: runs[name] for name in PARAMETERS if name != x}
    pooled = any(values.nunique() > 1 for values in fixed.values())
    sizes = units.groupby([*SOURCE, "method", x]).size()
    per_point = " to ".join(map(str, sorted({sizes.min(), sizes.max()})))
    against = f"{PARAMETERS[x].symbol} ({PARAMETERS[x].label.lower()})"
    return [
        f"{listed([METRICS.get(metric, metric) for metric in shown])} against {against}.",
        looks.listing(units["method"]),
        f"Generated data{', pooled over' if pooled else ':'} {describe_setting(fixed)}.",
        f"Means and 95% confidence intervals over {per_point} data sets per point, less any where "
        "the metric is undefined. The methods are set slightly apart, so that each bar shows.",
        TOO_FEW if shown[0] in METRICS else "",
        *caveats(runs, looks.name),
    ]
