import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.subsets.bayes.chain.sampler import Sampler
from robustpref.subsets.bayes.observations import observe
from robustpref.subsets.bayes.shapes import Shapes, knotted
from robustpref.subsets.data.grading import tents
from robustpref.subsets.utility.terms import features

from support import PHONES, phones, public_file

SHORT = {"sparse_chains": 2, "sparse_sweeps": 300, "sparse_budget": 1}


def fitted(table, method="additive", numbers=PHONES, **layout):
    return rp.fit(
        rp.read_preferences(table, score="score", numbers=numbers, **layout), method, **SHORT
    )


@cache
def phone_model():
    return fitted(phones(200)[0], "sparse")


def test_curves_and_an_interaction_with_a_number_are_found():
    model, (table, truth) = phone_model(), phones(300, seed=1)
    assert (model.utility(table) - truth).std() < 0.25
    terms = model.terms().set_index("term")
    assert terms.probability["{high battery, stylus}"] > 0.9
    assert terms.low["{price}"] < -1 / 50 < terms.high["{price}"]
    assert not any("go against" in note for note in model.notes)


def test_a_rewritten_draw_has_the_utilities_that_the_compiled_sampler_saw():
    preferences = phone_model().preferences
    grading, attributes = knotted(preferences), preferences.attributes
    shapes = Shapes(
        observe(replace(preferences, table=grading(preferences.table))), attributes, grading
    )
    negatable = np.array([item == "stylus" for item in preferences.items])
    sampler = Sampler(shapes.data, negatable, 4, np.random.default_rng(0))
    graded = shapes.data.held.T.astype(float)
    for _ in sampler.warm_up(30):
        draw = shapes.draw(sampler).free
        expected = features(graded, draw.terms) @ draw.weights + tents(graded, grading) @ draw.bends
        np.testing.assert_allclose(sampler.chain.utilities, expected, atol=1e-4)
    assert len(draw.terms) > len(negatable) + 1


def test_a_price_that_only_marks_a_tariff_does_not_count_toward_the_slope():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"price": rng.choice([0, 7, 9], 90), "local": rng.integers(2, size=90)})
    table["tariff"] = table.price == 0
    table["score"] = 2 * table.local - table.price - 8 * table.tariff + rng.normal(0, 0.2, 90)
    found = fitted(table, numbers={"price": "lower"}).willingness_to_pay("price").set_index("item")
    assert found.willingness_to_pay["local"] == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("noise", [0.5, 100])
def test_every_draw_keeps_the_directions_within_the_range_and_beyond(noise):
    model, rng = fitted(phones(40, noise=noise)[0], "sparse"), np.random.default_rng(0)
    better = model.learned.table(phones(300, seed=1)[0], "rows")
    places = [model.items.index(name) for name in ("price", "battery", "waterproof")]
    better[:, places[:2]] += rng.normal(0, [200, 15], (300, 2))
    worse = better.copy()
    worse[:, places] += (
        rng.exponential([30, 3, 1], (300, 3)) * [1, -1, -1] * (rng.random((300, 3)) < 0.5)
    )
    draws = model.learned.fitted.posterior.utilities
    assert (draws(better) >= draws(worse)).all()
    with pytest.warns(UserWarning, match="beyond the range seen"):
        assert (model.utility(better) >= model.utility(worse)).all()


def test_a_price_beyond_the_range_still_counts_and_gets_a_note():
    phone = "bolt, battery=20, size=5, price="
    with pytest.warns(UserWarning, match="price=900 is beyond the range seen, 100 to 500"):
        assert phone_model().compare(f"{phone}900", f"{phone}600") == [-1]
    assert "extrapolation" in str(phone_model().explain(f"{phone}900", f"{phone}200"))


def test_units_change_no_verdict():
    def converted(table):
        return table.assign(price=table.price * 1.17e6 + 3, battery=-table.battery / 7)

    other = fitted(converted(phones(200)[0]), "sparse", PHONES | {"battery": "lower"}, missing=[])
    a, b = phones(100, seed=1)[0], phones(100, seed=2)[0]
    assert (
        other.probability(converted(a), converted(b)).tolist()
        == phone_model().probability(a, b).tolist()
    )


def test_a_value_function_is_straight_on_request_and_nearly_so_without_evidence():
    def bend(table, **layout):
        model = fitted(table, numbers={"x": "higher", "y": "higher"}, **layout)
        low, middle, high = model.utility(pd.DataFrame({"x": [0, 50, 100], "y": 2}))
        return (middle - low) / (high - low) - 0.5

    rng, x = np.random.default_rng(0), np.linspace(0, 100, 101)
    table = pd.DataFrame({"x": x, "y": (y := rng.integers(5, size=101))})
    table["score"] = 10 - (x - 100) ** 2 / 1_000 + 3 * y + rng.normal(0, 0.5, 101)
    assert bend(table) == pytest.approx(0.25, abs=0.05)
    assert bend(table, linear=["x"]) == pytest.approx(0, abs=1e-6)
    assert bend(table[(x < 4) | (x > 96)]) == pytest.approx(0, abs=0.1)


def test_a_constant_column_keeps_its_direction():
    table = phones(60)[0].assign(waterproof=0, battery=12)
    model = fitted(table)
    assert "No evidence on 'battery': it is always 12." in model.notes
    assert "battery" not in model.importance().attribute.tolist()
    with pytest.warns(UserWarning, match="beyond the range"):
        gains = model.utility(table.assign(waterproof=1, battery=13)) - model.utility(table)
    assert (gains > 0).all()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"price": "higher"}, "against price=higher: lower seems better."),
        ({"size": "higher"}, "against size=higher: lower seems better between (5.5|6) and 6.5."),
    ],
)
def test_data_that_go_against_a_direction_are_reported(change, said):
    table = phones(150)[0]
    with pytest.warns(UserWarning, match=said):
        model = fitted(table.assign(score=table.score + table["size"] / 5), numbers=PHONES | change)
    assert re.search(said, str(model))


def test_the_price_of_yogurt_is_that_of_a_plain_logit():
    layout = {"choice": "chosen", "group": "task", "respondent": "respondent", "linear": ["price"]}
    preferences = rp.read_preferences(
        public_file("yogurt.csv", "surveys"), numbers={"price": "lower"}, **layout
    )
    price = rp.fit(preferences, "additive", **SHORT).terms().set_index("term").loc["{price}"]
    assert price.weight == pytest.approx(-0.367, abs=0.012)
    # The logit's standard error, clustered by household. Purchases taken singly would give 0.024.
    assert (price.high - price.low) / (2 * 1.96) == pytest.approx(0.054, abs=0.008)


def test_importance_is_each_attributes_share_of_the_spans():
    spans = {
        "price": 8,
        "battery": 2 * np.log(5) + 0.8,
        "brand": 1.5,
        "stylus": 1.2,
        "size": 1,
        "waterproof": 1,
    }
    found = phone_model().importance().set_index("attribute")
    expected = pd.Series(spans) / sum(spans.values())
    np.testing.assert_allclose(found.importance[expected.index], expected, atol=0.025)
    assert ((found.low < found.importance) & (found.importance < found.high)).all()


def choices(seed, price_effect, tasks=120):
    """Generated choices among three, in which wifi adds 1."""
    rng = np.random.default_rng(seed)
    price, wifi = rng.integers(5, 16, 3 * tasks), rng.integers(2, size=3 * tasks)
    utility = (wifi - price_effect * price + rng.gumbel(size=3 * tasks)).reshape(-1, 3)
    chosen = (utility == utility.max(axis=1, keepdims=True)).ravel()
    table = pd.DataFrame(
        {"task": np.arange(3 * tasks) // 3, "price": price, "wifi": wifi, "chosen": chosen}
    )
    return rp.read_preferences(table, choice="chosen", group="task", numbers={"price": "lower"})


@pytest.mark.slow
def test_intervals_of_a_willingness_to_pay_cover_the_truth():
    found = pd.concat(
        rp.fit(choices(seed, 0.4), "additive", **SHORT).willingness_to_pay("price")
        for seed in range(60)
    )
    assert ((found.low < 2.5) & (found.high > 2.5)).mean() >= 0.87
    assert (found.high - found.low).median() < 3
    assert found.willingness_to_pay.median() == pytest.approx(2.5, abs=0.2)


@pytest.mark.slow
def test_a_price_without_effect_seldom_gets_a_finite_answer_or_a_complaint(recwarn):
    models = [rp.fit(choices(seed, 0), "additive", **SHORT) for seed in range(40)]
    found = pd.concat(model.willingness_to_pay("price") for model in models)
    assert np.isfinite(found.high).sum() <= 3
    assert found.note.str.contains("no finite answer").tolist() == np.isinf(found.high).tolist()
    assert sum("go against" in str(warning.message) for warning in recwarn) <= 3


@pytest.mark.slow
def test_verdicts_on_numbers_keep_within_the_error():
    right = wrong = 0
    for seed in range(10):
        model = fitted(phones(30, seed, noise=1.5)[0], "sparse")
        table, truth = phones(600, seed + 100)
        verdicts = model.learned.fitted.verdicts(*np.split(model.learned.table(table, "rows"), 2))
        agreement = verdicts * np.sign(np.subtract(*np.split(truth, 2)))
        right, wrong = right + (agreement > 0).sum(), wrong + (agreement < 0).sum()
    assert right > 0.4 * 3_000
    assert wrong / (right + wrong) < 0.06
