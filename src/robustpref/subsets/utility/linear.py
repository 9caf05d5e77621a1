"""A single θ-additive utility, as the SVC and the lasso give."""

from dataclasses import dataclass

import numpy as np

from robustpref.arrays import Bools, Floats, Ints, Signs
from robustpref.subsets.utility.terms import features

# The hinge loss often ties two alternatives exactly, and solver noise must not break the tie.
TIE_WIDTH = 1e-5


@dataclass(frozen=True)
class Linear:
    theta: Bools | Signs
    weights: Floats

    def lead(self, a: Bools, b: Bools) -> Floats:
        return (features(a, self.theta) - features(b, self.theta)) @ self.weights

    def signs(self, a: Bools, b: Bools) -> Ints:
        lead, width = self.lead(a, b), TIE_WIDTH * np.abs(self.weights).max(initial=0)
        return (lead > width).astype(np.int64) - (lead < -width)

    def probability(self, a: Bools, b: Bools) -> Floats:
        """If the weights are log-odds."""
        return (1 + np.tanh(self.lead(a, b) / 2)) / 2


def past_threshold(probability: Floats, threshold: float) -> Ints:
    return (probability > threshold).astype(np.int64) - (1 - probability > threshold)
