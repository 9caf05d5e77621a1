from collections import Counter

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref import rankings as rk

FIRST, SECOND, OUTCOMES = [*"aabca"], [*"bbacc"[:3], "a", "c"], [1, 1, -1, 0, -1]


def counted(data):
    found = Counter()
    for ranks, weight in zip(data.ranks, data.weights, strict=True):
        found[tuple((k, r) for k, r in zip(data.labels, ranks, strict=True) if r == r)] += weight
    return found


@pytest.mark.parametrize(
    "kind",
    [list, np.array, pd.Series, pd.Categorical, lambda x: np.array(x, object), tuple],
)
@pytest.mark.parametrize("times", [1, 5_000])
def test_equal_votes_are_merged(kind, times):
    data = rk.Rankings.from_votes(kind(FIRST * times), kind(SECOND * times), OUTCOMES * times)
    assert (data.labels, len(data)) == (("a", "b", "c"), 4)
    assert counted(data) == {
        (("a", 1), ("b", 2)): 3 * times,
        (("a", 1), ("c", 1)): times,
        (("a", 2), ("c", 1)): times,
    }


def test_an_unused_category_is_no_label():
    first = pd.Categorical(FIRST, categories=[*"zcba"])
    assert rk.Rankings.from_votes(first, SECOND, OUTCOMES).labels == ("a", "b", "c")


def test_a_tie_is_half_a_win_each_way_in_every_fit():
    data = rk.Rankings.from_votes([*"aaa"], [*"bbb"], [1, -1, 0], weights=[5, 1, 4])
    halves = rk.Rankings.from_orderings([["a", "b"], ["b", "a"]], weights=[7, 3])
    for algorithm in ("newton", "mm"):
        fit = rk.fit_plackett_luce(data, algorithm=algorithm)
        assert fit.strengths == pytest.approx([0.7, 0.3])
        assert fit.log_likelihood == pytest.approx(rk.fit_plackett_luce(halves).log_likelihood)
    assert rk.critical_betas(data) == pytest.approx(rk.critical_betas(halves))
    assert rk.leaderboard(data).strengths == pytest.approx([0.7, 0.3])
    assert rk.fit_plackett_luce(data, ties="davidson").strengths == pytest.approx([5 / 6, 1 / 6])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"second": SECOND[:4]}, "5 rows, but second has 4"),
        ({"first": ["a", None, "b", "c", "a"]}, r"first\[1\] is missing"),
        ({"first": [1.0, 2.0, np.nan, 1.0, 1.0]}, r"first\[2\] is missing"),
        ({"first": ["a", 1, "b", "c", "a"]}, "first must be a list of texts, or of numbers"),
        ({"first": SECOND}, "vote 0 has 'b' on both sides"),
        ({"outcomes": [1, 0.5, 0, 0, 1]}, r"outcomes\[1\] is 0.5"),
        ({"outcomes": [1, np.nan, 0, 0, 1]}, r"outcomes\[1\] is nan"),
        ({"outcomes": [True] * 5}, "outcomes holds True"),
        ({"outcomes": ["left"] * 5}, "outcomes holds 'left'"),
        ({"labels": "ab"}, "'c' is not among the labels"),
        ({"cluster": [1, 2]}, "cluster has 2"),
        ({"weights": [1, 1, -1, 1, 1]}, "weight 2 is -1"),
        ({"first": [], "second": [], "outcomes": []}, "fewer than two labels"),
    ],
)
def test_one_message_names_the_fault(changes, message):
    with pytest.raises(rp.InputError, match=message):
        rk.Rankings.from_votes(**{"first": FIRST, "second": SECOND, "outcomes": OUTCOMES} | changes)
