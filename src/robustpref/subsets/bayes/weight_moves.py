"""Moves that keep the terms: of the weights, of the settings, and of the terms' abundance.

In the acceptance ratios, π is the posterior's density.
"""

from math import exp, inf, log

import numpy as np
from numpy.random import Generator

from robustpref.arrays import Floats
from robustpref.compiled import inlined
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes.algebra import combine, copy, dot, invert, multiply, project
from robustpref.subsets.bayes.layout import Chain, Observations, Proposals
from robustpref.subsets.bayes.likelihood import bend, information, log_likelihood, place_cuts
from robustpref.subsets.bayes.prior import (
    log_abundance_density,
    log_prior,
    spread,
    weight_precision,
)

_PATH_LENGTH = 1.2  # In standard deviations of the weights.
_MOST_LEAPFROGS = 12


@inlined
def accepted(log_ratio: float, rng: Generator) -> bool:
    return log(1 - rng.random()) < log_ratio  # Never, if it is NaN.


@inlined
def curvature(data: Observations, chain: Chain) -> float:
    return information(data, chain.settings, spread(chain.settings, chain.terms.shape[1]))


@inlined
def _refresh_covariance(data: Observations, chain: Chain) -> Floats:
    """Returns the Cholesky factor of its inverse."""
    k, scale = chain.n_terms[0], curvature(data, chain)
    precision = np.empty((k, k))
    for i in range(k):
        for j in range(k):
            precision[i, j] = scale * chain.gram[i, j]
        precision[i, i] += weight_precision(chain.settings, chain.sizes[i], chain.terms.shape[1])
    invert(precision, chain.covariance)
    return precision


@inlined
def move_weights(data: Observations, chain: Chain, tuning: float, rng: Generator) -> None:
    """Hamiltonian Monte Carlo, with the covariance as the inverse of the mass.

    After Neal, "MCMC using Hamiltonian dynamics" (2011). Leapfrog steps keep volume and can be run
    backward, so the ratio is exp(H(before) − H(after)), where H is −log π plus the kinetic energy.
    """
    k, factor = chain.n_terms[0], _refresh_covariance(data, chain)
    momentum, velocity, force, shrinkage = np.zeros(k), np.empty(k), np.empty(k), np.empty(k)
    weights, utilities, slopes = chain.weights.copy(), chain.utilities.copy(), chain.slopes.copy()
    ratio = -chain.fit[0] - log_prior(data, chain, chain.settings, weights)
    for j in range(k):
        shrinkage[j] = weight_precision(chain.settings, chain.sizes[j], chain.terms.shape[1])
        kick = rng.standard_normal()
        ratio += kick**2 / 2
        for i in range(j, k):
            momentum[i] += factor[i, j] * kick
    step = chain.steps[at.LEAPFROG] * (0.4 + 1.2 * rng.random())
    n_steps, fit = min(int(_PATH_LENGTH / chain.steps[at.LEAPFROG]) + 1, _MOST_LEAPFROGS), 0.0
    for leap in range(n_steps + 1):
        project(chain.features, k, slopes, force)
        share = 1.0 if 0 < leap < n_steps else 0.5
        for j in range(k):
            momentum[j] += share * step * (force[j] - shrinkage[j] * weights[j])
        multiply(chain.covariance, k, momentum, velocity)
        if leap < n_steps:
            for j in range(k):
                weights[j] += step * velocity[j]
            combine(chain.features, k, weights, utilities)
            fit = log_likelihood(data, chain.settings, chain.cuts, utilities, slopes)
    ratio += fit + log_prior(data, chain, chain.settings, weights) - dot(momentum, velocity, k) / 2
    moved = accepted(ratio, rng)
    if moved:
        adopt(chain, weights, utilities, slopes, fit)
    chain.steps[at.LEAPFROG] = min(
        chain.steps[at.LEAPFROG] * exp(tuning * (moved - 0.75)), _PATH_LENGTH
    )


@inlined
def adopt(chain: Chain, weights: Floats, utilities: Floats, slopes: Floats, fit: float) -> None:
    copy(weights, chain.weights)
    copy(utilities, chain.utilities)
    copy(slopes, chain.slopes)
    chain.fit[0] = fit


@inlined
def move_setting(
    data: Observations, chain: Chain, which: int, tuning: float, rng: Generator
) -> None:
    """A random step of one setting, of all the bends, or of the scale of everything.

    The step is symmetric, so the ratio is Metropolis's, π(after) / π(before). Where the weights
    follow the bends, that is a shear and adds nothing. Scaling k weights by exp(step) adds the
    Jacobian exp(k · step), as for the group moves of Liu and Sabatti ("Generalised Gibbs sampler
    and multigrid Monte Carlo for Bayesian computation", Biometrika 87, 2000).
    """
    k, settings, weights = chain.n_terms[0], chain.settings.copy(), chain.weights.copy()
    step = chain.steps[which] * rng.standard_normal()
    ratio = -chain.fit[0] - log_prior(data, chain, settings, weights)
    if which == at.RESCALE:
        for scale in (at.NOISE, at.TIE_WIDTH, at.ITEM_SCALE):
            settings[scale] += step
        for j in range(k):
            weights[j] *= exp(step)
        ratio += k * step
    elif which == at.FIRST_BEND:
        for j in range(at.FIRST_BEND, len(settings)):
            settings[j] += chain.steps[which] * rng.standard_normal()
    else:
        settings[which] += step
    if which in (at.BEND_SCALE, at.FIRST_BEND):
        _follow_bends(data, chain, settings, weights)
    ratio += log_prior(data, chain, settings, weights)
    utilities, slopes, fit = chain.utilities.copy(), chain.slopes.copy(), chain.fit[0]
    cuts = chain.cuts.copy()
    if which not in (at.ITEM_SCALE, at.INTERACTION_RATIO) and ratio > -inf:
        if which >= at.RESCALE:
            combine(chain.features, k, weights, utilities)
        place_cuts(data, settings, cuts)
        fit = log_likelihood(data, settings, cuts, utilities, slopes)
    moved = accepted(ratio + fit, rng)
    if moved:
        adopt(chain, weights, utilities, slopes, fit)
        copy(settings, chain.settings)
        for level in range(len(cuts)):
            for j in range(3):
                chain.cuts[level, j] = cuts[level, j]
    chain.steps[which] = min(chain.steps[which] * exp(tuning * (moved - 0.35)), 4.0)


@inlined
def _follow_bends(data: Observations, chain: Chain, settings: Floats, weights: Floats) -> None:
    """Shift the weights as the scores shift. With little noise, neither could move alone."""
    k, scale = chain.n_terms[0], curvature(data, chain)
    shifts, pulls = np.empty(len(data.bounds)), np.zeros(len(chain.utilities))
    for level in range(len(shifts)):
        middle = (data.bounds[level, 0] + data.bounds[level, 1]) / 2
        middle = min(max(middle, data.knots[0]), data.knots[-1])
        old = bend(data.knots, chain.settings, middle)
        shifts[level] = bend(data.knots, settings, middle) - old
    for i in range(len(data.counts)):
        pulls[data.members[i]] += scale * data.emphasis[i] * shifts[data.levels[i]]
    force, change = np.empty(k), np.empty(k)
    project(chain.features, k, pulls, force)
    multiply(chain.covariance, k, force, change)
    for j in range(k):
        weights[j] += change[j]


@inlined
def move_abundances(chain: Chain, proposals: Proposals, rng: Generator) -> None:
    """For each size, a step of it alone and one of all sizes from there up. Both are symmetric,
    so the ratio is Metropolis's, in which the likelihood cancels."""
    top = len(chain.abundances)
    present = np.zeros(top)
    for j in range(chain.n_terms[0]):
        present[chain.sizes[j]] += 1
    density = log_abundance_density(chain.abundances, proposals.n_sets, present)
    for move in range(4, 2 * top):
        size, tried, step = move // 2, chain.abundances.copy(), 0.7 * rng.standard_normal()
        for other in range(size, top if move % 2 else size + 1):
            tried[other] += step
        new = log_abundance_density(tried, proposals.n_sets, present)
        if accepted(new - density, rng):
            copy(tried, chain.abundances)
            density = new
