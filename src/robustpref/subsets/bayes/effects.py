"""What each attribute does to the utility, on average over the user's own alternatives.

Averaging takes in the interactions, so an effect here is the whole of it. Each is a row of draws.
"""

from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from robustpref.arrays import Floats, Rows
from robustpref.subsets.bayes.posterior import QUANTUM, Posterior, Trend
from robustpref.subsets.data.grading import Scale, tents
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.terms import features

_CONTEXTS = 100  # The alternatives that are averaged over.
_ROWS_FOR_SLOPES = 2_000
_SLIGHT = 1e-6  # It decides only where the other attributes fix the number.


def worths(preferences: Preferences, posterior: Posterior, own: slice, levels: Rows) -> Floats:
    """[level, draw]: the mean utility with those columns at each level, less the first's."""
    contexts, grading, means = _some(preferences.bundles, _CONTEXTS), posterior.grading, []
    [concerned] = np.nonzero(posterior.theta[:, own].any(axis=1))
    for level in levels:
        contexts[:, own] = level
        held = features(graded := grading(contexts), posterior.terms[concerned])
        means.append(np.append(held.mean(axis=0), tents(graded, grading).mean(axis=0)))
    changes, bent = np.hsplit(np.array(means) - means[0], [len(concerned)])
    starts = np.append(0, np.cumsum(posterior.lengths))
    quanta = csr_array((posterior.quanta, posterior.columns, starts))[:, concerned]
    return np.asarray(changes @ quanta.T + (bent @ posterior.bends if bent.size else 0)) * QUANTUM


def value_function(preferences: Preferences, posterior: Posterior, scale: Scale) -> Floats:
    """[knot, draw], from 0 at the first."""
    return worths(preferences, posterior, slice(scale.place, scale.place + 1), scale.knots[:, None])


def typical_rise(preferences: Preferences, scale: Scale, heights: Floats) -> Floats:
    """Per draw, a value function's mean slope, as a rise over the scale's whole length.

    Each piece counts as it would in a regression of the utility on all the attributes. So one that
    the data cannot tell from another attribute, such as the price 0 of a special tariff, drops out.
    """
    rows, lengths = _some(preferences.bundles, _ROWS_FOR_SLOPES), np.diff(scale.line)
    climbed = np.clip(
        scale.pieces * scale.grades(rows[:, scale.place]) - np.c_[: scale.pieces], 0, 1
    )
    others, line = preferences.scaled(rows), lengths @ climbed
    others[:, scale.place] = 1
    own = line - others @ np.linalg.lstsq(others, line)[0] + _SLIGHT * (line - line.mean())
    counts = np.maximum(climbed @ own, 0)
    return np.asarray(counts @ np.diff(heights, axis=0) / (counts @ lengths or 1))


def _some(rows: Rows, most: int) -> Rows:
    return rows[np.random.default_rng(0).permutation(len(rows))[:most]]


def trends(preferences: Preferences, free: Posterior) -> tuple[Trend, ...]:
    """From the draws as they were before they were held to the directions."""
    found = []
    for scale in free.grading.scales:
        heights = value_function(preferences, free, scale)
        falls = {(i, j): heights[j] - heights[i] for i, j in combinations(range(len(heights)), 2)}
        ends = min(falls, key=lambda ends: (-np.mean(falls[ends] < 0).round(2), falls[ends].mean()))
        rising = np.mean(typical_rise(preferences, scale, heights) > 0)
        found.append(Trend(float(rising), float(np.mean(falls[ends] < 0)), *ends))
    return tuple(found)
