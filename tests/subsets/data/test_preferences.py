import numpy as np
import pandas as pd
import pytest

import robustpref as rp

from oracles.programs import set_pairs
from support import every_subset, rows, stated


def test_scores_give_every_cross_tier_pair():
    preferences = rp.Preferences.from_scores(every_subset(6)[:60], np.arange(60) // 12)
    assert len(preferences) == 1440
    ranked = rp.Preferences.from_scores(rows("a", "b", "c"), [1, 1, 2.5])
    assert sorted(set_pairs(ranked), key=str) == [({2}, {0}), ({2}, {1})]


def test_repeats_are_counted():
    preferences = stated("a>b", "b>c", "a>b")
    assert (len(preferences), sorted(preferences.counts)) == (3, [1, 2])


def test_columns_are_matched_by_name():
    better = pd.DataFrame({"wifi": [1], "pool": [False]})
    preferences = rp.Preferences.from_pairs(better, pd.DataFrame({"pool": [1], "wifi": [0]}))
    assert preferences.items == ("wifi", "pool")
    order = rp.RobustOrder(preferences, ["wifi", "pool"])
    asked = pd.DataFrame({"pool": [0], "price": [9.5], "wifi": [1]})
    assert order.compare(asked, [0, 1]).tolist() == [1]
    assert order.compare([0, 1], asked.iloc[0]).tolist() == [-1]
    with pytest.raises(rp.InputError, match="column named 'wifi'"):
        order.compare(asked[["pool", "price"]], [0, 1])
    with pytest.raises(rp.InputError, match="a has 2 rows, but b has 3"):
        order.compare(np.ones((2, 2)), np.ones((3, 2)))


def test_later_changes_to_the_input_do_not_reach_the_preferences():
    table = rows("a", "b")
    preferences = rp.Preferences.from_scores(table, [2, 1])
    table[:] = True
    assert set_pairs(preferences) == [({0}, {1})]


@pytest.mark.parametrize(
    ("alternatives", "scores", "items", "message"),
    [
        (np.eye(2), [3, 3], None, "no preference to learn from"),
        (np.empty((0, 2)), [], None, "no preference to learn from"),
        ([], [], None, "no preference to learn from"),
        ([], [], ["a"], "no preference to learn from"),
        ([[1, 0], [1, 0]], [1, 2], None, "same items on both sides"),
        ([[1, 0], [0, 2]], [1, 2], ["a", "b"], "row 1 has 2 for 'b'"),
        ([[1, 0], [0, np.nan]], [1, 2], None, "row 1 has nan"),
        (pd.DataFrame({"a": pd.array([1, None]), "b": [True] * 2}), [1, 2], None, "row 1 has <NA>"),
        ([["1", "0"], ["0", "1"]], [1, 2], None, "only 0 and 1"),
        ([[1, 0], [1]], [1, 2], None, "differ in length"),
        (np.ones((2, 2, 2)), [1, 2], None, "3 dimensions"),
        (np.eye(2), [1, np.nan], None, "score in row 1"),
        (np.eye(2), ["S", "A"], None, "scores must be numbers"),
        (np.eye(2), [1, 2, 3], None, "need 2 scores"),
        (np.eye(2), [1, 2], ["a", "a"], "two items are named 'a'"),
        (np.eye(2), [1, 2], ["a"], "2 columns, but there are 1 items"),
        (np.eye(2), [1, 2], "ab", "list of names"),
        (np.ones((300_001, 2)), np.arange(300_001), None, "past the limit of 300,000"),
        (np.eye(101), np.arange(101), None, "101 items are past the limit"),
    ],
)
def test_refusals(alternatives, scores, items, message):
    with pytest.raises(rp.InputError, match=message):
        rp.Preferences.from_scores(alternatives, scores, items)


def test_both_sides_need_as_many_rows():
    with pytest.raises(ValueError, match="better has 2 rows, but worse has 1"):
        rp.Preferences.from_pairs(rows("a", "b"), rows("c"))


def test_named_tiers_follow_their_order():
    preferences = rp.Preferences.from_tiers(rows("a", "b", "c"), ["A", "S", "A"], order="SAB")
    assert sorted(set_pairs(preferences), key=str) == [({1}, {0}), ({1}, {2})]
    with pytest.raises(rp.InputError, match="order lacks 'C'"):
        rp.Preferences.from_tiers(rows("a", "b"), ["A", "C"], order="SAB")


def test_the_chosen_beats_the_rest_of_its_own_group():
    table = rows("a", "b", "c", "ab", "")
    preferences = rp.Preferences.from_choices(table, [7, 3, 7, 3, 7], [0, 1, 1, 0, 0])
    assert {(*a, "over", *b) for a, b in set_pairs(preferences)} == {
        (2, "over", 0),
        (2, "over"),
        (1, "over", 0, 1),
    }
    with pytest.raises(rp.InputError, match="group 7 has 2 chosen rows"):
        rp.Preferences.from_choices(table, [7, 3, 7, 3, 7], [1, 1, 1, 0, 0])


def test_many_scores_are_counted_without_listing_their_pairs():
    table = np.random.default_rng(0).integers(2, size=(50_000, 5))
    preferences = rp.Preferences.from_scores(table, np.arange(50_000) % 2)
    assert len(preferences) == 25_000**2
    with pytest.raises(rp.InputError, match=r"50,000 scored rows .* use sparse"):
        rp.fit(preferences, "gp")
