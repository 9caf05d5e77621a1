"""Metrics against a swept parameter: the paper's Figures 1 and 2, and their like."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import stdtrit

from robustpref.report.common.style import add_footnote, new_figure
from robustpref.report.subsets.labels import METRICS, describe_setting
from robustpref.report.subsets.looks import Looks, add_legend
from robustpref.report.subsets.selections import Grid, comparable, on_grid
from robustpref.subsets.experiments.parameters import PARAMETERS


def against_size(metrics: pd.DataFrame, grid: Grid, shown: Sequence[str]) -> Figure:
    return _curves(on_grid(metrics, grid), "n_preferences", shown)


def against_parameter(metrics: pd.DataFrame, parameter: str) -> Figure:
    shown = ["f_score", "correctness", "prediction_rate"]
    return _curves(comparable(metrics, parameter), parameter, shown)


def confidence_interval(values: pd.Series) -> tuple[float, float]:
    """Student's 95% interval for the mean of a ratio."""
    half = stdtrit(values.count() - 1, 0.975) * values.sem()
    low, high = np.clip([values.mean() - half, values.mean() + half], 0, 1)
    return low, high


def _curves(runs: pd.DataFrame, x: str, shown: Sequence[str]) -> Figure:
    """A row of panels per metric, and a column per protocol."""
    figure = new_figure(1.4 + 1.8 * len(shown))
    protocols = runs.groupby("protocol")
    panels = figure.subplots(len(shown), len(protocols), sharex=True, sharey="row", squeeze=False)
    looks = Looks(runs["method"].unique())
    draw = _bands if x == "n_preferences" and runs[x].nunique() > 1 else _bars
    for row, metric in zip(panels, shown, strict=True):
        for axes, (protocol, data) in zip(row, protocols, strict=True):
            draw(axes, data, x, metric, looks)
            axes.set(
                xlabel=f"{PARAMETERS[x].label}, {PARAMETERS[x].symbol}", ylabel=METRICS[metric]
            )
            axes.set_title(f"Protocol: {protocol}" if metric == shown[0] else "")
            axes.label_outer()
        # Correctness lives near 1, where a full axis would hide every difference.
        means = runs.groupby(["protocol", "method", x])[metric].mean().dropna()
        floor = max(0, min([*means, 1]) - 0.1) if metric == "correctness" else 0
        margin = 0.04 * (1 - floor)
        row[0].set_ylim(floor - margin, 1 + margin)
    add_legend(figure, looks)
    fixed = {name: runs[name] for name in PARAMETERS if name != x}
    pooled = any(values.nunique() > 1 for values in fixed.values())
    per_point = runs.groupby(["protocol", "method", x]).size().min()
    add_footnote(
        figure,
        f"Generated data{', pooled over' if pooled else ':'} {describe_setting(fixed)}.",
        f"Means and 95% confidence intervals over {per_point} data sets per point, "
        "less any where the ratio is undefined.",
    )
    return figure


def _bands(axes: Axes, runs: pd.DataFrame, x: str, y: str, looks: Looks) -> None:
    sns.lineplot(
        runs.astype({x: float}),
        x=x,
        y=y,
        hue="method",
        style="method",
        palette=looks.colours,
        markers=looks.markers,
        markeredgewidth=0,
        dashes=looks.dashes,
        errorbar=confidence_interval,
        err_kws={"alpha": 0.14, "linewidth": 0},
        legend=False,
        ax=axes,
    )


def _bars(axes: Axes, runs: pd.DataFrame, x: str, y: str, looks: Looks) -> None:
    """Methods side by side at each value. Bands over a few values would only cover each other."""
    sns.pointplot(
        runs.assign(**{x: runs[x].map("{:g}".format)}),
        x=x,
        y=y,
        order=[f"{value:g}" for value in sorted(runs[x].unique())],
        hue="method",
        hue_order=looks.methods,
        palette=looks.colours,
        markers=list(looks.markers.values()),
        linestyles=[(0, dashes) for dashes in looks.dashes.values()],
        dodge=min(0.07 * (len(looks.methods) - 1), 0.6),
        errorbar=confidence_interval,
        err_kws={"linewidth": 0.7},
        linewidth=1.1,
        markersize=4,
        legend=False,
        ax=axes,
    )
