"""Numbers as *grades*: 0 at the worst value seen, and 1 at the best. An item is a grade of 0 or 1.

Every method works on grades, so the user's units cannot reach a verdict.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from robustpref.core.arrays import Bools, Floats, Rows
from robustpref.subsets.data.attributes import Attribute, Number, numbers_in, standing_alone

# Grades are whole multiples of this. A change of units then leaves them the same to the last bit,
# and single precision holds them exactly.
STEP = 2.0**-20
FARTHEST = 2.0**20  # Beyond the range seen, in lengths of that range.


def on_grid(values: Floats) -> Floats:
    return np.floor(values / STEP + 0.5) * STEP


@dataclass(frozen=True, eq=False)
class Scale:
    """One number's grade. It rises evenly from knot to knot, and goes on straight beyond them."""

    place: int  # Among the items.
    knots: Floats  # Values of the number, from the worst to the best.
    sign: int  # −1 if they fall.

    @property
    def pieces(self) -> int:
        return len(self.knots) - 1

    @property
    def length(self) -> float:
        """From the worst value to the best, so negative if they fall."""
        return float(self.knots[-1] - self.knots[0])

    @property
    def steps(self) -> Floats:
        """The knots' grades."""
        return np.linspace(0, 1, len(self.knots))

    @property
    def line(self) -> Floats:
        """How far along the range each knot lies."""
        return on_grid((self.knots - self.knots[0]) / self.length) if self.length else self.steps

    def shares(self, values: Floats) -> Floats:
        """[knot, value]: how much of each knot's height a function has at values in the range."""
        return np.array(
            [np.interp(self.grades(values), self.steps, knot) for knot in np.eye(len(self.knots))]
        )

    def grades(self, values: Floats) -> Floats:
        if not self.length:  # A constant column has a direction, and no unit.
            return np.sign(self.sign * (values - self.knots[0]))
        knots, values, reach = self.sign * self.knots, self.sign * values, abs(self.length)
        beyond = np.clip(values - np.clip(values, *knots[[0, -1]]), -FARTHEST * reach, None)
        beyond = np.minimum(beyond, FARTHEST * reach) / reach
        return on_grid(np.interp(values, knots, self.steps) + beyond)


@dataclass(frozen=True, eq=False)
class Grading:
    """Call it on alternatives. Without numbers it leaves them as they are."""

    scales: tuple[Scale, ...] = ()
    alone: tuple[int, ...] = ()  # The place of the option of none, which has no numbers.

    def __call__(self, table: Rows) -> Rows:
        if not self.scales:
            return table
        graded, bundles = table.astype(float), self.bundles(table)
        for scale in self.scales:
            graded[:, scale.place] = np.where(bundles, scale.grades(graded[:, scale.place]), 0)
        return graded

    def bundles(self, table: Rows) -> Bools:
        return np.asarray(~table[:, list(self.alone)].any(axis=1))


def grading_of(
    table: Rows,
    attributes: Sequence[Attribute],
    pieces: Callable[[Number, int], int] = lambda number, n_values: 1,
) -> Grading:
    """Each piece holds equally many of the distinct values. With one piece, a grade is the number
    on a scale from 0 to 1."""
    alone = tuple(np.flatnonzero(standing_alone(attributes)).tolist())
    scales, bundles = [], Grading((), alone).bundles(table)
    for place, number in numbers_in(attributes).items():
        values, sign = np.unique(table[bundles, place]), number.direction or 1
        knots = np.quantile(values, np.linspace(0, 1, pieces(number, len(values)) + 1))
        scales.append(Scale(place, knots[::sign].copy(), sign))
    return Grading(tuple(scales), alone)


def tents(graded: Rows, grading: Grading) -> Floats:
    """[alternative, each number's inner knots]: 1 at the knot, and 0 from its neighbours on."""
    parts = [
        np.maximum(1 - np.abs(s.pieces * graded[:, [s.place]] - np.arange(1, s.pieces)), 0)
        for s in grading.scales
    ]
    return np.hstack([np.empty((len(graded), 0)), *parts])


def no_better(a: Rows, b: Rows, attributes: Sequence[Attribute]) -> Bools:
    """Per pair, whether a differs from b only by numbers that are worse, if at all."""
    same = a == b
    for place, number in numbers_in(attributes).items():
        same[:, place] |= number.direction * (a[:, place] - b[:, place]) < 0
    return np.asarray(same.all(axis=1))
