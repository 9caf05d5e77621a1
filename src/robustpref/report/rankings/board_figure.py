"""Leaderboards for print: a figure of intervals and rank ranges, and tables."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from robustpref.names import printable
from robustpref.rankings.boards.notes import holds_for
from robustpref.report.common.style import add_caption, new_figure
from robustpref.report.common.text import escape, plain, to_csv, to_latex
from robustpref.report.rankings import standings as words
from robustpref.report.rankings.board_page import axis_range
from robustpref.report.rankings.standings import Standings

_MOST_ROWS, _MOST_BOARDS = 60, 6
_BLUE = "#0173b2"


def board_figure(standings: Standings, scale: Any, title: str, credit: str) -> Figure:
    """The top of each board, for those with the most votes."""
    boards = sorted(standings.named(), key=lambda each: -each[1].counts.sum())[:_MOST_BOARDS]
    tops = [board.rows(scale)[: _MOST_ROWS // len(boards)] for _, board in boards]
    heights = [0.6 + 0.135 * len(rows) for rows in tops]
    figure = new_figure(sum(heights) + 0.1)
    panels = figure.subplots(len(boards), 2, squeeze=False, sharey="row", height_ratios=heights)
    for (scores, ranks), (group, board), rows in zip(panels, boards, tops, strict=True):
        _scores(scores, rows, words.score_name(scale), words.confidence(board))
        places, n = np.arange(len(rows)), len(board.labels)
        best, worst = (np.array([row[end] for row in rows]) for end in ("best_rank", "worst_rank"))
        ranks.barh(places, worst - best + 1, 0.6, best - 0.5, color="#a9d3ec", linewidth=0)
        ranks.plot(places + 1, places, "o", color=_BLUE, markersize=3)
        ranks.set(xlim=(0.5, n + 0.5), xlabel=f"Possible ranks, {words.confidence(board)} for all")
        ranks.xaxis.set_major_locator(MaxNLocator(integer=True))
        ranks.grid(False, axis="y")
        heading = [
            *[str(group)] * (group is not None),
            *[f"top {len(rows)} of {n}"] * (len(rows) < n),
        ]
        scores.set_title(plain(printable(", ".join(heading))), loc="left")
    heading_text = f"Leaderboard of {title}. {holds_for(board.clusters)}".strip()
    add_caption(figure, plain(heading_text), words.legend(board, scale), plain(credit))
    return figure


def _scores(axes: Axes, rows: list[dict[str, Any]], name: str, confidence: str) -> None:
    low, high = axis_range(rows)
    for place, row in enumerate(rows):
        axes.plot([max(row["lower"], low), min(row["upper"], high)], [place] * 2, color=_BLUE)
        marks = [(row["score"], "o"), *[(low, "<")] * (row["lower"] < low)]
        for at, mark in [*marks, *[(high, ">")] * (row["upper"] > high)]:
            axes.plot(at, place, mark, color=_BLUE, markersize=3)
        if place and row["tier"] != rows[place - 1]["tier"]:
            axes.axhline(place - 0.5, color="0.5", linewidth=0.6, linestyle=":")
    names = [printable(row["label"]) for row in rows]
    names = [plain(name if len(name) <= 36 else f"{name[:20]}…{name[-15:]}") for name in names]
    axes.set_yticks(range(len(rows)), names, fontsize=7)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=f"{name}, with its own {confidence} interval")
    axes.grid(False, axis="y")


def board_tables(standings: Standings, scale: str, title: str, credit: str) -> dict[str, str]:
    """By the suffix of their files."""
    rows, grouped = standings.rows(scale), bool(standings.groups)
    frame = pd.DataFrame(rows).replace([-np.inf, np.inf], np.nan).assign(credit=credit)

    def number(value: float) -> str:
        return "${}$".format(words.number(value, scale).replace("∞", r"\infty"))

    cells = [
        [
            *(escape(str(row[name])) for name in ["group"] * grouped + ["rank", "label", "tier"]),
            words.ranks(row).replace("–", "--"),
            *(number(row[name]) for name in ("score", "lower", "upper")),
            words.count(row["votes"]),
        ]
        for row in rows
    ]
    header = ["Rank", "Label", "Tier", "Could be", words.score_name(scale), "From", "To", "Votes"]
    caption = (
        f"Leaderboard of {title}. With {words.confidence(standings.boards[0])} confidence, every "
        f"rank on a board is within its range. {credit}"
    )
    latex = to_latex(
        ["Group"] * grouped + header, cells, escape(caption.strip()), n_labels=2 + grouped
    )
    return {".csv": to_csv(frame), ".tex": latex}
