"""Each person's likelihood: that of `sparse`, with their own weights and their own habit.

Weights and forces are [weight, person] here, so that loops over people do several at once.
"""

from math import exp, expm1, log1p, sqrt

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.compiled import compiled, inlined, vectorised
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.algebra import quick_exp
from robustpref.subsets.bayes.chain.likelihood import answer_chances, summed_logs
from robustpref.subsets.people.chain.layout import AT_ONCE, Judging, Panel


def likelihood(panel: Panel, weights: Floats, judging: Judging) -> tuple[Floats, Floats]:
    """Each answer's chance, and the log-likelihood's slope along each weight, for people who pay
    attention."""
    chances, forces = np.empty(len(panel.answers.counts)), np.empty(weights.shape)
    evaluate(panel, weights.copy(), judging, chances, forces, np.empty(weights.shape[1]))
    return chances, forces


@compiled
def fits_of(panel: Panel, chances: Floats, guessing: float) -> Floats:
    """Each person's log-likelihood, if `guessing` is the log-odds that one only guesses."""
    fits, firsts, counts = np.empty(len(panel.by_chance)), panel.observations, panel.answers.counts
    for i in range(len(fits)):
        own = summed_logs(chances, counts, firsts[i], firsts[i + 1])
        guessed = panel.by_chance[i] + guessing
        fits[i] = max(own, guessed) + log1p(exp(-abs(own - guessed))) - log1p(exp(guessing))
    return fits


@inlined
def attention(panel: Panel, fits: Floats, guessing: float) -> Floats:
    """Each one's chance of paying attention, given their weights."""
    chances = np.empty(len(fits))
    for i in range(len(fits)):
        chances[i] = 1 - exp(panel.by_chance[i] + guessing - log1p(exp(guessing)) - fits[i])
    return chances


@compiled
def evaluate(
    panel: Panel, weights: Floats, judging: Judging, chances: Floats, forces: Floats, drifts: Floats
) -> None:
    """`drifts` gets each person's slope along the learning."""
    held, utilities = on_floors(panel, weights), np.zeros(panel.alternatives[-1])
    slopes, sharpness = np.empty(len(utilities)), _sharpness(panel, judging)
    _combine(panel, held, utilities)
    for a in range(len(sharpness)):
        utilities[a] *= sharpness[a]
    cuts = _cuts(panel, judging.habits)
    answer_chances(panel.answers, 1.0, judging.lapse, cuts, utilities, chances, slopes)
    _along_learning(panel, utilities, slopes, drifts)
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


@vectorised
def _along_learning(panel: Panel, utilities: Floats, slopes: Floats, drifts: Floats) -> None:
    firsts, earliness = panel.alternatives.view(np.uint64), panel.earliness
    for i in range(len(drifts)):
        total = 0.0
        if len(earliness):
            for a in range(firsts[i], firsts[i + 1]):
                total -= earliness[a] * utilities[a] * slopes[a]
        drifts[i] = total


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


# A person has few alternatives, so starting a loop over them costs more than running it. These two
# take a few weights in each loop. The features are padded with zeros to fit.


@vectorised
def _combine(panel: Panel, weights: Floats, utilities: Floats) -> None:
    features, firsts, place = panel.features, panel.alternatives.view(np.uint64), np.uint64(0)
    last = len(weights) - 1
    for i in range(weights.shape[1]):
        first, size = firsts[i], firsts[i + 1] - firsts[i]
        for j in range(0, len(weights), AT_ONCE):
            w0, w1 = weights[j, i], weights[min(j + 1, last), i]
            w2, w3 = weights[min(j + 2, last), i], weights[min(j + 3, last), i]
            p1, p2, p3 = place + size, place + size + size, place + size + size + size
            for a in range(size):
                front = w0 * features[place + a] + w1 * features[p1 + a]
                utilities[first + a] += front + w2 * features[p2 + a] + w3 * features[p3 + a]
            place = p3 + size


@vectorised
def _project(panel: Panel, slopes: Floats, forces: Floats) -> None:
    features, firsts, place = panel.features, panel.alternatives.view(np.uint64), np.uint64(0)
    last = len(forces) - 1
    for i in range(forces.shape[1]):
        first, size = firsts[i], firsts[i + 1] - firsts[i]
        for j in range(0, len(forces), AT_ONCE):
            f0 = f1 = f2 = f3 = 0.0
            p1, p2, p3 = place + size, place + size + size, place + size + size + size
            for a in range(size):
                slope = slopes[first + a]
                f0, f1 = f0 + slope * features[place + a], f1 + slope * features[p1 + a]
                f2, f3 = f2 + slope * features[p2 + a], f3 + slope * features[p3 + a]
            # From the back, so that the padding is overwritten.
            forces[min(j + 3, last), i], forces[min(j + 2, last), i] = f3, f2
            forces[min(j + 1, last), i], forces[j, i] = f1, f0
            place = p3 + size
