"""Items that exclude each other, on generated tables and on the public cars."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.subsets.data.exclusions import FALSE_ALARMS, exclusive_groups
from robustpref.subsets.data.rules import possible

from support import public_file, quick


def cars(size=300):
    """Three engines or none of them, a charger that only two can have, and two free extras."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(np.eye(4, 3, dtype=int)[rng.integers(4, size=size)], columns=[*"abc"])
    extras = rng.integers(2, size=(3, size))
    frame = frame.assign(charger=extras[0] * (frame.a | frame.b), roof=extras[1], radio=extras[2])
    return frame.assign(Rating=frame.sum(axis=1) + rng.normal(0, 0.3, size))


def is_real(names):
    names = set(names)
    return len(names & {*"abc"}) <= 1 and ("charger" not in names or bool(names & {*"ab"}))


def test_best_and_next_propose_nothing_impossible(tmp_path):
    rp.fit(rp.read_preferences(cars(), score="Rating"), "additive").save(tmp_path / "model.json")
    model = rp.load(tmp_path / "model.json")
    everything = [np.array(model.items)[list(held)] for held in product([False, True], repeat=6)]
    assert set(model.best(100)["items"]) == {tuple(x) for x in everything if is_real(x)}
    assert all(is_real(np.array(model.items)[row == 1]) for row in model.next(20))
    # A rule gives way to the user, and the others hold.
    insisted = list(map(set, model.best(99, require="a, b")["items"]))
    assert {"a", "b", "charger"} in insisted
    assert not any({"c", "charger"} <= names for names in insisted)
    assert model.compare("a, b", "c") == [1]


def test_groups_can_be_declared_and_the_search_turned_off():
    def rules(frame, **options):
        found = rp.read_preferences(frame, score="Rating", **options)
        return [rule.describe(found.items) for rule in found.rules]

    assert rules(cars(8)) == rules(cars(), exclusive=[]) == []
    assert rules(cars(8), exclusive=["A", "b", "c"]) == ["at most one of a, b, c"]
    assert rules(cars(), exclusive=[["a", "c"], []]) == ["at most one of a, c"]
    assert rules(cars().query("a + b + c == 1").drop(columns="charger")) == [
        "exactly one of a, b, c"
    ]
    with pytest.raises(rp.InputError, match=r"row \d+ has both 'roof' and 'radio'"):
        rules(cars(), exclusive=["roof", "radio"])
    with pytest.raises(rp.InputError, match="did you mean 'radio'"):
        rules(cars(), exclusive=["roof", "radoi"])


@pytest.mark.slow
def test_independent_items_raise_few_false_alarms():
    rng, alarms, files = np.random.default_rng(0), 0, 3_000
    for _ in range(files):
        n_items, size = rng.integers(3, 16), rng.choice([10, 30, 100, 400])
        table = rng.random((size, n_items)) < rng.uniform(0.02, 0.6, n_items)
        alarms += bool(exclusive_groups(table, range(n_items)))
    assert alarms <= 2 * FALSE_ALARMS * files


def test_a_few_bundles_that_many_people_rate_show_no_rule():
    rng = np.random.default_rng(0)
    tables = (np.tile(rng.random((8, 7)) < 0.35, (100, 1)) for _ in range(100))
    assert sum(bool(exclusive_groups(table, range(7))) for table in tables) <= 5


@pytest.mark.slow
def test_the_public_cars():
    found = rp.read_preferences(public_file("cars_us.csv"), choice="choice", group="obsnum")
    everything = np.array(list(product([False, True], repeat=len(found.items))))
    seen = np.unique(found.table, axis=0).tolist()
    assert everything[possible(everything, found.rules)].tolist() == seen
    model = rp.fit(found, "additive", **quick("additive"))
    assert not any(model.best(20)["never_together"])
    assert all(row in seen for row in model.next(50).reshape(100, -1).tolist())
