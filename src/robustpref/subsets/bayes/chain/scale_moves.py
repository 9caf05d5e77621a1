"""Random steps of the noise and of the weights' scales, which carry the weights along.

Where the data say little, the weights pin their own scale, and the residuals pin the noise, so that
neither could move far alone. But the weights are roughly normal given those settings. A step keeps
their standardised place in that law (Knorr-Held and Rue, "On block updating in Markov random field
models for disease mapping", Scandinavian Journal of Statistics 29, 2002, draw them afresh). The map
is linear, so Metropolis's ratio gains the ratio of the two Cholesky factors' determinants.
"""

from math import exp, log

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Floats
from robustpref.core.compiled import inlined
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.algebra import (
    combine,
    copy,
    project,
    solve_lower,
    solve_upper,
)
from robustpref.subsets.bayes.chain.chance import accepted
from robustpref.subsets.bayes.chain.layout import Chain, Law, Observations
from robustpref.subsets.bayes.chain.likelihood import log_likelihood, place_cuts, targets
from robustpref.subsets.bayes.chain.prior import log_prior, set_shrinkage
from robustpref.subsets.bayes.chain.weight_moves import adopt, curvature, precision_factor


@inlined
def move_scales(data: Observations, chain: Chain, law: Law, tuning: float, rng: Generator) -> None:
    k = chain.n_terms[0]
    pulls, centre, place, factor = np.empty(k), np.empty(k), np.zeros(k), np.empty((k, k))
    project(chain.features, k, targets(data, chain.settings), pulls)
    volume = _normal_law(data, chain, law, chain.settings, pulls, factor, centre)
    for i in range(k):
        place[i] -= centre[i]
        for j in range(i + 1):
            place[j] += factor[i, j] * chain.weights[i]
    density = volume + log_prior(data, chain, law, chain.settings, chain.weights)
    weights, cuts = chain.weights.copy(), chain.cuts.copy()
    utilities, slopes = chain.utilities.copy(), chain.slopes.copy()
    for which in (at.NOISE, at.ITEM_SCALE, at.INTERACTION_RATIO, at.FAINT_RATIO, at.NOISE):
        settings = chain.settings.copy()
        settings[which] += chain.steps[which] * rng.standard_normal()
        volume = _normal_law(data, chain, law, settings, pulls, factor, centre)
        for i in range(k):
            weights[i] = centre[i] + place[i]
        solve_upper(factor, weights)
        proposed = volume + log_prior(data, chain, law, settings, weights)
        combine(chain.features, k, weights, utilities)
        place_cuts(data, settings, cuts)
        fit = log_likelihood(data, settings, cuts, utilities, slopes)
        moved = accepted(proposed + fit - density - chain.fit[0], rng)
        if moved:
            adopt(chain, weights, utilities, slopes, fit)
            copy(settings, chain.settings)
            density = proposed
        chain.steps[which] = min(chain.steps[which] * exp(tuning * (moved - 0.35)), 4.0)
    place_cuts(data, chain.settings, chain.cuts)


@inlined
def _normal_law(
    data: Observations,
    chain: Chain,
    law: Law,
    settings: Floats,
    pulls: Floats,
    factor: Floats,
    centre: Floats,
) -> float:
    """Writes the `factor` of its precision, and its standardised `centre`. Returns the logarithm
    of the volume of weights that a unit of standardised ones stands for."""
    scale, volume = curvature(data, chain, settings), 0.0
    set_shrinkage(chain, law, settings, centre)
    precision_factor(chain, scale, centre, factor)
    for i in range(len(centre)):
        centre[i] = scale * pulls[i]
        volume -= log(factor[i, i])
    solve_lower(factor, centre)
    return volume
