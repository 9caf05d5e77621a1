"""Correctness against completeness, and each against the amount of training data."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robustpref.report.common.looks import Looks, draw_means
from robustpref.report.common.setting_figure import along, setting_figure
from robustpref.report.common.style import add_caption, new_figure
from robustpref.report.common.text import plain
from robustpref.report.common.variants import named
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
_READING = (
    "Each point is a threshold, with means over folds; higher is better. "
    "An empty prediction has correctness 1."
)


def looks_of(contenders: Sequence[str]) -> Looks:
    """The ways to abstain have looks too."""
    return Looks(_NAMES, [*ABSTENTIONS, *contenders], partial(named, labels=_NAMES))


def setting(metrics: pd.DataFrame, axis: str, axes: Sequence[str], looks: Looks) -> Figure:
    """For the draws, which change no ranking, the sampled cut at the β nearest to a half."""
    runs, shown = along(unperturbed(metrics), axis, axes), {"kendall_tau": r"Kendall's $\tau$"}
    if axis == "draws":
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
    method = runs.groupby("method", sort=False).size().idxmax()
    panels = {
        f"{name}\n{describe_condition(*condition)}": rows
        for condition, rows in runs[runs["method"] == method].groupby(CONDITION, sort=False)
    }
    return _tradeoffs(panels, "abstention", f"Ranker: {method}.", {name: credit}, looks)


def slides(
    metrics: pd.DataFrame, shown: Sequence[Any], credits: Mapping[str, str], looks: Looks
) -> Figure:
    runs = metrics[metrics["method"] == "nearest"].groupby(["dataset", *CONDITION])
    panels = {
        f"{name.title()}, {describe_condition(*condition)}": runs.get_group((name, *condition))
        for name, condition in shown
    }
    return _tradeoffs(
        panels, "abstention", "Ranker: nearest.", {n: credits[n] for n, _ in shown}, looks
    )


def rankers(metrics: pd.DataFrame, credits: Mapping[str, str], looks: Looks) -> Figure:
    runs = unperturbed(metrics)  # A user's ranker may lack that way to abstain.
    runs = runs[runs["abstention"] == runs.groupby("method")["abstention"].transform("first")]
    panels = dict(iter(runs.groupby("dataset", sort=False)))
    methods = runs.groupby("abstention", sort=False)["method"].unique()
    ways = ". ".join(f"{ABSTENTIONS[how]}: {', '.join(own)}" for how, own in methods.items())
    return _tradeoffs(panels, "method", f"Unperturbed. {ways}.", credits, looks)


def training(metrics: pd.DataFrame, looks: Looks, name: str, credit: str) -> Figure:
    runs = metrics[(metrics["dataset"] == name) & (metrics["perturbation"] == "none")]
    runs = runs[runs["method"].isin(runs.loc[runs["training_share"] < 1, "method"])]
    method, figure = runs["method"].iloc[0], new_figure(2.6)
    tau, *others = figure.subplots(1, 3, sharex=True)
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
    others[0].set_title(plain(name))
    looks.add_legend(figure, [*runs["method"].unique(), *runs["abstention"].unique()])
    add_caption(
        figure,
        "Means and 95% intervals over folds. Correctness and completeness are those of "
        f"{method}, with {' and '.join(dict.fromkeys(levels))}.",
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
    columns = len(panels) if len(panels) < 4 else 3 if len(panels) in (5, 6, 9) else 4
    rows = ceil(len(panels) / columns)
    figure = new_figure(0.6 + rows * (2 if columns > 2 else 2.6))
    for place, (title, runs) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, place + 1)
        for name, own in runs.groupby(by, sort=False):
            curve = own.groupby("threshold")[["completeness", "correctness"]].mean()
            axes.plot(curve["completeness"], curve["correctness"], **looks[name])
        axes.set(title=plain(title), xlim=(-0.03, 1.03))
        axes.set_xlabel("Completeness" if place + columns >= len(panels) else "")
        axes.set_ylabel("" if place % columns else "Correctness")
    looks.add_legend(figure, runs[by].unique())
    add_caption(figure, f"{about} {_READING}", *map(plain, credit_lines(credits)))
    return figure


def _against_size(axes: Axes, runs: pd.DataFrame, metric: str, looks: Looks) -> None:
    runs = runs.assign(rows=runs.groupby("training_share")["n_train"].transform("mean"))
    folds = partial(margin, folds=runs["fold"].nunique())
    draw_means(axes, runs, "rows", metric, looks, (0 if metric == "completeness" else -1, 1), folds)
    axes.set(xlabel="Training rows", ylabel=metric.title())
