"""Means across data sets, with 95% intervals."""

from math import inf, nan
from typing import NamedTuple

import pandas as pd
from scipy.special import betaincinv, ndtri, stdtrit

LEAST_PAIRS = 20  # For a point in a figure.


def half_interval(values: pd.Series) -> float:
    """Student's, at 95%."""
    return stdtrit(values.count() - 1, 0.975) * values.sem()


class MeanShare(NamedTuple):
    mean: float
    low: float
    high: float
    data_sets: int  # On which the share is defined.
    effective_pairs: float  # As many pairs in one pool would give the mean as precisely.

    @property
    def is_enough(self) -> bool:
        return self.effective_pairs >= LEAST_PAIRS


def mean_share(shares: pd.Series, pairs: pd.Series) -> MeanShare:
    """The mean of the data sets' own shares, each of which is out of its number of `pairs`.

    The interval is Clopper and Pearson's at an effective number of pairs (Korn and Graubard, 1998).
    That is the lesser of what the pairs can support, and what the spread between data sets shows.
    """
    shares, pairs = shares.dropna(), pairs[shares.notna()]
    if (count := len(shares)) == 0:
        return MeanShare(nan, nan, nan, 0, 0)
    mean, supported = shares.mean(), count**2 / (1 / pairs).sum()
    if count == 1:  # It says nothing of how data sets differ.
        return MeanShare(mean, nan, nan, 1, supported)
    error = half_interval(shares) / ndtri(0.975)
    size = min(supported, mean * (1 - mean) / error**2 if error > 1e-12 else inf)
    hits, misses = size * mean, size * (1 - mean)
    low = betaincinv(hits, misses + 1, 0.025) if hits else 0.0
    high = betaincinv(hits + 1, misses, 0.975) if misses else 1.0
    return MeanShare(mean, low, high, count, supported)
