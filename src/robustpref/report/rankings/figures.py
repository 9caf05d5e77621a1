"""Correctness against completeness, and each against the amount of training data."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from math import ceil
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from robustpref.report.common.style import add_footnote, new_figure, plain
from robustpref.report.rankings.comparisons import (
    ABSTENTIONS,
    CONDITION,
    RANKERS,
    credit_lines,
    describe_condition,
    margin,
    per_fold,
    unperturbed,
)

_NAMES = ABSTENTIONS | RANKERS
_PALETTE = sns.color_palette("colorblind")
_STYLES = [  # For the ways to abstain, and then the rankers.
    (0, "o", "solid"),
    (3, "^", "dashed"),
    (2, "s", "dotted"),
    (7, "D", "dashdot"),
    (1, "v", "dashed"),
    (9, "P", "dotted"),
    (4, "X", "solid"),
]
_LOOKS: dict[str, dict[str, Any]] = {
    name: {"color": _PALETTE[colour], "marker": marker, "linestyle": style, "markersize": 3}
    for name, (colour, marker, style) in zip(_NAMES, cycle(_STYLES))
}
_READING = (
    "Each point is a threshold, with means over folds; higher is better. "
    "An empty prediction has correctness 1."
)


def tradeoff(metrics: pd.DataFrame, name: str, credit: str) -> Figure:
    """A panel per perturbation, for the first method that met them all."""
    runs = metrics[(metrics["dataset"] == name) & (metrics["training_share"] == 1)]
    method = runs.groupby("method", sort=False).size().idxmax()
    panels = {
        f"{name}\n{describe_condition(*condition)}": rows
        for condition, rows in runs[runs["method"] == method].groupby(CONDITION, sort=False)
    }
    return _tradeoffs(panels, "abstention", f"Ranker: {method}.", {name: credit})


def slides(metrics: pd.DataFrame, shown: Sequence[Any], credits: Mapping[str, str]) -> Figure:
    runs = metrics[metrics["method"] == "nearest"].groupby(["dataset", *CONDITION])
    panels = {
        f"{name.title()}, {describe_condition(*condition)}": runs.get_group((name, *condition))
        for name, condition in shown
    }
    return _tradeoffs(panels, "abstention", "Ranker: nearest.", {n: credits[n] for n, _ in shown})


def rankers(metrics: pd.DataFrame, credits: Mapping[str, str]) -> Figure:
    abstention = metrics["abstention"].iloc[0]
    runs = unperturbed(metrics[metrics["abstention"] == abstention])
    panels = dict(iter(runs.groupby("dataset", sort=False)))
    return _tradeoffs(panels, "method", f"{ABSTENTIONS[abstention]}, unperturbed.", credits)


def training(metrics: pd.DataFrame, name: str, credit: str) -> Figure:
    runs = metrics[(metrics["dataset"] == name) & (metrics["perturbation"] == "none")]
    runs = runs[runs["method"].isin(runs.loc[runs["training_share"] < 1, "method"])]
    method, figure = runs["method"].iloc[0], new_figure(3.0)
    tau, *others = figure.subplots(1, 3, sharex=True)
    for ranker, rows in per_fold(runs).groupby("method", sort=False):
        _against_size(tau, rows, "kendall_tau", ranker)
    levels = []
    for abstention, rows in runs[runs["method"] == method].groupby("abstention", sort=False):
        symbol, usual = ("the threshold", 0.75) if abstention == "threshold" else (r"$\beta$", 0.5)
        level = rows["threshold"].iloc[(rows["threshold"] - usual).abs().argmin()]
        levels.append(f"{symbol} at {level:g}")
        for axes, metric in zip(others, ["correctness", "completeness"], strict=True):
            _against_size(axes, rows[rows["threshold"] == level], metric, abstention)
    tau.set_ylabel(r"Kendall's $\tau$")
    others[0].set_title(plain(name))
    _legend(figure, [*runs["method"].unique(), *runs["abstention"].unique()])
    add_footnote(
        figure,
        "Means and 95% intervals over folds. Correctness and completeness are those of "
        f"{method}, with {' and '.join(dict.fromkeys(levels))}.",
        *map(plain, credit_lines({name: credit})),
    )
    return figure


def _tradeoffs(
    panels: Mapping[str, pd.DataFrame], by: str, about: str, credits: Mapping[str, str]
) -> Figure:
    columns = len(panels) if len(panels) < 4 else 3 if len(panels) in (5, 6, 9) else 4
    rows = ceil(len(panels) / columns)
    figure = new_figure(1 + rows * (2 if columns > 2 else 2.6))
    for place, (title, runs) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, place + 1)
        for name, own in runs.groupby(by, sort=False):
            curve = own.groupby("threshold")[["completeness", "correctness"]].mean()
            axes.plot(curve["completeness"], curve["correctness"], linewidth=1, **_LOOKS[name])
        axes.set(title=plain(title), xlim=(-0.03, 1.03))
        axes.set_xlabel("Completeness" if place + columns >= len(panels) else "")
        axes.set_ylabel("" if place % columns else "Correctness")
    _legend(figure, runs[by].unique())
    add_footnote(figure, f"{about} {_READING}", *map(plain, credit_lines(credits)))
    return figure


def _against_size(axes: Axes, runs: pd.DataFrame, metric: str, name: str) -> None:
    shares, folds = runs.groupby("training_share"), runs["fold"].nunique()
    margins = shares[metric].agg(lambda values: margin(values, folds))
    x, y = shares["n_train"].mean(), shares[metric].mean()
    spans = [margins, margins.clip(upper=1 - y)]  # No metric passes 1.
    axes.errorbar(x, y, spans, linewidth=1, elinewidth=0.5, capsize=1.5, **_LOOKS[name])
    axes.set(xlabel="Training rows", ylabel=metric.title())


def _legend(figure: Figure, names: Sequence[str]) -> None:
    lines = [Line2D([], [], linewidth=1, **_LOOKS[name]) for name in names]
    shown = [_NAMES[name] for name in names]
    figure.legend(lines, shown, loc="outside upper center", ncols=len(names), frameon=False)
