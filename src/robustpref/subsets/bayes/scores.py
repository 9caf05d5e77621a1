"""The scale on which scores are modelled."""

from statistics import NormalDist

import numpy as np

from robustpref.arrays import Floats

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
