"""The posterior over θ without sampling: w is Gaussian, so the likelihood is a box probability.

For k left-out terms, P(all |w| ≤ ε) is (2ε)ᵏ times the density at zero of w + u, with u uniform on
the box. Taking u as Gaussian of the same variance, ε²/3, is right to second order in ε, and gives
the same value in whatever order the terms are conditioned on.
"""

from math import log, pi

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.core.compiled import compiled, inlined
from robustpref.core.errors import SolverError
from robustpref.core.seeds import generator
from robustpref.subsets.theta.chain import Moves, climb, log_prior, metropolis, select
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
        return _gain(self._swept, self.included, term, self._log_width)

    def flip(self, term: int) -> None:
        self._flips += 1
        _flip(self._swept, self._original, self.included, term, self._flips)

    def walk(self, prior: Floats, proposals: Ints, thresholds: Floats) -> Moves:
        state = self._swept, self._original, self.included, self._log_width, self._flips
        changes, gains = _walk(*state, prior, proposals, thresholds)
        self._flips += int(np.count_nonzero(changes))
        return changes, gains


@compiled
def _walk(
    swept: Floats,
    original: Floats,
    included: Bools,
    log_width: float,
    flips: int,
    prior: Floats,
    proposals: Ints,
    thresholds: Floats,
) -> Moves:
    changes, gains = np.zeros(len(proposals), np.int64), np.zeros(len(proposals))
    for step, term in enumerate(proposals):
        change = -1 if included[term] else 1
        gain = _gain(swept, included, term, log_width) + change * prior[term]
        if gain > thresholds[step]:
            flips += 1
            _flip(swept, original, included, term, flips)
            changes[step], gains[step] = change, gain
    return changes, gains


@inlined
def _gain(swept: Floats, included: Bools, term: int, log_width: float) -> float:
    pivot, centre = float(swept[term, term]), float(swept[term, -1])
    if not pivot > 0:
        raise SolverError("the weights' covariance is singular; try a larger epsilon")
    if included[term]:  # The pivot is the conditional variance...
        return log_width - (log(pivot) + centre**2 / pivot) / 2
    return -log_width - (log(pivot) - centre**2 / pivot) / 2  # ...and here its inverse.


@compiled
def _flip(swept: Floats, original: Floats, included: Bools, term: int, flips: int) -> None:
    included[term] = not included[term]
    if flips % _FLIPS_BETWEEN_REFRESHES:
        _sweep(swept, term)
        return
    for row in range(len(swept)):
        for column in range(swept.shape[1]):
            swept[row, column] = original[row, column]
    for left_out in range(len(included)):
        if not included[left_out]:
            _sweep(swept, left_out)


@inlined
def _sweep(swept: Floats, term: int) -> None:
    """Its own inverse."""
    pivot = swept[term, term]
    scaled = swept[term] / pivot
    for row in range(len(swept)):
        own, factor = swept[row], swept[row, term]
        for column in range(len(scaled)):
            own[column] = scaled[column] if row == term else own[column] - factor * scaled[column]
        own[term] = 1 / pivot if row == term else -factor / pivot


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
    rng = generator(seed, "theta_analytic")
    chain = metropolis(likelihood, prior, burn_in, steps, rng, BoxLikelihood.walk)
    return select(weights, chain, climb(likelihood, prior, chain.best))
