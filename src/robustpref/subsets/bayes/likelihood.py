"""How a judge turns utilities into answers: with logistic noise, and now and then at random.

A win, a tie and a score each say that a noisy gap or utility fell in an interval. A choice is the
largest of several noisy utilities, and the worst of several is the largest of their negatives.
"""

from math import exp, expm1, inf, log, sqrt

import numpy as np

from robustpref.arrays import Floats
from robustpref.compiled import compiled, inlined
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes.layout import Observations

_LOGISTIC_VARIANCE = np.pi**2 / 3
_FAR_FROM_UNDERFLOW = 1e-200
_LEAST_NOISE = 0.1  # Of the spread, or of half a tier.
_LEAST_SCORE_NOISE = 0.005
_LEAST_EMPHASIS = 0.03
_OPEN_WIDTH = 2.0  # How far the best and the worst tier typically reach.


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
        slope = exp(exp(settings[at.BEND_SCALE]) * settings[at.FIRST_BEND + j])
        total += slope * (knots[j + 1] - knots[j])
        below += slope * max(0.0, min(score, knots[j + 1]) - knots[j])
    return knots[0] + (knots[-1] - knots[0]) * below / total


@inlined
def place_cuts(data: Observations, settings: Floats, cuts: Floats) -> None:
    """Each level's interval, in units of the noise. A win lies beyond the width of a tie."""
    noise = exp(settings[at.NOISE])
    if data.kind == at.SCORES:
        for level in range(len(cuts)):
            for side in range(2):
                cuts[level, side] = bend(data.knots, settings, data.bounds[level, side]) / noise
    else:
        tie = data.width * exp(settings[at.TIE_WIDTH]) / noise
        cuts[at.WIN, 0], cuts[at.WIN, 1], cuts[at.TIE, 0], cuts[at.TIE, 1] = tie, inf, -tie, tie
    for level in range(len(cuts)):
        cuts[level, 2] = -expm1(cuts[level, 0] - cuts[level, 1])


@compiled
def log_likelihood(
    data: Observations, settings: Floats, cuts: Floats, utilities: Floats, slopes: Floats
) -> float:
    """Also writes its derivative along each utility into `slopes`.

    For each observation, `chance` is its probability from a judge who pays attention, and `pull`
    the derivative of log(chance) along the first member's utility, in units of the noise.
    """
    sharpness, lapse = exp(-settings[at.NOISE]), lapse_rate(settings[at.LAPSE])
    kind, starts, members, levels = data.kind, data.starts, data.members, data.levels
    counts, guesses = data.counts, data.guesses
    for a in range(len(slopes)):
        slopes[a] = 0.0
    odds = np.empty(len(members) if kind == at.CHOICES else 0)  # Of each loser against the winner.
    total, product = 0.0, 1.0  # Multiplying saves most of the logarithms.
    for i in range(len(counts)):
        start = starts[i]
        first = members[start]
        scale = -sharpness if kind == at.CHOICES and levels[i] == at.WORST else sharpness
        if kind == at.CHOICES:
            others = 0.0
            for m in range(start + 1, starts[i + 1]):
                odds[m] = _odds((utilities[members[m]] - utilities[first]) * scale)
                others += odds[m]
            chance, pull = _beats_all(others)
        else:
            lead = utilities[first] - (utilities[members[start + 1]] if kind == at.PAIRS else 0.0)
            low, high, width = cuts[levels[i], 0], cuts[levels[i], 1], cuts[levels[i], 2]
            chance, pull = _falls_between(low, high, width, lead * sharpness)

        attentive = (1 - lapse) * chance
        mixed = attentive + lapse * guesses[i]
        force = counts[i] * scale * attentive / mixed  # A likely guess pulls on nothing.
        slopes[first] += force * pull
        if kind == at.PAIRS:
            slopes[members[start + 1]] -= force * pull
        elif kind == at.CHOICES:
            for m in range(start + 1, starts[i + 1]):
                slopes[members[m]] -= force * odds[m] * chance

        if counts[i] == 1 and product > _FAR_FROM_UNDERFLOW:
            product *= mixed
        else:
            total, product = total + log(product) + counts[i] * log(mixed), 1.0
    return total + log(product)


@inlined
def _odds(log_odds: float) -> float:
    return exp(min(log_odds, 300.0))


@inlined
def _beats_all(odds_against: float) -> tuple[float, float]:
    """The multinomial logit: a chance and a pull."""
    chance = 1 / (1 + odds_against)
    return chance, 1 - chance


@inlined
def _falls_between(low: float, high: float, width: float, value: float) -> tuple[float, float]:
    """The ordered logit: a chance and a pull. With `width` as 1 − exp(low − high), the difference
    of two logistic curves is a product, which loses no digits in the tails."""
    above = 1.0 if low == -inf else 1 / (1 + exp(low - value))
    below = 1.0 if high == inf else 1 / (1 + exp(value - high))
    return above * below * width, below - above


@inlined
def least_noise(data: Observations, spread: float) -> float:
    """A sharper likelihood would change few verdicts, and mix slowly."""
    if data.kind == at.SCORES:
        return max(_LEAST_SCORE_NOISE, _LEAST_NOISE * min(data.width, 1.0) / 2)
    return _LEAST_NOISE * spread


@inlined
def most_lapses(data: Observations) -> float:
    """Some alternatives seldom tie, for reasons besides their utility. With room for many guesses,
    a fit would put those far ahead to explain that, and put their losses down to guessing."""
    return 0.1 if data.kind == at.PAIRS and data.width > 0 else 0.5


# The rest is the likelihood's rough curvature, which shapes proposals and not the posterior.


@inlined
def information(data: Observations, settings: Floats, spread: float) -> float:
    """Roughly the curvature that one observation adds, if utilities have that spread."""
    noise = exp(settings[at.NOISE])
    if data.kind == at.SCORES:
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
        if data.kind != at.SCORES:
            for m in range(starts[i], starts[i + 1]):
                mean += values[members[m]]
            mean /= size
        for m in range(starts[i], starts[i + 1]):
            result[members[m]] += emphasis[i] * (values[members[m]] - mean)


def centred(data: Observations, values: Floats) -> Floats:
    """From a column per member. Where only gaps are seen, each observation's mean is taken out."""
    if data.kind == at.SCORES:
        return values
    sizes = np.diff(data.starts)
    return values - np.repeat(np.add.reduceat(values, data.starts[:-1], axis=1) / sizes, sizes, 1)


def emphasis_at(data: Observations, settings: Floats, utilities: Floats, typical: float) -> Floats:
    """Each observation's curvature, in units of the `typical` one. A close contest says much about
    the weights, and a walkover next to nothing."""
    noise, tie = np.exp(settings[[at.NOISE, at.TIE_WIDTH]])
    if data.kind == at.SCORES:
        widths = np.minimum(np.diff(data.bounds)[data.levels, 0], _OPEN_WIDTH)
        return data.counts / ((np.pi * noise) ** 2 / 3 + widths**2 / 12) / typical
    softness = np.hypot(noise, data.width * tie / 2)
    starts, sizes = data.starts[:-1], np.diff(data.starts)
    signs = np.where((data.kind == at.CHOICES) & (data.levels == at.WORST), -1, 1)
    values = np.repeat(signs, sizes) * utilities[data.members] / softness
    odds = np.exp(values - np.repeat(np.maximum.reduceat(values, starts), sizes))
    doubt = 1 - np.add.reduceat(odds**2, starts) / np.add.reduceat(odds, starts) ** 2
    stiffness = doubt / np.maximum(sizes - 1, 1) / softness**2
    return data.counts * (stiffness / typical + _LEAST_EMPHASIS)
