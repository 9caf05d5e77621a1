"""Metrics against a swept parameter: the paper's Figures 1 and 2, and their like."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from robustpref.report.common.looks import Looks, draw_means
from robustpref.report.common.style import add_caption, new_figure
from robustpref.report.subsets.labels import (
    METHODS,
    METRICS,
    describe_setting,
    method_name,
    source_name,
)
from robustpref.report.subsets.selections import Grid, comparable, on_grid, per_judge
from robustpref.subsets.experiments.parameters import PARAMETERS, SOURCE


def against_size(metrics: pd.DataFrame, grid: Grid, shown: Sequence[str], looks: Looks) -> Figure:
    runs = on_grid(metrics, grid)
    return _curves(runs, runs, "n_preferences", shown, looks)


def against_parameter(metrics: pd.DataFrame, parameter: str, looks: Looks, paired: bool) -> Figure:
    runs, shown = comparable(metrics, parameter), ["f_score", "correctness", "prediction_rate"]
    return _curves(runs, per_judge(runs) if paired else runs, parameter, shown, looks)


def _curves(
    runs: pd.DataFrame, units: pd.DataFrame, x: str, shown: Sequence[str], looks: Looks
) -> Figure:
    """A row of panels per metric and generator, and a column per protocol."""
    generators, protocols = (units[name].unique() for name in SOURCE)
    rows = [(metric, generator) for metric in shown for generator in generators]
    figure = new_figure(0.8 + (2.2 if len(rows) == 1 else 1.7) * len(rows))
    panels = figure.subplots(len(rows), len(protocols), sharex=True, sharey="row", squeeze=False)
    values = sorted(units[x].unique())
    by_place = x != "n_preferences" or len(values) == 1
    units = units.assign(at=units[x].map(values.index) if by_place else units[x])
    for row, (metric, generator) in zip(panels, rows, strict=True):
        for axes, protocol in zip(row, protocols, strict=True):
            own = units[(units["generator"] == generator) & (units["protocol"] == protocol)]
            draw_means(
                axes,
                own,
                "at",
                metric,
                looks,
                bounds=(0, 1) if metric in METRICS else (-np.inf, np.inf),
            )
            label = f"{PARAMETERS[x].label}, {PARAMETERS[x].symbol}"
            axes.set(xlabel=label, ylabel=METRICS.get(metric, metric))
            if metric == shown[0] or len(generators) > 1:
                axes.set_title(source_name(generator, protocol))
            if by_place:
                axes.set_xticks(range(len(values)), map("{:g}".format, values))
                axes.set_xlim(-0.3, len(values) - 0.7)
            axes.label_outer()
        if metric in METRICS:
            # Correctness lives near 1, where a full axis would hide every difference.
            means = units.groupby([*SOURCE, "method", x])[metric].mean().dropna()
            floor = max(0, min([*means, 1]) - 0.1) if metric == "correctness" else 0
            row[0].set_ylim(floor - 0.04 * (1 - floor), 1 + 0.04 * (1 - floor))
    looks.add_legend(figure, units["method"].unique())
    fixed = {name: runs[name] for name in PARAMETERS if name != x}
    pooled = any(values.nunique() > 1 for values in fixed.values())
    per_point = units.groupby([*SOURCE, "method", x]).size().min()
    add_caption(
        figure,
        f"Generated data{', pooled over' if pooled else ':'} {describe_setting(fixed)}.",
        f"Means and 95% confidence intervals over {per_point} data sets per point, less any where "
        "the metric is undefined. The methods are set slightly apart, so that each bar shows.",
    )
    return figure


def looks_of(contenders: Iterable[str]) -> Looks:
    return Looks(METHODS, contenders, method_name)
