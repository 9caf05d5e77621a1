"""Each person's likelihood: that of `sparse`, with their own weights and their own habit.

Weights and forces are [weight, person] here, so that loops over people do several at once.
"""

from math import exp, expm1, sqrt

import numpy as np

from robustpref.core.arrays import Bools, Floats
from robustpref.core.compiled import compiled, inlined, vectorised
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.algebra import quick_exp
from robustpref.subsets.bayes.chain.likelihood import answer_chances, summed_logs
from robustpref.subsets.people.chain.layout import Judging, Panel


def likelihood(panel: Panel, weights: Floats, judging: Judging) -> tuple[Floats, Floats]:
    """Each answer's chance, and the log-likelihood's slope along each weight."""
    chances, forces = np.empty(len(panel.answers.counts)), np.empty(weights.shape)
    evaluate(panel, weights.copy(), judging, chances, forces)
    return chances, forces


@compiled
def fits_of(panel: Panel, chances: Floats, attentive: Bools) -> Floats:
    """Each person's log-likelihood."""
    fits, firsts, counts = panel.by_chance.copy(), panel.observations, panel.answers.counts
    for i in range(len(fits)):
        if attentive[i]:
            fits[i] = summed_logs(chances, counts, firsts[i], firsts[i + 1])
    return fits


@compiled
def evaluate(
    panel: Panel, weights: Floats, judging: Judging, chances: Floats, forces: Floats
) -> None:
    held, utilities = on_floors(panel, weights), np.zeros(panel.alternatives[-1])
    slopes, sharpness = np.empty(len(utilities)), _sharpness(panel, judging)
    _combine(panel, held, utilities)
    for a in range(len(sharpness)):
        utilities[a] *= sharpness[a]
    cuts = _cuts(panel, judging.habits)
    answer_chances(panel.answers, 1.0, judging.lapse, cuts, utilities, chances, slopes)
    for a in range(len(sharpness)):
        slopes[a] *= sharpness[a]
    _project(panel, slopes, forces)
    outweighs, first = panel.outweighs, len(weights) - panel.outweighs.shape[1]
    for row, j in enumerate(panel.directed):
        for i in range(weights.shape[1]):
            # The rest of a change gets through by the slope itself.
            by_floor = min(sqrt((held[j, i] - weights[j, i]) / panel.softness), 1.0) * forces[j, i]
            for k in range(first, len(weights)):
                against = min(max(0.5 - weights[k, i] / panel.softness, 0.0), 1.0)
                forces[k, i] -= outweighs[row, k - first] * against * by_floor
            forces[j, i] -= by_floor


@compiled
def on_floors(panel: Panel, weights: Floats) -> Floats:
    held, outweighs, soft = weights.copy(), panel.outweighs, panel.softness
    first = len(weights) - outweighs.shape[1]
    for row, j in enumerate(panel.directed):
        for i in range(weights.shape[1]):
            floor = 0.0
            for k in range(first, len(weights)):
                floor += outweighs[row, k - first] * _soft_max(-weights[k, i], 0.0, soft / 2)
            held[j, i] = _soft_max(weights[j, i], floor, soft)
    return held


@inlined
def _soft_max(first: float, second: float, softness: float) -> float:
    """The two meet in a short curve, since a corner would throw a Hamiltonian path."""
    return max(first, second) + max(softness - abs(first - second), 0.0) ** 2 / (4 * softness)


@vectorised
def _sharpness(panel: Panel, judging: Judging) -> Floats:
    """Per alternative: one over its noise. It is empty if that is 1 for all."""
    firsts, earliness, rated = panel.alternatives, panel.earliness, panel.habit == at.NOISE
    sharpness = np.empty(firsts[-1] if rated else len(earliness))
    for a in range(len(earliness)):
        sharpness[a] = quick_exp(-judging.learning * earliness[a])
    for i in range(len(judging.habits) * rated):
        own = exp(-judging.habits[i])
        for a in range(firsts[i], firsts[i + 1]):
            sharpness[a] = own
    return sharpness


@inlined
def _cuts(panel: Panel, habits: Floats) -> Floats:
    """Each answer's interval in units of that person's noise, in the form of a chain's `cuts`."""
    bounds, firsts = panel.answers.bounds, panel.observations
    cuts, power = (
        np.empty((len(bounds), 3)),
        (panel.habit == at.TIE_WIDTH) - (panel.habit == at.NOISE),
    )
    for i in range(len(habits) * (len(bounds) > 0)):
        stretch = exp(power * habits[i])
        for j in range(firsts[i], firsts[i + 1]):
            cuts[j, 0], cuts[j, 1] = stretch * bounds[j, 0], stretch * bounds[j, 1]
            cuts[j, 2] = -expm1(cuts[j, 0] - cuts[j, 1])
    return cuts


@vectorised
def _combine(panel: Panel, weights: Floats, utilities: Floats) -> None:
    features, firsts, place = panel.features, panel.alternatives.view(np.uint64), np.uint64(0)
    for i in range(weights.shape[1]):
        first, size = firsts[i], firsts[i + 1] - firsts[i]
        for j in range(len(weights)):
            weight = weights[j, i]
            for a in range(size):
                utilities[first + a] += weight * features[place + a]
            place += size


@vectorised
def _project(panel: Panel, slopes: Floats, forces: Floats) -> None:
    features, firsts, place = panel.features, panel.alternatives.view(np.uint64), np.uint64(0)
    for i in range(forces.shape[1]):
        first, size = firsts[i], firsts[i + 1] - firsts[i]
        for j in range(len(forces)):
            total = 0.0
            for a in range(size):
                total += slopes[first + a] * features[place + a]
            forces[j, i], place = total, place + size
