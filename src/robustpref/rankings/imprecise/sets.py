"""Imprecise Plackett–Luce models: sets of strength vectors, and the rankings that they allow.

An ordering is a tuple of label indices from 0, best first.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Bools, Floats
from robustpref.errors import InputError
from robustpref.rankings.checks import checked_ordering, checked_strengths
from robustpref.rankings.limits import MAX_LABELS_FOR_MAXIMAL
from robustpref.rankings.pl.distribution import log_probability

Ordering = tuple[int, ...]

_SLACK = 1e-12  # For rounding in bounds and their sums.


class ProbabilityBounds(NamedTuple):
    lower: float
    upper: float
    exact: bool  # If not, the true lower and upper probability lie between these.


class StrengthIntervals:
    """All strengths that sum to 1 within bounds. `lower` and `upper` are those that are reached."""

    def __init__(self, lower: ArrayLike, upper: ArrayLike) -> None:
        low, high = _checked_bounds(lower, upper)
        self.lower: Floats = np.clip(1 - (high.sum() - high), low, high)
        self.upper: Floats = np.clip(1 - (low.sum() - low), self.lower, high)

    def __repr__(self) -> str:
        return f"StrengthIntervals({self.lower.tolist()}, {self.upper.tolist()})"

    def outer_order(self) -> Bools:
        """[k, m] when k's least strength is above m's greatest. Maximal rankings all extend it."""
        return self.lower[:, None] > self.upper + _SLACK

    def is_e_admissible(self, ordering: Iterable[int]) -> bool:
        """Whether it is a most probable ranking for some strengths in the set. Linear time."""
        return self.witness(ordering) is not None

    def witness(self, ordering: Iterable[int]) -> Floats | None:
        """Strengths in the set that never rise along the ordering, if there are any."""
        order = checked_ordering(ordering, len(self.lower))
        floor = np.maximum.accumulate(self.lower[order][::-1])[::-1]
        ceiling = np.minimum.accumulate(self.upper[order])
        least, most = floor.sum(), ceiling.sum()
        if (floor > ceiling + _SLACK).any() or not least - _SLACK <= 1 <= most + _SLACK:
            return None
        mix = np.clip((1 - least) / (most - least), 0, 1) if most > least else 0
        return ((1 - mix) * floor + mix * ceiling)[np.argsort(order)]

    def e_admissible(self) -> Iterator[Ordering]:
        """Lazily, in lexicographic order. No prefix is a dead end, so each takes O(n²) steps."""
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
        """The product of each choice's own exact bounds: exact if at most one choice can vary."""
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
    """Finitely many strength vectors, a row each. They are scaled to sum to 1."""

    def __init__(self, strengths: ArrayLike) -> None:
        self.strengths = checked_strengths(strengths, ndim=2)

    def __repr__(self) -> str:
        return "<{} strength vectors of {} labels>".format(*self.strengths.shape)

    def intervals(self) -> StrengthIntervals:
        """The smallest that hold every vector."""
        return StrengthIntervals(self.strengths.min(axis=0), self.strengths.max(axis=0))

    def outer_order(self) -> Bools:
        """[k, m] when k's least strength is above m's greatest. Maximal rankings all extend it."""
        return self.intervals().outer_order()

    def is_e_admissible(self, ordering: Iterable[int]) -> bool:
        return self.witness(ordering) is not None

    def witness(self, ordering: Iterable[int]) -> Floats | None:
        """The first vector that never rises along the ordering, if there is one."""
        order = checked_ordering(ordering, self.strengths.shape[1])
        fitting = self.strengths[(np.diff(self.strengths[:, order]) <= 0).all(axis=1)]
        return fitting[0] if len(fitting) else None

    def e_admissible(self) -> Iterator[Ordering]:
        """Lazily, since equal strengths allow every order among them."""
        seen = set()
        for vector in self.strengths:
            levels = np.unique(vector, return_inverse=True)[1] + 1
            point = levels / levels.sum()  # The same order and ties, with none near the slack.
            for ordering in StrengthIntervals(point, point).e_admissible():
                if ordering not in seen:
                    seen.add(ordering)
                    yield ordering

    def probability_bounds(self, ordering: Iterable[int]) -> ProbabilityBounds:
        order = checked_ordering(ordering, self.strengths.shape[1])
        probabilities = np.exp(log_probability(self.strengths[:, order]))
        return ProbabilityBounds(float(probabilities.min()), float(probabilities.max()), True)

    def maximal(self) -> list[Ordering]:
        """The rankings that no other beats in probability under every vector (Walley–Sen)."""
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
