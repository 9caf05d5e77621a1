"""The prior. Its units make the utility's standard deviation about 1."""

from math import exp, inf, log, log1p, sqrt

from robustpref.arrays import Floats
from robustpref.compiled import inlined
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes.layout import Chain, Observations
from robustpref.subsets.bayes.likelihood import lapse_rate, least_noise, most_lapses


@inlined
def _normal(value: float, mean: float, deviation: float) -> float:
    return -0.5 * ((value - mean) / deviation) ** 2


@inlined
def spread(settings: Floats, n_items: int) -> float:
    """The standard deviation that the single items give the utility of a random subset."""
    return exp(settings[at.ITEM_SCALE]) * sqrt(n_items) / 2


@inlined
def weight_precision(settings: Floats, size: int, n_items: int) -> float:
    if size == 0:
        return 1 / (4 + 4 * n_items * spread(settings, n_items) ** 2)
    return exp(-2 * (settings[at.ITEM_SCALE] + (size > 1) * settings[at.INTERACTION_RATIO]))


@inlined
def log_prior(data: Observations, chain: Chain, settings: Floats, weights: Floats) -> float:
    """Of the settings and the weights, given which terms there are."""
    n_items = chain.terms.shape[1]
    scale = log(spread(settings, n_items))
    if exp(settings[at.NOISE]) < least_noise(data, exp(scale)):
        return -inf
    if lapse_rate(settings[at.LAPSE]) > most_lapses(data):
        return -inf
    total = (
        _normal(scale, -0.3, 1.0)
        + _normal(settings[at.NOISE] - scale, -3.0, 2.0)
        + _normal(settings[at.TIE_WIDTH] - scale, -1.0, 1.0)
        + _normal(settings[at.LAPSE], -6.0, 2.5)
        + _normal(settings[at.INTERACTION_RATIO], -0.2, 0.4)
        + _normal(settings[at.BEND_SCALE], -2.5, 1.3)
    )
    for j in range(at.FIRST_BEND, len(settings)):
        total += _normal(settings[j], 0.0, 1.0)
    size, precision, height = -1, 0.0, 0.0
    for j in range(chain.n_terms[0]):
        if min(chain.sizes[j], 2) != size:
            size = min(chain.sizes[j], 2)
            precision = weight_precision(settings, size, n_items)
            height = log(precision)
        total += (height - precision * weights[j] ** 2) / 2
    return total


@inlined
def log_abundance_density(abundances: Floats, n_sets: Floats, present: Floats) -> float:
    """Each set of a size is a term with odds exp(abundance) / n_sets, so that chance alone brings
    no more terms where there are more candidates. Each size is like the last, but a little rarer.
    """
    total, expected, doubt = 0.0, log(n_sets[1] / 2), 1.0
    for size in range(2, len(abundances)):
        total += _normal(abundances[size], expected, doubt)
        total += present[size] * abundances[size]
        total -= n_sets[size] * log1p(exp(abundances[size]) / n_sets[size])
        expected, doubt = abundances[size] - 0.4, 0.6
    return total
