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


def worths(preferences: Preferences, posterior: Posterior, own: slice, levels: Rows) -> Floats:
    """[level, draw]: the mean utility with those columns at each level, less the first's."""
    bundles, grading = preferences.bundles, posterior.grading
    contexts, means = bundles[np.random.default_rng(0).permutation(len(bundles))[:_CONTEXTS]], []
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
    """Per draw, the rise over the whole range of the straight line that best fits a value function
    at the numbers seen. Divide it by the scale's length for a slope."""
    shares = scale.shares(preferences.bundles[:, scale.place])
    along = (line := scale.line @ shares) - line.mean()
    return np.asarray(shares @ along @ heights / (along @ along or 1))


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
