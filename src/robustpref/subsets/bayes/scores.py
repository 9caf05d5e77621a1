"""The scale on which scores are modelled, and the way back to the user's own."""

from statistics import NormalDist

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.scores import Scores

MOST_TIERS = 40
_MOST_SKEW = 2.0  # The standard deviation, over what the quartiles would give a normal law.


def is_skewed(scores: Floats) -> bool:
    """A few extreme scores, as of sales, would squeeze all the others into one point."""
    if len(levels := np.unique(scores)) < 3:
        return False
    levels, scaled = levels / np.abs(scores).max(), scores / np.abs(scores).max()
    low, high = np.quantile(scaled, [0.25, 0.75])
    tiered = np.ptp(levels) < MOST_TIERS * np.diff(levels).min()
    return bool(not tiered and scaled.std() > _MOST_SKEW * (high - low) / 1.35)


def standardise(scores: Floats) -> tuple[Floats, float]:
    """With mean 0 and standard deviation 1, and what that is in points. Skewed ones keep only
    their order."""
    if is_skewed(scores):
        _, levels, counts = np.unique(scores, return_inverse=True, return_counts=True)
        shares = (np.cumsum(counts) - counts / 2) / len(scores)
        normal = np.array(list(map(NormalDist().inv_cdf, shares)))[levels]
        return (normal - normal.mean()) / normal.std(), 1.0
    largest = np.abs(scores).max()  # Squares of huge scores would overflow.
    scaled = scores / largest
    return (scaled - scaled.mean()) / scaled.std(), float(scaled.std() * largest)


def scores_of(preferences: Preferences) -> Floats:
    """Empty unless the judgements are scores."""
    return block.values if isinstance(block := preferences.block, Scores) else np.empty(0)


def named_tiers(preferences: Preferences) -> tuple[str, ...]:
    return block.tiers if isinstance(block := preferences.block, Scores) else ()


def in_log_odds(preferences: Preferences) -> bool:
    return bool(preferences.numbers) and len(scores_of(preferences)) == 0


def choice_noise(preferences: Preferences) -> float:
    """A choice's noise against the judge's. Each rating has its own, and a pair one for both."""
    return np.sqrt(2) if len(scores_of(preferences)) else 1.0


def unit_name(preferences: Preferences) -> str:
    """What a posterior's utilities are in, once they are multiplied by its `unit`."""
    if in_log_odds(preferences):
        return "log-odds"
    if len(scores := scores_of(preferences)) == 0 or is_skewed(scores):
        return "standard deviations"
    return "tiers" if named_tiers(preferences) else "points"


def name_tiers(preferences: Preferences, tier_scores: Floats, ranges: Ints) -> np.ndarray:
    """Rows of a worst, a typical and a best place in `tier_scores`, in the user's terms."""
    block, scores = preferences.block, tier_scores[ranges]
    assert isinstance(block, Scores)
    if block.tiers:  # The outer tiers that were used take in any beyond them.
        scores[scores[:, 0] == tier_scores[0], 0] = 0
        scores[scores[:, 2] == tier_scores[-1], 2] = len(block.tiers) - 1
    return np.vectorize(block.as_stated, otypes=[object])(scores)
