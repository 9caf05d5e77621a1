"""One file's leaderboards, and what the terminal, the page and the tables all say about them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import isinf
from typing import Any, Self

from robustpref.core.names import some
from robustpref.labels.boards.board import Leaderboard, leaderboard, leaderboards
from robustpref.labels.checks import checked_choice
from robustpref.labels.data import Rankings
from robustpref.labels.names import SCALES


@dataclass(frozen=True)
class Standings:
    boards: tuple[Leaderboard, ...]
    groups: tuple[Any, ...] = ()  # One for each board, unless there is just the one for all votes.
    notes: tuple[str, ...] = ()  # How the file was read.

    @classmethod
    def of(cls, data: Rankings, max_error: float, advantage: bool) -> Self:
        if not (names := data.circumstances.group_names):
            return cls((leaderboard(data, max_error, advantage=advantage),), (), data.notes)
        boards = leaderboards(data, max_error, advantage=advantage)
        notes = ["Each board has that chance of an error for itself."]
        if empty := [name for name in names if name not in boards]:
            notes.append(f"No board, since nothing in it is ranked: {some(empty)}.")
        return cls(tuple(boards.values()), tuple(boards), (*notes, *data.notes))

    def named(self) -> Iterator[tuple[Any, Leaderboard]]:
        return zip(self.groups or [None], self.boards, strict=True)

    def rows(self, scale: Any) -> list[dict[str, Any]]:
        return [
            ({"group": group} if self.groups else {}) | row
            for group, board in self.named()
            for row in board.rows(scale)
        ]


def score_name(scale: str) -> str:
    checked_choice(scale, "scale", SCALES)
    return "Elo" if scale == "elo" else "Score"


def number(value: float, scale: str) -> str:
    if isinf(value):
        return "∞" if value > 0 else "-∞"
    return f"{value:z.0f}" if scale == "elo" else f"{value:z.2f}"


def count(value: float) -> str:
    return f"{round(value, 2):,.12g}"


def ranks(row: Mapping[str, Any]) -> str:
    best, worst = row["best_rank"], row["worst_rank"]
    return str(best) if best == worst else f"{best}–{worst}"


def confidence(max_error: float) -> str:
    return f"{100 * (1 - max_error):.9g}%"


def findings(board: Leaderboard, scale: str) -> Iterator[str]:
    n, leaders = len(board.labels), [k for k in board.ranking if board.best_rank[k] == 1]
    yield (
        f"{board.order.sum():,} of {n * (n - 1) // 2:,} pairs are settled. With "
        f"{confidence(board.max_error)} confidence all of them are right, and each rank is in its "
        "range."
    )
    if len(leaders) == 1:
        yield f"{board.labels[leaders[0]]} is settled in first place."
    else:
        named = some([board.labels[k] for k in leaders], 5)
        yield f"First place is open among {len(leaders):,} labels: {named}."
    if board.advantage:
        gain, low, high = (number(SCALES[scale][1] * each, scale) for each in board.advantage)
        yield f"The first side gains {gain} ({low} to {high}), which the scores leave out."


def legend(max_error: float, scale: str) -> str:
    meaning = (
        "Elo-like points average 1000, and 400 of them stand for odds of 10 to 1"
        if scale == "elo"
        else "A score is a log-strength: a gap of 1 means winning 73% of the time"
    )
    return (
        f"{meaning}. Each interval has {confidence(max_error)} confidence by itself, so read what "
        "is settled from the ranks. No pair within a tier is settled."
    )


def next_votes(board: Leaderboard, votes: int) -> list[tuple[Any, Any, int]]:
    """Two labels, and how many of those votes they should get."""
    return [(*pair, times) for pair, times in Counter(board.next_pairs(votes)).items()]
