"""One exact β-cut, for which most pairs need no profile.

k beats m when holding the two equal costs more log-likelihood than −log β. As a gap g with the
variance v closes, no two log-strengths move apart by more than it has closed, and the curvature
changes by at most the exponential of that. So the cost lies between (e^−g + g − 1) / v and
(e^g − g − 1) / v. Only the pairs that these bounds leave open are worked on.
"""

from functools import lru_cache, partial

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.labels.imprecise.critical import ROUNDING
from robustpref.labels.packed import within
from robustpref.labels.pl.choices import Likelihood, likelihood_of
from robustpref.labels.pl.newton import EQUAL, inverse, maximise
from robustpref.labels.pl.summit import Summit, gap_variances, grounded

_SLACK = 1e-6  # For the rounding in a bound.
_PAIRS_AT_ONCE = 32
_STEPS = 8
_WIDEST = 200  # Of the log-strengths, for their exponentials to be safe.


def bounded_cut(summit: Summit, beta: float) -> Bools:
    if not beta:
        return np.zeros((summit.n, summit.n), bool)
    budget = np.log(ROUNDING) - np.log(beta)
    gaps, together = summit.theta[:, None] - summit.theta, summit.reach & summit.reach.T
    covariance = inverse(grounded(summit.information, summit.components))
    scaled, spans = budget * gap_variances(covariance), np.clip(gaps, 0, 500)
    leads = together & (gaps > EQUAL)
    order = leads & (np.expm1(-spans) + spans > scaled * (1 + _SLACK))
    left = leads & ~order & (np.expm1(spans) - spans > scaled * (1 - _SLACK))
    pairs = np.argwhere(left & (np.ptp(summit.theta) < _WIDEST))
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        k, m = pairs[start : start + _PAIRS_AT_ONCE].T
        order[k, m], left[k, m] = _by_steps(summit, covariance, k, m, budget)
    left |= summit.reach & ~together
    # Near pairs first, since they imply the far ones.
    places = np.argsort(np.lexsort((-summit.theta, -summit.reach.sum(axis=1))))
    chains = lru_cache(64)(partial(_on_chains, summit))
    for k, m in sorted(np.argwhere(left).tolist(), key=lambda p: places[p[1]] - places[p[0]]):
        if (order[k] & order[:, m]).any():
            order[k, m] = True
        else:
            between = chains(summit.components[k], summit.components[m])
            order[k, m] = _costs_more(summit, *between, k, m, budget)
    return order


def _by_steps(
    summit: Summit, covariance: Floats, k: Ints, m: Ints, budget: float
) -> tuple[Bools, Bools]:
    """Newton's steps, with the summit's curvature. Which pairs cost more, and which stay open."""
    beats, left, pairs = np.zeros(len(k), bool), np.ones(len(k), bool), np.arange(len(k))
    across = covariance[:, k] - covariance[:, m]
    across /= across[k, pairs] - across[m, pairs]
    moves = (summit.theta[m] - summit.theta[k]) * across
    for _ in range(_STEPS):
        if not len(pairs := np.flatnonzero(left & (np.ptp(moves, axis=0) < _WIDEST))):
            break
        values, gradients = summit.inner.evaluate_many(summit.theta[:, None] + moves[:, pairs])
        steps, own = covariance @ gradients, np.arange(len(pairs))
        steps -= (steps[k[pairs], own] - steps[m[pairs], own]) * across[:, pairs]
        flattening, costs = np.exp(np.ptp(moves[:, pairs], axis=0)), summit.peak - values
        # Near the end, no more than this is left to be gained.
        gains = 2 * flattening * (steps * gradients).sum(axis=0)
        near = flattening * np.ptp(steps, axis=0) < 0.5
        beats[pairs] = near & (costs - gains > budget + _SLACK)
        left[pairs] = ~beats[pairs] & (costs > budget - _SLACK)
        moves[:, pairs] += steps
    return beats, left


def _on_chains(summit: Summit, k: int, m: int) -> tuple[Bools, Likelihood, float]:
    """The labels on chains from k to m, their likelihood, and its supremum. The rest are free."""
    between = summit.reach[k] & summit.reach[:, m]
    apart = within(summit.data, np.where(between, summit.components, -1))
    joined = likelihood_of(within(summit.data, np.where(between, 0, -1)), summit.n)
    return between, joined, likelihood_of(apart, summit.n).value(summit.theta)


def _costs_more(
    summit: Summit,
    between: Bools,
    likelihood: Likelihood,
    peak: float,
    k: int,
    m: int,
    budget: float,
) -> bool:
    theta, components = summit.theta.copy(), summit.components
    for label in (k, m):
        theta[components == components[label]] -= theta[label]
    theta[[k, m]] = 0
    if peak - likelihood.value(theta) < budget:
        return False
    free = np.setdiff1d(np.flatnonzero(between), [k, m])

    def objective(point: Floats) -> tuple[float, Floats, Floats]:
        theta[free] = point
        value, gradient, information = likelihood.evaluate(theta)
        # Far from the maximum, a label's curvature can vanish.
        return value, gradient[free], information[np.ix_(free, free)] + 1e-9 * np.eye(len(free))

    best = (
        maximise(objective, theta[free], peak - budget)[1] if len(free) else likelihood.value(theta)
    )
    return bool(peak - best > budget)
