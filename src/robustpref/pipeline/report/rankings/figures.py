"""Correctness against completeness, and each against the amount of training data."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robustpref.pages.fitting import (
    empty_figure,
    new_figure,
    room,
    row_or_column,
    side_by_side,
)
from robustpref.pages.style import Style, add_caption
from robustpref.pages.text import plain
from robustpref.pipeline.report.common.looks import Looks, draw_means
from robustpref.pipeline.report.common.setting_figure import along, setting_figure
from robustpref.pipeline.report.rankings.comparisons import (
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
_ALL_FAILED = "Every ranker that this figure would show has failed."
_READING = (
    "Each point is a threshold, with means over folds; higher is better. "
    "An empty prediction has correctness 1."
)


def looks_of(contenders: Sequence[str], style: Style) -> Looks:
    """The ways to abstain have looks too."""
    return Looks(_NAMES, [*ABSTENTIONS, *contenders], style["names"], style["methods"])


def setting(metrics: pd.DataFrame, axis: str, axes: Sequence[str], looks: Looks) -> Figure:
    """For the draws, which change no ranking, the sampled cut at the β nearest to a half."""
    runs = looks.shown(along(unperturbed(metrics), axis, axes))
    shown = {"kendall_tau": r"Kendall's $\tau$"}
    if axis == "draws" and len(runs):
        level = runs["threshold"].iloc[(runs["threshold"] - 0.5).abs().argmin()]
        runs = runs[runs["threshold"] == level]
        shown = {
            name: rf"{name.title()}, $\beta$ = {level:g}"
            for name in ("correctness", "completeness")
        }
    runs = runs.drop_duplicates(["dataset", "method", "repeat", "fold", axis])
    folds = partial(margin, folds=runs["fold"].nunique())
    return setting_figure(
        dict(iter(runs.groupby("dataset", sort=False))), axis, shown, looks, folds
    )


def tradeoff(metrics: pd.DataFrame, looks: Looks, name: str, credit: str) -> Figure:
    """A panel per perturbation, for the first method that met them all."""
    runs = metrics[(metrics["dataset"] == name) & (metrics["training_share"] == 1)]
    if (runs := looks.shown(runs)).empty:
        return empty_figure(_ALL_FAILED)
    method = runs.groupby("method", sort=False).size().idxmax()
    panels = {
        f"{name}\n{describe_condition(*condition)}": rows
        for condition, rows in runs[runs["method"] == method].groupby(CONDITION, sort=False)
    }
    return _tradeoffs(panels, "abstention", f"Ranker: {looks.name(method)}.", {name: credit}, looks)


def slides(
    metrics: pd.DataFrame, shown: Sequence[Any], credits: Mapping[str, str], looks: Looks
) -> Figure:
    runs = metrics[metrics["method"] == "nearest"].groupby(["dataset", *CONDITION])
    panels = {
        f"{name.title()}, {describe_condition(*condition)}": runs.get_group((name, *condition))
        for name, condition in shown
        if (name, *condition) in runs.groups
    }
    return _tradeoffs(
        panels, "abstention", "Ranker: nearest.", {n: credits[n] for n, _ in shown}, looks
    )


def rankers(metrics: pd.DataFrame, credits: Mapping[str, str], looks: Looks) -> Figure:
    runs = looks.shown(unperturbed(metrics))  # A user's ranker may lack that way to abstain.
    runs = runs[runs["abstention"] == runs.groupby("method")["abstention"].transform("first")]
    panels = dict(iter(runs.groupby("dataset", sort=False)))
    methods = runs.groupby("abstention", sort=False)["method"].unique()
    ways = ". ".join(
        f"{ABSTENTIONS[how]}: {', '.join(map(looks.name, own))}" for how, own in methods.items()
    )
    return _tradeoffs(panels, "method", f"Unperturbed. {ways}.", credits, looks)


def training(metrics: pd.DataFrame, looks: Looks, name: str, credit: str) -> Figure:
    runs = metrics[(metrics["dataset"] == name) & (metrics["perturbation"] == "none")]
    runs = runs[runs["method"].isin(runs.loc[runs["training_share"] < 1, "method"])]
    if (runs := looks.shown(runs)).empty:
        return empty_figure(_ALL_FAILED)
    method = runs["method"].iloc[0]
    figure, (tau, *others) = row_or_column(3, 1.7, 2.3, sharex=True)
    _against_size(tau, per_fold(runs), "kendall_tau", looks)
    levels, cuts = [], []
    for abstention, rows in runs[runs["method"] == method].groupby("abstention", sort=False):
        symbol, usual = ("the threshold", 0.75) if abstention == "threshold" else (r"$\beta$", 0.5)
        level = rows["threshold"].iloc[(rows["threshold"] - usual).abs().argmin()]
        levels.append(f"{symbol} at {level:g}")
        cuts.append(rows[rows["threshold"] == level].assign(method=abstention))
    for axes, metric in zip(others, ["correctness", "completeness"], strict=True):
        _against_size(axes, pd.concat(cuts), metric, looks)
    tau.set_ylabel(r"Kendall's $\tau$")
    tau.set_title(plain(name))
    looks.add_legend(figure, [*runs["method"].unique(), *runs["abstention"].unique()])
    add_caption(
        figure,
        r"Kendall's $\tau$, correctness and completeness against the number of training rows.",
        looks.listing(runs["method"]),
        "Means and 95% intervals over folds. Correctness and completeness are those of "
        f"{looks.name(method)}, with {' and '.join(dict.fromkeys(levels))}.",
        *map(plain, credit_lines({name: credit})),
    )
    return figure


def _tradeoffs(
    panels: Mapping[str, pd.DataFrame],
    by: str,
    about: str,
    credits: Mapping[str, str],
    looks: Looks,
) -> Figure:
    if not panels:
        return empty_figure(_ALL_FAILED)
    columns = side_by_side(3 if len(panels) in (5, 6, 9) else len(panels), 1.5)
    rows = ceil(len(panels) / columns)
    figure = new_figure(0.3 + rows * min(2.6, 0.4 + 0.8 * room() / columns))
    for place, (title, runs) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, place + 1)
        for name, own in runs.groupby(by, sort=False):
            curve = own.groupby("threshold")[["completeness", "correctness"]].mean()
            axes.plot(curve["completeness"], curve["correctness"], **looks[name])
        axes.set(title=plain(title), xlim=(-0.03, 1.03))
        axes.set_xlabel("Completeness" if place + columns >= len(panels) else "")
        axes.set_ylabel("" if place % columns else "Correctness")
    looks.add_legend(figure, shown := pd.concat(panels)[by].unique())
    what = "Correctness against completeness.", looks.listing(shown)
    add_caption(figure, *what, about, _READING, *map(plain, credit_lines(credits)))
    return figure


def _against_size(axes: Axes, runs: pd.DataFrame, metric: str, looks: Looks) -> None:
    runs = runs.assign(rows=runs.groupby("training_share")["n_train"].transform("mean"))
    folds = partial(margin, folds=runs["fold"].nunique())
    draw_means(axes, runs, "rows", metric, looks, (0 if metric == "completeness" else -1, 1), folds)
    axes.set(xlabel="Training rows", ylabel=metric.title())
