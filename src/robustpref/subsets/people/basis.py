"""The weights that each person has, and how they make up the terms of a posterior.

A category has a weight for each contrast between its values. A number has a slope on each of its
pieces, so that keeping to a direction is a floor under single weights.
"""

from dataclasses import dataclass

import numpy as np

from robustpref.core.arrays import Bools, Floats, Rows, Signs
from robustpref.subsets.data.grading import Grading, tents
from robustpref.subsets.utility.terms import features

# People's weights are stored as whole multiples of this. It is 16 of a posterior's quanta, so that
# four slopes make up a line and its bends without any rounding.
GRAIN = 2.0**-8


@dataclass(frozen=True, eq=False)
class Basis:
    terms: Signs  # The constant, the single items, and then the interactions.
    grading: Grading
    change: Floats  # [term or bend, weight]. The interactions' weights come last.
    directed: Bools  # Per weight: whether it is a slope of a number with a direction...
    outweighs: Bools  # ...and [weight, interaction], those that may go against it.

    @property
    def drifts(self) -> bool:
        """Whether the first weight is the extra worth of none in early tasks. No term has it."""
        return not self.change[:, 0].any()

    def features(self, alternatives: Rows) -> Floats:
        """[alternative, weight]"""
        return self.held(self.grading(alternatives)) @ self.change

    def differences(self, a: Rows, b: Rows) -> Floats:
        """[pair, weight]. What the two have in common gives exactly 0."""
        return (self.held(self.grading(a)) - self.held(self.grading(b))) @ self.change

    def held(self, graded: Rows) -> Floats:
        """[alternative, term or bend]"""
        return np.hstack([features(graded, self.terms), tents(graded, self.grading)])

    def kept_to_directions(self, weights: Floats) -> Floats:
        """[..., weight]. For whole numbers it is exact."""
        interactions = weights[..., weights.shape[-1] - self.outweighs.shape[1] :]
        floors = np.maximum(-interactions, 0) @ self.outweighs.T
        return np.where(self.directed, np.maximum(weights, floors), weights)
