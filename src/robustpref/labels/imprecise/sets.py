"""Imprecise Plackett–Luce models: sets of strength vectors, and the rankings that they allow.

An ordering is a tuple of label indices from 0, best first.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robustpref.core.arrays import Bools, Floats
from robustpref.core.errors import InputError
from robustpref.labels.checks import checked_ordering, checked_strengths
from robustpref.labels.limits import MAX_LABELS_FOR_MAXIMAL
from robustpref.labels.pl.distribution import log_probability

Ordering = tuple[int, ...]

_SLACK = 1e-12  # For rounding in bounds and their sums.


class ProbabilityBounds(NamedTuple):
    lower: float
    upper: float
    exact: bool  # If not, the true lower and upper probability lie between these.


class StrengthIntervals:
    """All the strengths that lie within bounds and sum to 1.

    An ordering, here and in `StrengthSet`, is a sequence of label indices from 0, best first.

    Parameters
    ----------
    lower, upper
        Each label's bounds. The members of the same names are tightened to what can be reached.

    Examples
    --------
    >>> box = rk.StrengthIntervals([0.5, 0.1, 0.1], [0.9, 0.3, 0.3])
    >>> box.upper.round(2).tolist()
    [0.8, 0.3, 0.3]
    """

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        low, high = _checked_bounds(lower, upper)
        self.lower: Floats = np.clip(1 - (high.sum() - high), low, high)
        self.upper: Floats = np.clip(1 - (low.sum() - low), self.lower, high)

    def __repr__(self) -> str:
        return f"StrengthIntervals({self.lower.tolist()}, {self.upper.tolist()})"

    def outer_order(self) -> Bools:
        """A matrix in which `[k, m]` is true when k's least strength is above m's greatest.

        Every maximal ranking extends this partial order.

        Examples
        --------
        >>> box.outer_order()[0].tolist()
        [False, True, True]
        """
        return self.lower[:, None] > self.upper + _SLACK

    def is_e_admissible(self, ordering: Iterable[int]) -> bool:
        """Whether it is a most probable ranking for some strengths in the set, in linear time.

        Parameters
        ----------
        ordering
            Of all the labels.

        Examples
        --------
        >>> box.is_e_admissible([1, 0, 2])
        False
        """
        return self.witness(ordering) is not None

    def witness(self, ordering: Iterable[int]) -> Floats | None:
        """Strengths in the set that never rise along the ordering, or None if there are none.

        Parameters
        ----------
        ordering
            Of all the labels.

        Examples
        --------
        >>> box.witness([0, 2, 1]).round(1).tolist()
        [0.6, 0.2, 0.2]
        """
        order = checked_ordering(ordering, len(self.lower))
        floor = np.maximum.accumulate(self.lower[order][::-1])[::-1]
        ceiling = np.minimum.accumulate(self.upper[order])
        least, most = floor.sum(), ceiling.sum()
        if (floor > ceiling + _SLACK).any() or not least - _SLACK <= 1 <= most + _SLACK:
            return None
        mix = np.clip((1 - least) / (most - least), 0, 1) if most > least else 0
        return ((1 - mix) * floor + mix * ceiling)[np.argsort(order)]

    def e_admissible(self) -> Iterator[Ordering]:
        """Each ranking that is most probable for some strengths in the set.

        They come lazily, in lexicographic order. No prefix is a dead end: each takes O(n²) steps.

        Examples
        --------
        >>> list(box.e_admissible())
        [(0, 1, 2), (0, 2, 1)]
        """
        lower, upper = self.lower.tolist(), self.upper.tolist()
        by_upper = sorted(range(len(upper)), key=upper.__getitem__, reverse=True)
        # A prefix, the labels left, the prefix's last ceiling, and its sums of floors and ceilings.
        stack: list[tuple[Ordering, list[int], float, float, float]] = [((), by_upper, 1, 0, 0)]
        while stack:
            prefix, left, cap, floors, ceilings = stack.pop()
            if len(left) == 1:
                yield (*prefix, *left)
                continue
            lows = [lower[k] for k in left]
            floor, least = max(lows), floors + sum(lows)
            uncapped, children = sum([upper[k] for k in left]), []
            for capped, k in enumerate(left, 1):
                ceiling, uncapped = min(cap, upper[k]), uncapped - upper[k]
                # Where the cap binds below k too, the sum is the prefix's own, which has passed.
                if floor > ceiling + _SLACK or ceilings + capped * ceiling + uncapped < 1 - _SLACK:
                    break
                if least + floor - lower[k] <= 1 + _SLACK:
                    others = left[: capped - 1] + left[capped:]
                    children.append(
                        ((*prefix, k), others, ceiling, floors + floor, ceilings + ceiling)
                    )
            stack += sorted(children, reverse=True)

    def probability_bounds(self, ordering: Iterable[int]) -> ProbabilityBounds:
        """The `lower` and `upper` probability of an ordering, and whether they are `exact`.

        They are the product of each place's own exact bounds. So they are exact if at most one
        place's probability can vary, and otherwise wider than the truth.

        Parameters
        ----------
        ordering
            Of all the labels.

        Examples
        --------
        >>> box.probability_bounds([0, 1, 2]).exact
        False
        """
        order = checked_ordering(ordering, len(self.lower))
        low, high = self.lower[order], self.upper[order]
        later_low, later_high = (np.cumsum(x[:0:-1])[::-1] for x in (low, high))
        most_left = np.minimum(later_high, np.maximum(1 - np.cumsum(low)[:-1], later_low))
        least_left = np.maximum(later_low, np.minimum(1 - np.cumsum(high)[:-1], later_high))
        least = _share(low[:-1], most_left, undefined=0)
        most = _share(high[:-1], least_left, undefined=1)
        exact = bool((most - least > _SLACK).sum() <= 1)
        return ProbabilityBounds(float(least.prod()), float(most.prod()), exact)


class StrengthSet:
    """Finitely many vectors of strengths. It answers the same questions as `StrengthIntervals`.

    Parameters
    ----------
    strengths
        A row of positive numbers per vector. Each row is scaled to sum to 1.

    Examples
    --------
    >>> vectors = rk.StrengthSet([[0.6, 0.3, 0.1], [0.6, 0.1, 0.3]])
    >>> vectors.maximal()
    [(0, 1, 2), (0, 2, 1)]
    """

    def __init__(self, strengths: ArrayLike) -> None:
        self.strengths = checked_strengths(strengths, ndim=2)

    def __repr__(self) -> str:
        return "<{} strength vectors of {} labels>".format(*self.strengths.shape)

    def intervals(self) -> StrengthIntervals:
        """The smallest intervals that hold every vector."""
        return StrengthIntervals(self.strengths.min(axis=0), self.strengths.max(axis=0))

    def outer_order(self) -> Bools:
        """A matrix in which `[k, m]` is true when k's least strength is above m's greatest."""
        return self.intervals().outer_order()

    def is_e_admissible(self, ordering: Iterable[int]) -> bool:
        """Whether the ordering is a most probable ranking for one of the vectors."""
        return self.witness(ordering) is not None

    def witness(self, ordering: Iterable[int]) -> Floats | None:
        """The first vector that never rises along the ordering, if there is one."""
        order = checked_ordering(ordering, self.strengths.shape[1])
        fitting = self.strengths[(np.diff(self.strengths[:, order]) <= 0).all(axis=1)]
        return fitting[0] if len(fitting) else None

    def e_admissible(self) -> Iterator[Ordering]:
        """All such rankings. They come lazily, since equal strengths allow every order."""
        seen = set()
        for vector in self.strengths:
            levels = np.unique(vector, return_inverse=True)[1] + 1
            point = levels / levels.sum()  # The same order and ties, with none near the slack.
            for ordering in StrengthIntervals(point, point).e_admissible():
                if ordering not in seen:
                    seen.add(ordering)
                    yield ordering

    def probability_bounds(self, ordering: Iterable[int]) -> ProbabilityBounds:
        """The exact `lower` and `upper` probability of the ordering, over the vectors."""
        order = checked_ordering(ordering, self.strengths.shape[1])
        probabilities = np.exp(log_probability(self.strengths[:, order]))
        return ProbabilityBounds(float(probabilities.min()), float(probabilities.max()), True)

    def maximal(self) -> list[Ordering]:
        """The rankings that no other beats in probability under every vector (Walley–Sen).

        There may be at most 8 labels.
        """
        if (n := self.strengths.shape[1]) > MAX_LABELS_FOR_MAXIMAL:
            raise InputError(
                f"maximal rankings are listed for at most {MAX_LABELS_FOR_MAXIMAL} labels, not "
                f"{n}; use outer_order or e_admissible"
            )
        orderings = np.array(list(permutations(range(n))))
        positions = np.argsort(orderings, axis=1)
        for k, m in np.argwhere(self.outer_order()):
            positions = positions[positions[:, k] < positions[:, m]]
        orderings = np.argsort(positions, axis=1)
        logs = np.array([log_probability(vector[orderings]) for vector in self.strengths])
        return [
            tuple(orderings[i].tolist()) for i in range(len(orderings)) if _undominated(logs, i)
        ]


def _undominated(logs: Floats, i: int) -> bool:
    rivals = np.flatnonzero(logs[0] > logs[0, i] + _SLACK)
    for row in logs[1:]:
        if not len(rivals := rivals[row[rivals] > row[i] + _SLACK]):
            break
    return not len(rivals)


def _share(own: Floats, others: Floats, undefined: float) -> Floats:
    total = own + others
    return np.divide(own, total, out=np.full(len(own), float(undefined)), where=total > 0)


def _checked_bounds(lower: ArrayLike, upper: ArrayLike) -> Sequence[Floats]:
    try:
        low, high = np.array(lower, dtype=float), np.array(upper, dtype=float)
    except (TypeError, ValueError):
        raise InputError("the bounds must be two lists of numbers") from None
    if low.ndim != 1 or low.shape != high.shape or not low.size:
        raise InputError(
            f"the bounds must be two lists of one length, not {low.shape} {high.shape}"
        )
    if np.isnan([low, high]).any() or (low < 0).any():
        raise InputError("a bound is negative or not a number")
    if (low > high + _SLACK).any():
        k = np.argmax(low - high)
        raise InputError(f"label {k}'s lower bound {low[k]:g} is above its upper bound {high[k]:g}")
    if low.sum() > 1 + _SLACK:
        raise InputError(f"the lower bounds sum to {low.sum():.12g}, more than 1")
    if high.sum() < 1 - _SLACK:
        raise InputError(f"the upper bounds sum to {high.sum():.12g}, less than 1")
    return low, np.clip(high, low, 1)
