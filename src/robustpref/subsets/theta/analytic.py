"""The posterior over θ without sampling: w is Gaussian, so the likelihood is a box probability.

For k left-out terms, P(all |w| ≤ ε) is (2ε)ᵏ times the density at zero of w + u, with u uniform on
the box. Taking u as Gaussian of the same variance, ε²/3, is right to second order in ε, and gives
the same value in whatever order the terms are conditioned on.
"""

from math import log, pi

import numpy as np

from robustpref.arrays import Floats
from robustpref.errors import SolverError
from robustpref.seeds import generator
from robustpref.subsets.theta.chain import climb, log_prior, metropolis, select
from robustpref.subsets.theta.records import Selection
from robustpref.subsets.utility.weights import Weights

_FLIPS_BETWEEN_REFRESHES = 500  # Rank-one updates gather rounding error.


class BoxLikelihood:
    """Holds [covariance | mean] swept on the left-out terms (Goodnight, 1979).

    A term's row then gives its mean and variance conditional on the other left-out terms, so a
    proposal costs O(1), and an accepted flip is a rank-one update.
    """

    def __init__(self, mean: Floats, covariance: Floats, epsilon: float) -> None:
        self.included = np.ones(len(mean), dtype=bool)
        self._log_width = log(2 * epsilon) - log(2 * pi) / 2
        self._original = np.column_stack([covariance + epsilon**2 / 3 * np.eye(len(mean)), mean])
        self._swept = self._original.copy()
        self._flips = 0

    def gain(self, term: int) -> float:
        pivot, centre = self._swept.item(term, term), self._swept.item(term, -1)
        if not pivot > 0:
            raise SolverError("the weights' covariance is singular; try a larger epsilon")
        if self.included[term]:  # The pivot is the conditional variance...
            return self._log_width - (log(pivot) + centre**2 / pivot) / 2
        return -self._log_width - (log(pivot) - centre**2 / pivot) / 2  # ...and here its inverse.

    def flip(self, term: int) -> None:
        self.included[term] ^= True
        self._flips += 1
        if self._flips % _FLIPS_BETWEEN_REFRESHES:
            self._sweep(term)
        else:
            self._swept = self._original.copy()
            for left_out in np.flatnonzero(~self.included):
                self._sweep(int(left_out))

    def _sweep(self, term: int) -> None:
        """Its own inverse."""
        swept, pivot = self._swept, self._swept[term, term]
        row, column = swept[term] / pivot, swept[:, term].copy()
        swept -= column[:, None] * row
        swept[term], swept[:, term] = row, -column / pivot
        swept[term, term] = 1 / pivot


def at_fixed_scale(weights: Weights) -> Floats:
    """The covariance of w, given that the utility keeps the scale of its mode.

    The Laplace approximation lets the utility shrink to nothing at little cost, which the
    preferences do not. Every weight is then negligible, and the empty θ can be the likeliest.
    """
    axis, covariance = weights.scale_axis, weights.covariance
    if np.abs(axis).max() < 1e-9:  # The preferences cancel out, and there is no scale to keep.
        return covariance
    along = covariance @ axis
    return covariance - np.outer(along, along) / (axis @ along)


def analytic_theta(
    weights: Weights,
    epsilon: float,
    gamma: float,
    burn_in: int,
    steps: int,
    fixed_scale: bool,
    seed: int,
) -> Selection:
    """θ_map is the peak above the best state that the chain visits."""
    covariance = at_fixed_scale(weights) if fixed_scale else weights.covariance
    likelihood = BoxLikelihood(weights.mean, covariance, epsilon)
    prior = log_prior(weights.theta, gamma)
    chain = metropolis(likelihood, prior, burn_in, steps, generator(seed, "theta_analytic"))
    return select(weights, chain, climb(likelihood, prior, chain.best))
