"""The link: a rising, piecewise-linear map from standardised scores to utilities.

Scores saturate, or span orders of magnitude, and terms that add up on one scale do not on another.
"""

from math import exp, sqrt

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.compiled import compiled, inlined
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.layout import Observations


@compiled
def knot_heights(data: Observations, settings: Floats) -> Floats:
    """With the mean and the spread of the knots themselves, so that utilities keep their unit."""
    knots, heights = data.knots, data.knots.copy()
    if len(knots) < 3:
        return heights
    for j in range(len(knots) - 1):
        slope = exp(settings[at.EVENING] * data.evening[j] + settings[at.FIRST_BEND + j])
        heights[j + 1] = heights[j] + slope * (knots[j + 1] - knots[j])
    (mean, spread), (own_mean, own_spread) = _moments(knots), _moments(heights)
    for j in range(len(knots)):
        heights[j] = mean + (heights[j] - own_mean) * spread / own_spread
    return heights


@inlined
def _moments(values: Floats) -> tuple[float, float]:
    mean = squares = 0.0
    for value in values:
        mean += value / len(values)
    for value in values:
        squares += (value - mean) ** 2
    return mean, sqrt(squares)


@inlined
def bend(knots: Floats, heights: Floats, unit: float, rising: Floats, result: Floats) -> None:
    """The utilities of some scores, in the `unit`. Beyond the outer knots, the slope is 1."""
    j = 0
    for i in range(len(rising)):
        while j + 1 < len(knots) and knots[j + 1] <= rising[i]:
            j += 1
        slope = 1.0
        if j + 1 < len(knots) and knots[0] <= rising[i]:
            slope = (heights[j + 1] - heights[j]) / (knots[j + 1] - knots[j])
        result[i] = (heights[j] + slope * (rising[i] - knots[j])) / unit


@inlined
def level_utilities(data: Observations, settings: Floats) -> Floats:
    """At the middle of each level, or half a step into an open one."""
    middles, knots = np.empty(len(data.bounds)), data.knots
    for level in range(len(middles)):
        middle = (data.bounds[level, 0] + data.bounds[level, 1]) / 2
        middles[level] = min(max(middle, knots[0] - data.width / 2), knots[-1] + data.width / 2)
    bend(knots, knot_heights(data, settings), 1.0, middles, middles)
    return middles
