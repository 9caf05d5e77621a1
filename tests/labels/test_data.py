import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref import rankings as rk

from support import random_rankings

NAN = np.nan


def test_orderings_become_ranks_over_sorted_labels():
    data = rk.Rankings.from_orderings([["c", {"a", "d"}, "b"], ["b"], [], ["d", "a"]])
    assert data.labels == ("a", "b", "c", "d")
    expected = [[2, 4, 1, 2], [NAN, 1, NAN, NAN], [NAN] * 4, [2, NAN, NAN, 1]]
    np.testing.assert_array_equal(data.ranks, expected)
    assert (len(data), data.n_ignored) == (4, 2)


def test_unlisted_labels_may_come_last():
    data = rk.Rankings.from_orderings([["a", "b"], ["c"]], labels="abcd", unlisted="last")
    assert data.ranks.tolist() == [[1, 2, 3, 3], [2, 2, 1, 2]]


def test_arrays_and_frames_give_plain_labels():
    assert repr(rk.Rankings.from_orderings(np.array([[1, 0, 2]])).labels) == "(0, 1, 2)"
    assert rk.Rankings.from_ranks(pd.DataFrame({"z": [1], "y": [2]})).labels == ("z", "y")


@pytest.mark.parametrize("seed", range(10))
def test_ranks_survive_a_round_trip(seed):
    ranks = random_rankings(seed).ranks
    np.testing.assert_array_equal(rk.Rankings.from_ranks(ranks).ranks, ranks)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"orderings": [[1, 2], [1, [2, 1]]]}, "ordering 1 lists 1 twice"),
        ({"orderings": ["a>b"]}, "should be a list of labels"),
        ({"orderings": [1, 2]}, "should be a list of labels"),
        ({"orderings": [[1, NAN]]}, "holds nan"),
        ({"orderings": [[1, "a"]]}, "cannot be sorted"),
        ({"orderings": []}, "no preference"),
        ({"orderings": [range(1001)]}, "past the limit"),
        ({"orderings": [["tea", "cofee"]], "labels": ["tea", "coffee"]}, "mean 'coffee'"),
        ({"orderings": [[1, 2]], "weights": [-1]}, "weight 0 is -1"),
        ({"orderings": [[1, 2]], "weights": [1, 1]}, "1 rankings"),
        ({"orderings": [[1, 2]], "unlisted": "first"}, "'unranked' or 'last'"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(rp.InputError, match=message):
        rk.Rankings.from_orderings(**arguments)


def test_ranks_count_from_one():
    with pytest.raises(rp.InputError, match=r"ranks\[0, 1\] is 0"):
        rk.Rankings.from_ranks([[1, 0, 2]])
