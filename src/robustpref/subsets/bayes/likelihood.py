"""How a judge turns utilities into answers: with logistic noise, and now and then at random.

A win, a tie and a score each say that a noisy gap or utility fell in an interval. A choice is the
largest of several noisy utilities.
"""

from math import exp, expm1, inf, log, sqrt

import numpy as np

from robustpref.arrays import Floats
from robustpref.compiled import compiled, inlined
from robustpref.subsets.bayes.layout import (
    BEND_SCALE,
    CHOICES,
    FIRST_BEND,
    LAPSE,
    NOISE,
    PAIRS,
    SCORES,
    TIE,
    TIE_WIDTH,
    WIN,
    Observations,
)

_LOGISTIC_VARIANCE = np.pi**2 / 3


@inlined
def lapse_rate(logit: float) -> float:
    """The share of answers that are guesses, up to a half."""
    return 0.5 / (1 + exp(-logit))


@compiled
def bend(knots: Floats, settings: Floats, score: float) -> float:
    """A standardised score as a utility: linear between the knots, and fixed at the outer two."""
    if len(knots) < 3 or not knots[0] < score < knots[-1]:
        return score
    below = total = 0.0
    for j in range(len(knots) - 1):
        slope = exp(exp(settings[BEND_SCALE]) * settings[FIRST_BEND + j])
        total += slope * (knots[j + 1] - knots[j])
        below += slope * max(0.0, min(score, knots[j + 1]) - knots[j])
    return knots[0] + (knots[-1] - knots[0]) * below / total


@inlined
def place_cuts(data: Observations, settings: Floats, cuts: Floats) -> None:
    noise = exp(settings[NOISE])
    if data.kind == SCORES:
        for level in range(len(cuts)):
            for side in range(2):
                cuts[level, side] = bend(data.knots, settings, data.bounds[level, side]) / noise
    else:
        tie = data.width * exp(settings[TIE_WIDTH]) / noise
        cuts[WIN, 0], cuts[WIN, 1], cuts[TIE, 0], cuts[TIE, 1] = tie, inf, -tie, tie
    for level in range(len(cuts)):
        cuts[level, 2] = -expm1(cuts[level, 0] - cuts[level, 1])


@compiled
def log_likelihood(
    data: Observations, settings: Floats, cuts: Floats, utilities: Floats, slopes: Floats
) -> float:
    """Also writes its derivative along each utility into `slopes`."""
    sharpness, lapse = exp(-settings[NOISE]), lapse_rate(settings[LAPSE])
    kind, starts, members, levels = data.kind, data.starts, data.members, data.levels
    counts, guesses = data.counts, data.guesses
    for a in range(len(slopes)):
        slopes[a] = 0.0
    odds = np.empty(len(members) if kind == CHOICES else 0)
    total, product = 0.0, 1.0  # Multiplying saves most of the logarithms.
    for i in range(len(counts)):
        start = starts[i]
        first = members[start]
        if kind == CHOICES:
            others = 0.0
            for m in range(start + 1, starts[i + 1]):
                odds[m] = exp(min((utilities[members[m]] - utilities[first]) * sharpness, 300.0))
                others += odds[m]
            chance = 1 / (1 + others)
            pull = 1 - chance
        else:
            lead = utilities[first] - (utilities[members[start + 1]] if kind == PAIRS else 0.0)
            low, high = cuts[levels[i], 0], cuts[levels[i], 1]
            above = 1.0 if low == -inf else 1 / (1 + exp(low - lead * sharpness))
            below = 1.0 if high == inf else 1 / (1 + exp(lead * sharpness - high))
            chance, pull = above * below * cuts[levels[i], 2], below - above
        attentive = (1 - lapse) * chance
        mixed = attentive + lapse * guesses[i]
        force = counts[i] * sharpness * attentive / mixed
        slopes[first] += force * pull
        if kind == PAIRS:
            slopes[members[start + 1]] -= force * pull
        elif kind == CHOICES:
            for m in range(start + 1, starts[i + 1]):
                slopes[members[m]] -= force * odds[m] * chance
        if counts[i] == 1 and product > 1e-200:
            product *= mixed
        else:
            total, product = total + log(product) + counts[i] * log(mixed), 1.0
    return total + log(product)


@inlined
def information(data: Observations, settings: Floats, spread: float) -> float:
    """Roughly the curvature that one observation adds, if utilities have that spread."""
    noise = exp(settings[NOISE])
    if data.kind == SCORES:
        return 1 / (_LOGISTIC_VARIANCE * noise**2 + data.width**2 / 12)
    return (2 + data.width) / (noise * sqrt(16 * noise**2 + 4 * np.pi * spread**2))


@inlined
def contrast(data: Observations, values: Floats, result: Floats) -> None:
    """Sum each observation's values onto its alternatives, centred where only gaps are seen."""
    starts, members, emphasis = data.starts, data.members, data.emphasis
    for a in range(len(result)):
        result[a] = 0.0
    for i in range(len(emphasis)):
        size, mean = starts[i + 1] - starts[i], 0.0
        if data.kind != SCORES:
            for m in range(starts[i], starts[i + 1]):
                mean += values[members[m]]
            mean /= size
        for m in range(starts[i], starts[i + 1]):
            result[members[m]] += emphasis[i] * (values[members[m]] - mean)
