"""Whether methods differ: pair by pair on shared data, and by their ranks across data sets."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

LEVEL = 0.05
_TESTS = ["method", "rival", "data_sets", "mean", "rival_mean", "lead", "lead_margin", "p_value"]


def paired_tests(scores: pd.DataFrame, overlap: float = 0) -> pd.DataFrame:
    """From a row per data set and a column per method: Student's paired test for every two methods,
    with Holm's correction over all of them.

    Folds share their training rows, so their variance is raised by `overlap`, the number of test
    rows per training row (Nadeau and Bengio, 2003).
    """
    from scipy import stats  # Slow to import, and a run of one method has no tests.
    from statsmodels.stats.multitest import multipletests

    rows = []
    for method, rival in combinations(scores, 2):
        ours, theirs = scores[[method, rival]].dropna().astype(float).T.to_numpy()
        leads, margin, p_value = ours - theirs, np.nan, np.nan
        if (n := len(leads)) > 1 and np.ptp(leads) > 1e-12:
            test, widening = stats.ttest_rel(ours, theirs), np.sqrt(1 + n * overlap)
            margin = np.ptp(test.confidence_interval(1 - LEVEL)) / 2 * widening
            p_value = 2 * stats.t.sf(abs(test.statistic) / widening, n - 1)
        elif n > 1:  # Equal leads give no variance. Their signs can still be counted.
            margin, p_value = 0, 2.0 ** (1 - n) if abs(leads[0]) > 1e-12 and not overlap else 1.0
        means = [own.mean() if n else np.nan for own in (ours, theirs, leads)]
        rows.append([method, rival, n, *means, margin, p_value])
    table = pd.DataFrame(rows, columns=_TESTS).assign(p_holm=np.nan)
    if (tested := table["p_value"].notna()).any():
        table.loc[tested, "p_holm"] = multipletests(table["p_value"][tested], method="holm")[1]
    return table.assign(significant=table["p_holm"] < LEVEL)


class MeanRanks(NamedTuple):
    ranks: pd.Series  # By method, from the best. 1 is first place on every data set.
    data_sets: int
    p_value: float  # Friedman's, against all methods being alike.
    critical_difference: float  # Nemenyi's: mean ranks that lie farther apart differ.


def mean_ranks(scores: pd.DataFrame, higher_is_better: bool = True) -> MeanRanks:
    """Over the data sets on which every method has a score (Demšar, 2006)."""
    from scipy import stats

    scores = scores.dropna(axis=1, how="all").dropna().astype(float)
    (n, k), ranks = scores.shape, scores.rank(axis=1, ascending=not higher_is_better)
    p_value = difference = np.nan
    if n > 1 and k > 2:
        differ = (scores.nunique(axis=1) > 1).any()
        p_value = stats.friedmanchisquare(*scores.T.to_numpy()).pvalue if differ else 1.0
        difference = _critical_range(k) * np.sqrt(k * (k + 1) / 12 / n)
    return MeanRanks(ranks.mean().dropna().sort_values(kind="stable"), n, p_value, difference)


def cliques(found: MeanRanks) -> list[tuple[float, float]]:
    """The ends of each longest run of methods that the tests do not tell apart."""
    ranks = found.ranks.to_numpy()
    width = found.critical_difference if found.p_value < LEVEL else np.inf
    lasts = np.searchsorted(ranks, ranks + width, side="right") - 1
    return [
        (ranks[first], ranks[last])
        for first, last in enumerate(lasts)
        if last > first and (not first or last > lasts[first - 1])
    ]


@cache
def _critical_range(n_methods: int) -> float:
    from scipy import stats

    return float(stats.studentized_range.ppf(1 - LEVEL, n_methods, np.inf))
