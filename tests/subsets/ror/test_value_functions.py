import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.subsets.ror import dominance
from robustpref.subsets.ror.dominance import Dominance
from robustpref.subsets.ror.repair import repair
from robustpref.subsets.utility.terms import as_theta

from oracles import uta

NUMBERS = {"x": "higher", "y": "lower", "z": "any"}


def case(seed):
    """Noisy comparisons, a θ, and questions with values seen, between them and beyond them."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.choice([0, 2, 3, 8], (18, 3)), columns=[*NUMBERS])
    table.iloc[:2] = [[0] * 3, [8] * 3]
    table["item"] = rng.permutation(18) % 2
    score = table.x - table.y + 2 * table.item - abs(table.z - 3) + rng.normal(0, 2, 18)
    linear = [name for name in NUMBERS if rng.random() < 0.3] or None
    preferences = rp.read_preferences(
        table.assign(score=score), score="score", numbers=NUMBERS, linear=linear
    )
    others = [term for term in (["x", "y"], ["x", "item"], ["y", "z"]) if rng.random() < 0.5]
    a, b = rng.choice([-1, 0, 0, 2, 2, 3, 3, 4, 6, 8, 8, 9], (2, 30, 4)).astype(float)
    a[:, 3], b[:, 3] = rng.integers(2, size=(2, 30))
    b = np.where(rng.random(a.shape) < [0.2, 0.2, 0.7, 0.3], a, b)
    theta = as_theta(["item", *others], preferences.items)
    return (
        preferences,
        theta,
        repair(preferences, theta, rng.permutation(len(preferences.pairs))).kept,
        a,
        b,
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_verdicts_are_those_of_the_literal_program(seed, monkeypatch):
    preferences, theta, kept, a, b = case(seed)
    expected = [uta.verdict(preferences, theta, kept, *pair) for pair in zip(a, b, strict=True)]
    assert set(expected) == {-1, 0, 1}
    for work in (np.inf, 0):  # Without the compiled solver, and with it.
        monkeypatch.setattr(dominance, "_MUCH_WORK", work)
        assert Dominance(preferences, theta, kept).compare(a, b).tolist() == expected


def trades(*rows, **layout):
    table = pd.DataFrame(rows, columns=["a_price", "a_zoom", "b_price", "b_zoom"])
    numbers = {"price": "lower", "zoom": "higher"}
    return rp.read_preferences(table, first="a_*", second="b_*", numbers=numbers, **layout)


def test_a_trade_settles_those_that_are_at_least_as_good():
    model = rp.fit(trades([200, 10, 100, 4]), "ror_degree")
    forced = model.explain("price=190, zoom=10", "price=110, zoom=4")
    assert (forced.verdict, [row["better_row"] for row in forced.rows]) == ("better", [0])
    assert model.compare("price=200, zoom=9", "price=100, zoom=4") == [0]
    assert "directions" in model.explain("price=120, zoom=5", "price=130, zoom=5").reason
    assert "nothing limits" in model.explain("price=300, zoom=10", "price=100, zoom=4").reason
    straight = rp.fit(trades([200, 10, 100, 4], linear=["price", "zoom"]), "ror_degree")
    assert straight.compare("price=150, zoom=7", "price=100, zoom=4") == [1]


def test_an_open_question_has_a_utility_for_each_side():
    model = rp.fit(trades([200, 10, 100, 4]), "ror_degree")
    utilities = model.explain("price=200, zoom=9", "price=100, zoom=4").utilities
    assert [np.sign(each["lead"]) for each in utilities] == [1, -1]
    for each in utilities:
        worth = each["weights"]
        lead = worth["{price=200}"] + worth["{zoom=9}"] - worth["{price=100}"] - worth["{zoom=4}"]
        assert lead == pytest.approx(each["lead"])


@pytest.mark.parametrize("options", [{}, {"repair": "optimal"}, {"mistakes": 2}])
def test_a_direction_outranks_any_number_of_preferences(options):
    model = rp.fit(trades(*[[200, 4, 100, 4]] * 5, [200, 10, 100, 4]), "ror_degree", **options)
    assert model.compare("price=200, zoom=4", "price=100, zoom=4") == [-1]
    assert set(model.left_out()["reason"]) == {"goes against the direction of a number"}


def test_the_simplest_theta_has_an_interaction_only_if_no_value_functions_fit():
    # Each value stands once on either side, so no sum of value functions fits all three.
    rows = [[5, 1, 9, 3], [9, 9, 1, 1], [1, 3, 5, 9]]
    terms = [rp.fit(trades(*rows[:n]), "ror_simplest").terms()["term"].tolist() for n in (2, 3)]
    assert terms == [["{price}", "{zoom}"], ["{price}", "{zoom}", "{low price, high zoom}"]]


def test_too_many_values_are_refused_unless_the_numbers_are_linear():
    rows = np.arange(1_200).reshape(-1, 4)
    with pytest.raises(rp.InputError, match="1,198 steps between the numbers' values"):
        rp.fit(trades(*rows, linear=[]), "ror_degree")
    order = rp.RobustOrder(trades(*rows, linear=["price", "zoom"]), [])
    assert order.compare([10, 10], [20, 15]) == [1]
