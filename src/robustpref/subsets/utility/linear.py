"""A single θ-additive utility, as the SVC and the lasso give."""

from dataclasses import dataclass, field

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints, Rows, Signs
from robustpref.subsets.data.grading import Grading
from robustpref.subsets.utility.terms import features

# The hinge loss often ties two alternatives exactly, and solver noise must not break the tie.
TIE_WIDTH = 1e-5
_ALTERNATIVES_AT_ONCE = 500


@dataclass(frozen=True)
class Curve:
    """What a number adds besides its terms. It is straight between points, and level beyond."""

    place: int
    grades: Floats  # Rising.
    heights: Floats

    def __call__(self, graded: Rows) -> Floats:
        return np.interp(graded[:, self.place], self.grades, self.heights)


@dataclass(frozen=True)
class Linear:
    theta: Bools | Signs
    weights: Floats
    grading: Grading = field(default_factory=Grading)
    curves: tuple[Curve, ...] = ()

    def features(self, alternatives: Rows) -> Floats:
        return features(self.grading(alternatives), self.theta)

    def values(self, alternatives: Rows) -> Floats:
        parts = np.array_split(alternatives, 1 + len(alternatives) // _ALTERNATIVES_AT_ONCE)
        return np.concatenate([self.features(p) @ self.weights + self._curved(p) for p in parts])

    def lead(self, a: Rows, b: Rows) -> Floats:
        by_terms = (self.features(a) - self.features(b)) @ self.weights
        return by_terms + (self._curved(a) - self._curved(b))

    def _curved(self, alternatives: Rows) -> Floats:
        graded = self.grading(alternatives)
        return sum((curve(graded) for curve in self.curves), np.zeros(len(graded)))

    def signs(self, a: Rows, b: Rows) -> Ints:
        lead, width = self.lead(a, b), TIE_WIDTH * np.abs(self.weights).max(initial=0)
        return (lead > width).astype(np.int64) - (lead < -width)

    def probability(self, a: Rows, b: Rows) -> Floats:
        """If the weights are log-odds."""
        return (1 + np.tanh(self.lead(a, b) / 2)) / 2


def past_threshold(probability: Floats, threshold: float) -> Ints:
    return (probability > threshold).astype(np.int64) - (1 - probability > threshold)
