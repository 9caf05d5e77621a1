"""Preferences as the sampler's observations. Tiers and scores stay one observation each."""

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.subsets.bayes.layout import CHOICES, PAIRS, SCORES, TIE, WIN, Observations
from robustpref.subsets.bayes.scores import standardise
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences

_MOST_BENDS = 10
_FINEST_STEP = 1e-6  # In standard deviations of the scores.
_LEAST_LISTED = 8  # Fewer alternatives could be compared in the pattern of a tier list by chance.


def observe(preferences: Preferences) -> Observations:
    alternatives, index = distinct(preferences.table)
    if preferences.kind == "scores":
        return _scores(alternatives, index, preferences.values)
    if preferences.kind == "choices":
        order = np.lexsort((-preferences.values, preferences.groups))
        sizes = np.bincount(preferences.groups)
        wins, once = np.full(len(sizes), WIN), np.ones(len(sizes))
        return _pack(CHOICES, alternatives, sizes, index[order], wins, once, 1 / sizes)
    if (tiers := implied_tiers(preferences)) is not None:
        return _scores(preferences.alternatives, np.arange(len(tiers)), tiers)
    first, second = index.reshape(2, -1)
    low, high = np.minimum(first, second), np.maximum(first, second)
    stated = [(first, second, WIN), (second, first, WIN), (low, high, TIE)]
    codes = np.concatenate([(a * len(alternatives) + b) * 2 + level for a, b, level in stated])
    counts = (preferences.outcomes * (first != second)[:, None]).T.ravel()
    codes, where = np.unique(codes[counts > 0], return_inverse=True)
    ends, levels = np.column_stack(np.divmod(codes // 2, len(alternatives))), codes % 2
    counts, ties = np.bincount(where, counts[counts > 0]), float((levels == TIE).any())
    guesses, sizes = np.full(len(codes), 1 / (2 + ties)), np.full(len(codes), 2)
    packed = _pack(PAIRS, alternatives, sizes, ends.ravel(), levels, counts, guesses)
    return packed._replace(width=ties)


def implied_tiers(preferences: Preferences) -> Floats | None:
    """Each alternative's tier, if the pairs are exactly those between the tiers of a list.

    Such pairs are not independent: one misplaced alternative would count as dozens of answers.
    """
    if preferences.kind != "pairs" or preferences.outcomes[:, 2].any():
        return None
    better, worse = preferences.pairs.T
    n_beaten = np.bincount(better, minlength=len(preferences.alternatives))
    _, tiers, sizes = np.unique(n_beaten, return_inverse=True, return_counts=True)
    complete = len(preferences) == len(better) == (sizes.sum() ** 2 - sizes @ sizes) // 2
    listed = complete and len(tiers) >= _LEAST_LISTED and (tiers[better] > tiers[worse]).all()
    return tiers.astype(float) if listed else None


def _scores(alternatives: Bools, index: Ints, scores: Floats) -> Observations:
    standard = standardise(scores)[0]
    values, levels = np.unique(standard, return_inverse=True)
    step = max(np.diff(values).min(), _FINEST_STEP)
    bounds = values[:, None] + [-step / 2, step / 2]
    inner = np.sort(np.clip(standard, bounds[0, 1], bounds[-1, 0]))
    shares = np.linspace(0, len(inner) - 1, _MOST_BENDS + 1).astype(int)
    knots = np.unique([*bounds[:-1, 1], bounds[-1, 0]] if len(values) <= 12 else inner[shares])
    knots = knots[np.append(True, np.diff(knots) > _FINEST_STEP)]
    bounds[0, 0], bounds[-1, 1] = -np.inf, np.inf  # A scale's ends take all that lies beyond.
    codes, counts = np.unique(index * len(values) + levels, return_counts=True)
    members, levels = np.divmod(codes, len(values))
    guesses = np.full(len(codes), step / (np.ptp(values) + step))
    packed = _pack(SCORES, alternatives, np.ones_like(codes), members, levels, counts, guesses)
    return packed._replace(bounds=bounds, knots=knots, width=float(step))


def _pack(
    kind: int,
    alternatives: Bools,
    sizes: Ints,
    members: Ints,
    levels: Ints,
    counts: Floats | Ints,
    guesses: Floats,
) -> Observations:
    held = np.ascontiguousarray(alternatives.T, dtype=np.float32)
    starts, unused = np.append(0, np.cumsum(sizes)), (np.zeros((2, 2)), np.zeros(1), 0.0)
    times = counts.astype(float)
    return Observations(kind, held, starts, members, levels, times, times, guesses, *unused)
