import numpy as np
import pandas as pd
import pytest
from scipy import stats

from robustpref.pipeline.report.common.significance import (
    MeanRanks,
    cliques,
    mean_ranks,
    paired_tests,
)


def scores(rng, shifts, size=12):
    return pd.DataFrame(
        rng.normal(size=(size, 1)) * 5 + rng.normal(size=(size, len(shifts))) + shifts
    )


def test_holms_correction_by_hand():
    given = scores(np.random.default_rng(0), [0, 0.5, 2])
    table = paired_tests(given).sort_values("p_value")
    raw = [stats.ttest_rel(given[a], given[b]).pvalue for a, b in table[["method", "rival"]].values]
    assert table["p_value"].tolist() == pytest.approx(raw)
    assert table["p_holm"].tolist() == pytest.approx(
        np.maximum.accumulate(np.multiply(raw, [3, 2, 1]))
    )
    assert table["significant"].tolist() == [True, True, False]


def test_folds_get_wider_intervals():
    given = scores(np.random.default_rng(0), [0, 1], size=5)
    plain, folded = (paired_tests(given, overlap)["lead_margin"][0] for overlap in (0, 1 / 4))
    assert folded / plain == pytest.approx(np.sqrt((1 / 5 + 1 / 4) / (1 / 5)))


def test_equal_or_missing_scores_are_no_findings():
    table = paired_tests(pd.DataFrame({"a": [1, 2, 3], "b": [1, 2, 3], "c": [np.nan] * 3}))
    assert table["p_holm"].tolist() == pytest.approx([1, np.nan, np.nan], nan_ok=True)
    assert mean_ranks(pd.DataFrame(np.ones((4, 3)))).p_value == 1


@pytest.mark.slow
def test_equal_methods_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    drawn = [scores(rng, [0, 0, 0]) for _ in range(200)]
    for alarms in (
        sum(paired_tests(own)["significant"].any() for own in drawn),
        sum(mean_ranks(own).p_value < 0.05 for own in drawn),
    ):
        assert 2 <= alarms <= stats.binom.ppf(0.995, 200, 0.05)


def test_the_critical_difference_is_demsars():
    """His example has 4 methods on 14 data sets."""
    found = mean_ranks(scores(np.random.default_rng(0), [0, 9, 18, 27], size=14), False)
    assert found.critical_difference == pytest.approx(1.25, abs=0.005)
    assert found.ranks.to_dict() == {0: 1, 1: 2, 2: 3, 3: 4}


def test_bars_join_the_longest_runs():
    ranks = pd.Series([1.0, 1.5, 2.2, 4.0, 4.5])
    assert cliques(MeanRanks(ranks, 9, 0.01, 1)) == [(1, 1.5), (1.5, 2.2), (4, 4.5)]
    assert cliques(MeanRanks(ranks, 9, 0.2, 1)) == [(1, 4.5)]
