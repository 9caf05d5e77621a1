"""The tables and figures that both halves have: tests between methods, and a setting's effect."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robustpref.report.common import significance
from robustpref.report.common.looks import Looks, draw_means, half_interval
from robustpref.report.common.significance import MeanRanks
from robustpref.report.common.style import add_caption, new_figure, plain
from robustpref.report.common.text import decimal, escape, to_csv, to_latex
from robustpref.report.common.variants import apart, named

_METRICS = {"f_score": "F-score", "kendall_tau": "Kendall's tau"}


class Contest(NamedTuple):
    """Methods that met on the same data."""

    data: str  # In words.
    metric: str
    scores: pd.DataFrame  # A row per data set or fold, and a column per method.
    higher_is_better: bool = True
    overlap: float = 0


def tests_tables(
    contests: Sequence[Contest], labels: Mapping[str, str], name: str
) -> dict[str, str]:
    """The text of each file, by its name."""
    parts = [significance.paired_tests(each.scores, each.overlap) for each in contests]
    table = _headed(contests, parts)
    rows = [
        [
            *(named(method, labels, latex=True) for method in (row.method, row.rival)),
            decimal(row.lead, 3) + rf" $\pm$ {decimal(row.lead_margin, 3)}",
            _p_value(row.p_holm) + "$^*$" * row.significant,
        ]
        for row in table.itertuples()
    ]
    caption = (
        r"Each method's mean lead over a rival on the same data, with a 95\% interval, and the "
        "paired $t$ test with Holm's correction within each block. A star marks $p < 0.05$. Tests "
        "over folds carry Nadeau and Bengio's correction."
    )
    latex = to_latex(
        ["Method", "Rival", "Lead", "$p$"], [*_in_blocks(table, rows)], caption, n_labels=2
    )
    return {f"{name}.csv": to_csv(apart(table, "method", "rival")), f"{name}.tex": latex}


def rank_tables(
    contests: Sequence[Contest], labels: Mapping[str, str], name: str
) -> dict[str, str]:
    found = [significance.mean_ranks(each.scores, each.higher_is_better) for each in contests]
    parts = [
        ranks.rename_axis("method")
        .reset_index(name="mean_rank")
        .assign(data_sets=n, friedman_p=p_value, critical_difference=difference)
        for ranks, n, p_value, difference in found
    ]
    table = _headed(contests, parts)
    rows = [
        [
            named(row.method, labels, latex=True),
            decimal(row.mean_rank),
            *([_p_value(row.friedman_p), decimal(row.critical_difference)] if first else ["", ""]),
        ]
        for first, row in zip(
            ~table.duplicated(["data", "metric"]), table.itertuples(), strict=True
        )
    ]
    caption = (
        r"Mean ranks across data sets, Friedman's test, and Nemenyi's critical difference at 5\%."
    )
    latex = to_latex(
        ["Method", "Mean rank", "$p$", "CD"], [*_in_blocks(table, rows)], caption, n_labels=1
    )
    return {f"{name}.csv": to_csv(apart(table)), f"{name}.tex": latex}


def rank_figure(contests: Sequence[Contest], looks: Looks) -> Figure:
    """A critical-difference diagram for each."""
    found = [significance.mean_ranks(each.scores, each.higher_is_better) for each in contests]
    heights = [
        0.7 + 0.16 * ceil(len(own.ranks) / 2) + 0.06 * len(significance.cliques(own))
        for own in found
    ]
    figure = new_figure(sum(heights))
    panels = figure.subplots(len(found), squeeze=False, height_ratios=heights)[:, 0]
    for axes, contest, own in zip(panels, contests, found, strict=True):
        said = f"Friedman p {_p_value(own.p_value, True)}, CD = {own.critical_difference:.2f}"
        said = "too few for a test" if np.isnan(own.p_value) else said
        title = f"{_title(contest.data, contest.metric)}, {own.data_sets:,} data sets; {said}"
        axes.set_title(plain(title), fontsize=8)
        _diagram(axes, own, looks)
    add_caption(
        figure,
        "Each method's mean rank across data sets; 1 is the best. A thick bar joins methods that "
        "Friedman's and Nemenyi's tests do not tell apart at the 5% level. CD is the critical "
        "difference: the least gap in mean rank that they do.",
    )
    return figure


def setting_figure(
    panels: Mapping[str, pd.DataFrame],
    axis: str,
    metrics: Mapping[str, str],
    looks: Looks,
    margin: Callable[[pd.Series], float] = half_interval,
) -> Figure:
    """A row for each metric, by its label, and a column for each source of data. The runs are those
    that `along` gives."""
    columns, shown = min(len(panels), 4), dict[str, None]()
    bands = ceil(len(panels) / columns)
    figure = new_figure(0.6 + 1.55 * len(metrics) * bands)
    grid = figure.subplots(len(metrics) * bands, columns, sharey="row", squeeze=False)
    for place, (title, runs) in enumerate(panels.items()):
        runs = runs.sort_values(axis, kind="stable") if runs[axis].dtype.kind in "if" else runs
        texts = runs[axis].astype(object).map(_in_words)
        values = [*texts.unique()]
        runs = runs.assign(place=texts.map(values.index))
        shown |= dict.fromkeys(runs["method"])
        own = grid[place // columns * len(metrics) :, place % columns]
        for axes, (metric, label) in zip(own, metrics.items(), strict=False):
            bounds = -1 if (runs[metric] < 0).any() else 0, 1
            draw_means(axes, runs, "place", metric, looks, bounds, margin)
            axes.set_xticks(range(len(values)), map(plain, values))
            axes.set(xlim=(-0.4, len(values) - 0.6), ylabel="" if place % columns else label)
        own[0].set_title(plain(title))
        own[len(metrics) - 1].set_xlabel(axis)
    for axes in (axes for axes in grid.flat if not axes.has_data()):
        axes.set_axis_off()
    looks.add_legend(figure, [*shown])
    add_caption(
        figure,
        f"The effect of {axis} on the methods that depend on it, with any other swept setting at "
        "its first value. Means and 95% intervals over data sets or folds, which are the same at "
        "each value.",
    )
    return figure


def along(metrics: pd.DataFrame, axis: str, axes: Sequence[str]) -> pd.DataFrame:
    """The runs that depend on this axis, at the first value of any other that they depend on."""
    for other in axes:
        depends = metrics["variant"].str.contains(rf"(?:^|, ){other}=")
        if other == axis:
            metrics = metrics[depends]
        else:
            values = metrics[other].astype(object).map(_in_words)
            metrics = metrics[~depends | (values == next(iter(values[depends]), None))]
    return metrics


def _in_words(value: Any) -> str:
    return "null" if pd.isna(value) else f"{value:g}" if isinstance(value, float) else str(value)


def _diagram(axes: Axes, found: MeanRanks, looks: Looks) -> None:
    k, bars = max(len(found.ranks), 2), significance.cliques(found)
    half, top, side = ceil(k / 2), 0.4 * len(bars) + 0.8, 0.05 * (k - 1)
    for place, (method, rank) in enumerate(found.ranks.items()):
        left = place < half
        end, depth = 1 - side if left else k + side, top + (place if left else k - 1 - place)
        axes.plot([rank, rank, end], [0, depth, depth], color=looks[method]["color"], linewidth=1)
        axes.plot(rank, 0, **looks[method], clip_on=False, zorder=4)
        text = f" {looks.name(method)}, {rank:.2f} "
        axes.text(end, depth, text, ha="right" if left else "left", va="center", fontsize=7)
    for place, (low, high) in enumerate(bars, 1):
        axes.plot(
            [low, high], [0.4 * place] * 2, color="0.1", linewidth=2.5, solid_capstyle="round"
        )
    axes.set(xlim=(1 - 13 * side, k + 13 * side), ylim=(top + half - 0.4, 0), yticks=[])
    axes.set_xticks(range(1, k + 1, ceil(k / 12)))
    axes.tick_params(top=True, labeltop=True, bottom=False, labelbottom=False, length=3)
    axes.grid(False)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set(bounds=(1, k), color="0.2")


def _title(data: str, metric: str) -> str:
    return f"{data}: {_METRICS.get(metric, metric)}"


def _in_blocks(table: pd.DataFrame, rows: list[list[str]]) -> Iterator[list[str]]:
    """With a heading above each contest's."""
    firsts = ~table.duplicated(["data", "metric"])
    for first, data, metric, row in zip(firsts, table["data"], table["metric"], rows, strict=True):
        if first:
            heading = rf"\rule{{0pt}}{{3ex}}\emph{{{escape(_title(data, metric))}}}"
            yield [rf"\multicolumn{{{len(row)}}}{{l}}{{{heading}}}"]
        yield row


def _headed(contests: Sequence[Contest], parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    keys = [(each.data, each.metric) for each in contests]
    return (
        pd.concat(parts, keys=keys, names=["data", "metric"])
        .reset_index(["data", "metric"])
        .reset_index(drop=True)
    )


def _p_value(value: float, in_words: bool = False) -> str:
    if in_words:
        return "< 0.001" if value < 0.001 else f"= {value:.3f}"
    return "$<0.001$" if value < 0.001 else decimal(value, 3)


def by_method(runs: pd.DataFrame, unit: list[str], metric: str) -> pd.DataFrame:
    """A row for each value of `unit`, and a column for each method."""
    units = runs.groupby(unit, dropna=False).ngroup()
    return runs.groupby([units, "method"])[metric].mean().unstack()[runs["method"].unique()]
