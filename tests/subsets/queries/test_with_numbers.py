from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest

import robustpref as rp

from support import FITTED_METHODS, PHONES, phones, quick

PHONE = "bolt, price=300, battery=12, size=5"


@cache
def model_of(method):
    table = phones(40)[0]
    table = table.assign(price=table.price.round(-2), battery=table.battery // 8 * 8 + 4)
    model = rp.fit(
        rp.read_preferences(table, score="score", numbers=PHONES), method, **quick(method)
    )
    return model, table


def every_phone(table):
    names = [name for name in table if name != "score"]
    return pd.DataFrame(product(*(sorted(set(table[name])) for name in names)), columns=names)


@pytest.mark.slow
@pytest.mark.parametrize("method", FITTED_METHODS)
def test_every_method_learns_and_saves_numbers_and_never_prefers_a_dominated_row(method, tmp_path):
    model, table = model_of(method)
    model.save(tmp_path / "model.json")
    other = table.sample(frac=1, random_state=0)
    verdicts = model.compare(table, other)
    assert rp.load(tmp_path / "model.json").compare(table, other).tolist() == verdicts.tolist()
    agreement = verdicts * np.sign(table.score.to_numpy() - other.score.to_numpy())
    assert (agreement > 0).sum() > 20 > 4 * (agreement < 0).sum()
    assert (verdicts * (model.utility(table) - model.utility(other)) >= 0).all()
    for worse in ({"price": 500}, {"battery": 4}, {"waterproof": 0}):
        assert model.compare(table.assign(**worse), table).max() <= 0


@pytest.mark.parametrize("method", ["gp", "svc", "lasso", "ror_analytic"])
def test_units_change_no_verdict_of_a_method_without_draws(method):
    model, table = model_of(method)
    converted = table.assign(price=table.price / 1.17, size=2.54e-9 * table["size"] + 1e-8)
    other = rp.fit(
        rp.read_preferences(converted, score="score", numbers=PHONES), method, **quick(method)
    )
    assert (
        other.compare(converted, converted[::-1]).tolist()
        == model.compare(table, table[::-1]).tolist()
    )


@pytest.mark.parametrize("method", ["gp", "svc", "lasso", "ror_degree"])
def test_a_method_without_draws_also_says_when_the_data_go_against_a_direction(method):
    table = phones(30)[0][["price", "stylus", "score"]]
    preferences = rp.read_preferences(table, score="score", numbers={"price": "higher"})
    with pytest.warns(UserWarning, match="against price=higher: lower seems better"):
        model = rp.fit(preferences, method, **quick(method))
    assert model.compare("price=200", "price=400") <= 0
    assert not any("go against" in note for note in model_of(method)[0].notes)


@pytest.mark.parametrize("method", ["sparse", "lasso", "ror_degree"])
@pytest.mark.parametrize("budget", [None, 320])
def test_the_best_are_those_of_a_full_search_over_the_values_seen(method, budget):
    model, table = model_of(method)
    limits = {
        "costs": {"price": 1, "battery": 5, "stylus": 40},
        "budget": budget or 10**6,
        "forbid": "bolt",
    }
    every = every_phone(table)
    allowed = every[
        (every.brand != "bolt")
        & (every.price + 5 * every.battery + 40 * every.stylus <= limits["budget"])
    ]
    expected = np.sort(model.utility(allowed))[::-1][:4]
    searched, listed = model.best(4, **limits), model.best(4, among=every, **limits)
    np.testing.assert_allclose(model.utility([*map(set, searched["items"])]), expected, atol=1e-6)
    np.testing.assert_allclose(model.utility(every.iloc[listed["row"]]), expected)


def test_a_number_can_be_required():
    found = model_of("sparse")[0].best(3, require="price=250", max_size=0)["items"]
    assert all("price=250" in items and "waterproof" not in items for items in found)


@pytest.mark.parametrize(
    ("costs", "both"),
    [
        ((20000.01, 10000, 30000), False),
        ((20000.000001, 10000, 30000), False),
        ((0.1, 0.2, 0.3), True),
    ],
)
def test_a_budget_is_exact(costs, both):
    table = np.random.default_rng(0).integers(2, size=(60, 14))
    preferences = rp.Preferences.from_scores(table, table @ [9, 8, *np.linspace(0.1, 0.3, 12)])
    model = rp.fit(preferences, "additive", **quick("additive"))
    top = model.best(2, costs={"item0": costs[0], "item1": costs[1]}, budget=costs[2])
    assert ({"item0", "item1"} <= set(top["items"][0])) == both
    assert top["cost"].max() <= costs[2]


def test_an_explanation_adds_up_to_the_gap_in_utility():
    model, other = (
        model_of("sparse")[0],
        "acme, price=150, battery=25, size=6.2, stylus, waterproof",
    )
    explanation = model.explain(PHONE, other)
    assert explanation.a == "{brand=bolt, price=300, battery=12, size=5}"
    lead = sum(term["contribution"] for term in explanation.terms)
    assert lead == pytest.approx(model.utility(PHONE)[0] - model.utility(other)[0])


def test_a_row_means_the_same_however_it_is_written():
    model = model_of("additive")[0]
    row = {
        "note": "",
        "SIZE": "5,0",
        "Brand": "Bolt",
        "price": "$300",
        "battery": 12,
        "waterproof": "no",
        "stylus": "",
    }
    listed = {"phone": "brand=bolt, battery=12", "price": 300, "size": 5}
    for given in (
        pd.DataFrame([row]),
        pd.Series(row),
        pd.DataFrame([listed]),
        [[0, 1, 0, 300, 12, 5, 0, 0]],
        "Size = 5; price=$3e2; bolt; battery=12; waterproof=0",
    ):
        assert model.utility(given).tolist() == model.utility(PHONE).tolist()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("bolt, price=300", "needs a number for 'battery' and 'size'"),
        ("bolt, price, battery=1, size=5", "'price' needs a number, as in"),
        ("bolt, price=cheap, battery=1, size=5", "'price' needs a number, not 'cheap'"),
        ("bolt, price=inf, battery=1, size=5", "'price' needs a number, not 'inf'"),
        ("bolt, price=1,200, battery=1, size=5", "write price=1,200 with a decimal point"),
        (f"{PHONE}, price=301", "two different numbers"),
        (phones(3)[0].drop(columns="battery"), "column named 'battery'"),
        (phones(3)[0].assign(price=[1, np.nan, 3]), "row 1, column 'price': found an empty cell"),
        (phones(3)[0].assign(brand="dyno"), "row 0, column 'brand'.*one of acme, bolt, core"),
        (phones(1)[0].assign(price="1,200", size=5, score=1), "1,200 is 1200 or 1.2"),
        ([[0, 1, 0, np.inf, 12, 5, 0, 0]], "row 0 has inf for 'price'"),
    ],
)
def test_a_faulty_question_names_its_fault(given, message):
    with pytest.raises(rp.InputError, match=message):
        model_of("additive")[0].compare(given, PHONE)


def test_a_number_finds_its_bin():
    model = rp.fit(rp.read_preferences(phones(40)[0], score="score", bins={"price": 2}), "gp")
    [cheap, _] = (item for item in model.items if item.startswith("price="))
    assert model.utility("bolt, price=155") == model.utility(f"bolt, {cheap}")


def test_questions_use_the_values_seen():
    model, table = model_of("sparse")
    assert set(model.next(10)[:, model.items.index("price")]) <= set(table.price)


def test_worth_needs_a_number_and_draws():
    with pytest.raises(rp.InputError, match=r"no number is named 'prize'.*price"):
        model_of("additive")[0].willingness_to_pay("prize")
    with pytest.raises(rp.InputError, match="needs the method sparse or additive"):
        model_of("gp")[0].importance()
