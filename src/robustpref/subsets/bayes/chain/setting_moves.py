"""Random steps of the noise, the scales and the link.

Each step is symmetric, so the ratio is Metropolis's: that of the posterior's densities. Where some
values shift to follow others, that is a shear and adds nothing. Scaling k values by exp(step) adds
the Jacobian exp(k · step), as for the group moves of Liu and Sabatti ("Generalised Gibbs sampler
and multigrid Monte Carlo for Bayesian computation", Biometrika 87, 2000).
"""

from math import exp, inf

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Floats
from robustpref.core.compiled import inlined
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.algebra import combine, copy, multiply, project
from robustpref.subsets.bayes.chain.chance import accepted
from robustpref.subsets.bayes.chain.layout import Chain, Law, Observations
from robustpref.subsets.bayes.chain.likelihood import log_likelihood, place_cuts, targets
from robustpref.subsets.bayes.chain.prior import log_prior
from robustpref.subsets.bayes.chain.weight_moves import adopt, curvature


@inlined
def move_setting(
    data: Observations, chain: Chain, law: Law, which: int, tuning: float, rng: Generator
) -> None:
    k, settings, weights = chain.n_terms[0], chain.settings.copy(), chain.weights.copy()
    ratio = -chain.fit[0] - log_prior(data, chain, law, settings, weights)
    ratio += _step(data, chain, which, settings, weights, rng)
    bends = which in (at.EVENING, at.FIRST_BEND, at.STRETCH_BENDS)
    if bends:
        _follow_bends(data, chain, settings, weights)
    ratio += log_prior(data, chain, law, settings, weights)
    fit, utilities, slopes, cuts = chain.fit[0], chain.utilities, chain.slopes, chain.cuts
    if ratio > -inf and (bends or which in (at.LAPSE, at.TIE_WIDTH, at.RESCALE, at.SHARPEN)):
        utilities, slopes, cuts = utilities.copy(), slopes.copy(), cuts.copy()
        if bends or which in (at.RESCALE, at.SHARPEN):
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
def _step(
    data: Observations, chain: Chain, which: int, settings: Floats, weights: Floats, rng: Generator
) -> float:
    """Changes the settings and the weights, and returns the logarithm of the Jacobian."""
    step, bends = chain.steps[which] * rng.standard_normal(), range(at.FIRST_BEND, len(settings))
    if which in (at.RESCALE, at.SHARPEN):  # The weights grow, with the noise or against it.
        settings[at.TIE_WIDTH] += step
        if which == at.RESCALE:
            settings[at.NOISE] += step
        settings[at.ITEM_SCALE if which == at.RESCALE else at.INTERACTION_RATIO] += step
        for j in range(chain.n_terms[0]):
            weights[j] *= exp(step)
        return chain.n_terms[0] * step
    if which == at.STRETCH_BENDS:
        settings[at.BEND_SCALE] += step
        for j in bends:
            settings[j] *= exp(step)
        return len(bends) * step
    if which == at.TRADE_EVENING:  # The link stays as it is.
        settings[at.EVENING] += step
        for j in bends:
            settings[j] -= step * data.evening[j - at.FIRST_BEND]
    elif which == at.FIRST_BEND:
        reach = chain.steps[which] * min(exp(settings[at.BEND_SCALE]), 0.3)
        for j in bends:
            settings[j] += reach * rng.standard_normal()
    else:
        settings[which] += step
    return 0.0


@inlined
def _follow_bends(data: Observations, chain: Chain, settings: Floats, weights: Floats) -> None:
    """Shift the weights as the scores shift. With little noise, neither could move alone."""
    k, scale = chain.n_terms[0], curvature(data, chain, chain.settings)
    pulls = targets(data, settings)
    for a, before in enumerate(targets(data, chain.settings)):
        pulls[a] = scale * (pulls[a] - before)
    force, change = np.empty(k), np.empty(k)
    project(chain.features, k, pulls, force)
    multiply(chain.covariance, k, force, change)
    for j in range(k):
        weights[j] += change[j]
