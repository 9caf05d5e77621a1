"""A leaderboard, and the order in which its parts are computed."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.core.errors import InputError
from robustpref.labels.boards import circles, evidence, notes
from robustpref.labels.boards.estimate import Estimate, head_to_head
from robustpref.labels.boards.next_votes import next_votes
from robustpref.labels.boards.sandwich import Sandwich, crossed
from robustpref.labels.boards.sign_test import sign_test
from robustpref.labels.boards.step_down import step_down
from robustpref.labels.checks import (
    NOTHING_RANKED,
    checked_choice,
    checked_count,
    checked_max_error,
)
from robustpref.labels.circumstances import NOTHING_KNOWN, Circumstances, surveyed
from robustpref.labels.data import Rankings
from robustpref.labels.limits import MAX_BOARDS, MAX_NEXT
from robustpref.labels.names import NEXT_VOTES, SCALES
from robustpref.labels.orders import closure
from robustpref.labels.packed import Packed, take, tied_pairs, with_half_wins
from robustpref.labels.pl.distribution import to_strengths
from robustpref.labels.pl.fitting import ignored_notes
from robustpref.labels.units import Units

_SIDE = 0  # Its column among the controls.


@dataclass(frozen=True, eq=False, repr=False)
class Leaderboard:
    """What `leaderboard` returns. Every array follows `labels`.

    Attributes
    ----------
    log_strengths, lower, upper
        Each label's log-strength, and the ends of its own interval, which may be infinite.
    order
        `[k, m]` is true when k is settled above m.
    wins, ties
        `[k, m]` is how often k came above m, and how often the two tied.
    counts
        The number of votes or rankings that each label is in.
    advantage
        If it was asked for, the first side's gain in log-strength, and its interval's two ends.
    circular
        Whether the votes go round in circles more than strengths can explain.
    clusters
        The kinds of unit, such as voters and prompts, for new ones of which the board holds.
    shortage, lacks_prompts
        The one of those that is too few for more votes to help, if any, and whether it is prompts.
    notes
        What a reader of this board should know.

    Examples
    --------
    >>> data = rk.Rankings.from_votes(["a", "a"], ["b", "b"], [1, -1], weights=[90, 10])
    >>> board = rk.leaderboard(data)
    >>> board.order.tolist()
    [[False, True], [False, False]]
    """

    labels: tuple[Any, ...]
    max_error: float
    log_strengths: Floats
    lower: Floats
    upper: Floats
    order: Bools
    wins: Floats
    ties: Floats
    counts: Floats
    advantage: tuple[float, ...]
    circular: bool
    clusters: tuple[str, ...]
    shortage: str | None
    lacks_prompts: bool
    notes: tuple[str, ...]
    _coupling: Floats

    @property
    def strengths(self) -> Floats:
        """They sum to 1. A label beats another with the odds of their strengths."""
        return to_strengths(self.log_strengths)

    @property
    def best_rank(self) -> Ints:
        """From 1. Every label's true rank is within its range, with the board's confidence."""
        return 1 + self.order.sum(axis=0)

    @property
    def worst_rank(self) -> Ints:
        """The other end of that range."""
        return len(self.labels) - self.order.sum(axis=1)

    @property
    def ranking(self) -> Ints:
        """The labels' indices, from the strongest down."""
        return np.argsort(-self.log_strengths.round(9), kind="stable")

    @property
    def tiers(self) -> Ints:
        """From 1. Going down the board, a tier ends before the first label that one of its members
        is settled above. So no pair within a tier is settled, though some across tiers are not."""
        tiers, tier = np.zeros(len(self.labels), np.int64), 1
        for k in self.ranking:
            tier += bool(self.order[tiers == tier, k].any())
            tiers[k] = tier
        return tiers

    def rows(self, scale: Literal["log", "elo"] = "log") -> list[dict[str, Any]]:
        """A row per label, from the strongest down, as `pandas.DataFrame` takes them.

        Parameters
        ----------
        scale
            Of `score`, `lower` and `upper`: log-strengths, or Elo-like points. Those have the mean
            1000, and 400 of them stand for odds of 10 to 1.

        Examples
        --------
        >>> [(row["label"], round(row["score"])) for row in board.rows("elo")]
        [('a', 1191), ('b', 809)]
        """
        checked_choice(scale, "scale", SCALES)
        origin, unit = SCALES[scale]
        columns = {
            "score": origin + unit * self.log_strengths,
            "lower": origin + unit * self.lower,
            "upper": origin + unit * self.upper,
            "best_rank": self.best_rank,
            "worst_rank": self.worst_rank,
            "tier": self.tiers,
            "strength": self.strengths,
            "votes": self.counts,
        }
        return [
            {"rank": rank, "label": self.labels[k], **{c: v[k].item() for c, v in columns.items()}}
            for rank, k in enumerate(self.ranking, 1)
        ]

    def next_pairs(self, count: int = NEXT_VOTES) -> list[tuple[Any, Any]]:
        """The unsettled pairs on which `count` more votes would settle the most, the best first.
        A pair is repeated if it should get several. There are none if prompts are lacking.

        Parameters
        ----------
        count
            The number of votes that you can collect.

        Examples
        --------
        >>> close = rk.Rankings.from_votes(["a", "a"], ["b", "b"], [1, -1], weights=[12, 8])
        >>> rk.leaderboard(close).next_pairs(2)
        [('a', 'b'), ('a', 'b')]
        """
        count = checked_count(count, "the number of next votes", 0, MAX_NEXT)
        if self.lacks_prompts:
            return []
        found = next_votes(self.log_strengths, self._coupling, self.order, self.max_error, count)
        return [(self.labels[k], self.labels[m]) for k, m in found]

    def __repr__(self) -> str:
        return f"<leaderboard of {len(self.labels)} labels, {self.order.sum():,} pairs settled>"


def leaderboard(data: Rankings, max_error: float = 0.05, *, advantage: bool = False) -> Leaderboard:
    """Strengths with intervals, and the pairs of labels whose order is settled.

    Parameters
    ----------
    data
        Votes, or full or partial rankings. A tie between two labels alone is half a win each way.
        The board allows for the voters, prompts and survey weights that the data name.
    max_error
        The chance that any settled pair at all is in the wrong order.
    advantage
        Whether the first side of a vote gains something, such as home ground.

    Examples
    --------
    >>> data = rk.Rankings.from_votes(["a", "a", "b", "b"], ["b", "b", "c", "c"], [1, -1, 1, -1],
    ...                               weights=[52, 48, 90, 10])
    >>> board = rk.leaderboard(data)
    >>> board.best_rank.tolist(), board.worst_rank.tolist()
    ([1, 1, 3], [2, 2, 3])
    """
    max_error = _checked(data, max_error, advantage)
    telling, n = _telling(data), len(data.labels)
    packed, known, single = _counted(data, telling)
    said_of_sides = [] if advantage else list(notes.about_sides(packed, known))
    if advantage:
        known = replace(known, controls=known.sides[:, None].astype(float))
    estimate = Estimate.of(packed, n, known.controls)
    alone = Sandwich.of_rankings(estimate, packed, known)
    kinds = [Sandwich.of_units(estimate, packed, known, own.codes) for own in known.units]
    sandwiches = [*kinds, *crossed(estimate, packed, known, kinds)] or [alone]
    order = _settled(estimate, sandwiches, kinds or [alone], max_error)
    cast = packed._replace(weights=known.counts(packed.weights))
    if len(known.survey):  # Readers are shown the votes as they were cast.
        wins, ties = head_to_head(with_half_wins(cast), n)
        estimate = replace(estimate, wins=wins, ties=ties)
    elif not known.controls.any():
        order |= sign_test(estimate, packed, known.units, max_error)
    theta = estimate.theta - (estimate.theta[estimate.core].mean() if estimate.core.any() else 0)
    below, above = np.max([evidence.intervals(estimate, s, max_error) for s in sandwiches], axis=0)
    excess = circles.excess(estimate, packed, known)
    order = closure(order)
    lacking = None if order.sum() == n * (n - 1) // 2 else _lacking(estimate, alone, kinds, known)
    said = [
        *notes.about_gaps(estimate, data.labels),
        *notes.about_units(known.units, single, lacking),
        *(
            note
            for units, own in zip(known.units, kinds, strict=True)
            for note in notes.about_divides(units, own.divides, data.labels)
        ),
        *notes.about_circles(estimate, data.labels, excess),
        *(notes.about_advantage(estimate, _SIDE) if advantage else said_of_sides),
        *ignored_notes(int((~telling & (data.weights > 0)).sum())),
    ]
    return Leaderboard(
        data.labels,
        max_error,
        theta,
        theta - below,
        theta + above,
        order,
        estimate.wins,
        estimate.ties,
        np.bincount(cast.labels, np.repeat(cast.weights, np.diff(cast.starts)), n).astype(float),
        evidence.effects(estimate, sandwiches, max_error)[_SIDE] if advantage else (),
        bool(excess),
        tuple(own.name for own in known.units),
        lacking.name if lacking else None,
        bool(lacking and lacking.are_prompts),
        tuple(said),
        estimate.coupling,
    )


def leaderboards(
    data: Rankings, max_error: float = 0.05, *, advantage: bool = False
) -> dict[Any, Leaderboard]:
    """A board for each group of the data, of the labels that occur in it.

    Parameters
    ----------
    data
        Made or read with `by`, which says each vote's group.
    max_error, advantage
        As for `leaderboard`. Each board has that chance of an error for itself.

    Examples
    --------
    >>> data = rk.Rankings.from_votes(["a", "b"], ["b", "c"], [-1, 0], by=["code", "poems"])
    >>> rk.leaderboards(data)["poems"].labels
    ('b', 'c')
    """
    _checked(data, max_error, advantage)
    known, boards = data.circumstances, {}
    if not 0 < len(known.group_names) <= MAX_BOARDS:
        raise InputError(f"by must name 1 to {MAX_BOARDS} groups, not {len(known.group_names):,}")
    telling = _telling(data)
    for group, name in enumerate(known.group_names):
        if len(rows := np.flatnonzero(telling & (known.groups == group))):
            packed = take(data.packed, rows)
            used, labels = np.unique(packed.labels, return_inverse=True)
            names = tuple(data.labels[k] for k in used)
            own = Rankings(names, packed._replace(labels=labels), circumstances=known.take(rows))
            neutral = advantage and not own.circumstances.sides.any()
            board = leaderboard(own, max_error, advantage=advantage and not neutral)
            said = (
                ["Every vote was on neutral ground, so there is no advantage."] if neutral else []
            )
            boards[name] = replace(board, notes=(*board.notes, *said))
    if not boards:
        raise InputError(NOTHING_RANKED)
    return boards


def _checked(data: Rankings, max_error: float, advantage: bool) -> float:
    if not isinstance(data, Rankings):
        raise InputError(f"expected Rankings, not {type(data).__name__}; see from_votes")
    if advantage and not data.circumstances.sides.any():
        raise InputError(
            "an advantage needs votes that say which side was first, and not all on neutral ground"
        )
    return checked_max_error(max_error)


def _telling(data: Rankings) -> Bools:
    starts, _, levels, weights = data.packed
    telling = (np.diff(starts) > 1) & (weights > 0)
    telling[telling] = levels[starts[:-1][telling]] >= 0
    return telling | (tied_pairs(data.packed) & (weights > 0))


def _counted(data: Rankings, telling: Bools) -> tuple[Packed, Circumstances, list[Units]]:
    """The rows that tell something, and apart from them the kinds of unit of which there is one."""
    packed, known = data.packed, data.circumstances
    if not telling.any():
        raise InputError(NOTHING_RANKED)
    if not telling.all():
        packed, known = take(packed, rows := np.flatnonzero(telling)), known.take(rows)
    if len(known.survey):
        weights, known = surveyed(known.counts(packed.weights), known.survey, known)
        packed = packed._replace(weights=weights)
        if (known.survey == 1).all():
            known = replace(known, survey=NOTHING_KNOWN.survey)
    single = [own for own in known.units if own.size == 1]
    return packed, replace(known, units=tuple(u for u in known.units if u.size > 1)), single


def _settled(
    estimate: Estimate, sandwiches: list[Sandwich], kinds: list[Sandwich], max_error: float
) -> Bools:
    """A pair must stand under every sandwich. `kinds` has one for each kind of unit."""
    rank = np.argsort(-estimate.theta.round(9), kind="stable")
    ranked, back = np.ix_(rank, rank), np.ix_(*[np.argsort(rank)] * 2)
    comparable = (estimate.islands[:, None] == estimate.islands)[ranked]
    p_values = np.max([evidence.p_values(estimate, own, max_error) for own in sandwiches], axis=0)
    covariance = np.sum([own.covariance for own in kinds], axis=0)
    # With few units, gaps seem more closely correlated than they are, and each has its own luck
    # with its standard error.
    n_units = min(own.n_units for own in kinds)
    trust = n_units / (n_units + estimate.n + 20)
    return step_down(p_values[ranked], covariance[ranked], comparable, max_error, trust)[back]


def _lacking(
    estimate: Estimate, alone: Sandwich, kinds: list[Sandwich], known: Circumstances
) -> Units | None:
    """The kind of unit that leaves the most doubt, if that is mostly doubt which more votes within
    the same units would not lift."""
    if not kinds:
        return None
    plain, *doubts = (evidence.usual_margin(estimate, own) for own in (alone, *kinds))
    return known.units[int(np.argmax(doubts))] if max(doubts) > np.sqrt(2) * plain else None
