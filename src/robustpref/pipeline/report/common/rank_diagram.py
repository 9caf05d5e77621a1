"""Critical-difference diagrams (Demšar, 2006)."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robustpref.pages.fitting import new_figure, room
from robustpref.pages.style import add_caption
from robustpref.pages.text import plain
from robustpref.pipeline.report.common import significance
from robustpref.pipeline.report.common.contests import Contest, title_of
from robustpref.pipeline.report.common.looks import Looks
from robustpref.pipeline.report.common.significance import MeanRanks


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
        p_value = "< 0.001" if own.p_value < 0.001 else f"= {own.p_value:.3f}"
        said = f"Friedman p {p_value}, CD = {own.critical_difference:.2f}"
        said = "too few for a test" if np.isnan(own.p_value) else said
        title = f"{title_of(contest.data, contest.metric)}, {own.data_sets:,} data sets; {said}"
        axes.set_title(plain(title), fontsize="small")
        _diagram(axes, own, looks)
    add_caption(
        figure,
        "Each method's mean rank among those shown, across data sets; 1 is the best.",
        looks.listing(method for own in found for method in own.ranks.index),
        "A thick bar joins methods that Friedman's and Nemenyi's tests do not tell apart at the 5% "
        "level. CD is the critical difference: the least gap in mean rank that they do.",
    )
    return figure


def _diagram(axes: Axes, found: MeanRanks, looks: Looks) -> None:
    k, bars = max(len(found.ranks), 2), significance.cliques(found)
    half, top, side = ceil(k / 2), 0.4 * len(bars) + 0.8, 0.05 * (k - 1)
    for place, (method, rank) in enumerate(found.ranks.items()):
        left = place < half
        end, depth = 1 - side if left else k + side, top + (place if left else k - 1 - place)
        axes.plot([rank, rank, end], [0, depth, depth], color=looks[method]["color"], linewidth=1)
        axes.plot(rank, 0, **looks[method], clip_on=False, zorder=4)
        text = f" {looks.name(method)}, {rank:.2f} "
        axes.text(end, depth, text, ha="right" if left else "left", va="center", fontsize="small")
    for place, (low, high) in enumerate(bars, 1):
        axes.plot(
            [low, high], [0.4 * place] * 2, color="0.1", linewidth=2.5, solid_capstyle="round"
        )
    for_names = min(2 / room(), 0.39)  # The share of the width, on either side.
    beside = (k - 1) * for_names / (1 - 2 * for_names)
    axes.set(xlim=(1 - beside, k + beside), ylim=(top + half - 0.4, 0), yticks=[])
    axes.set_xticks(range(1, k + 1, ceil(k / 12)))
    axes.tick_params(top=True, labeltop=True, bottom=False, labelbottom=False, length=3)
    axes.grid(False)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set(bounds=(1, k), color="0.2")
