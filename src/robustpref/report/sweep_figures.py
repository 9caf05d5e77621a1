"""Metrics against a swept parameter: the paper's Figures 1 and 2, and their like."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from scipy.special import stdtrit

from robustpref.report.labels import METRICS, PARAMETERS, describe_setting
from robustpref.report.selections import Grid, comparable, on_grid
from robustpref.report.style import COLOURS, DASHES, MARKERS, add_footnote, add_legend, new_figure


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
    protocols = runs.astype({x: float}).groupby("protocol")
    panels = figure.subplots(len(shown), len(protocols), sharex=True, sharey="row", squeeze=False)
    methods = list(runs["method"].unique())
    for row, metric in zip(panels, shown, strict=True):
        for axes, (protocol, data) in zip(row, protocols, strict=True):
            sns.lineplot(
                data,
                x=x,
                y=metric,
                hue="method",
                style="method",
                palette=COLOURS,
                markers=MARKERS,
                dashes=DASHES,
                errorbar=confidence_interval,
                # A band needs two points to have any width.
                err_style="band" if runs[x].nunique() > 1 else "bars",
                err_kws={"alpha": 0.15} if runs[x].nunique() > 1 else {},
                legend=False,
                ax=axes,
            )
            axes.set(xlabel=", ".join(PARAMETERS[x]), ylabel=METRICS[metric])
            if metric == shown[0]:
                axes.set_title(f"Protocol: {protocol}")
            if runs[x].nunique() <= 6:
                axes.set_xticks(sorted(runs[x].unique()))
        # Correctness lives near 1, where a full axis would hide every difference.
        row[0].set_ylim((None, 1.01) if metric == "correctness" else (-0.03, 1.03))
    add_legend(figure, methods)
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
