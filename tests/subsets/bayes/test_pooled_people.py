"""A pooled fit allows for who was asked, and takes effects where the data lie."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import robustpref as rp

from oracles import people, populations
from support import QUICK_PEOPLE, public_file, quick

RNG = np.random.default_rng


def fitted(preferences, method="additive"):
    return rp.fit(preferences, method, **quick(method))


def widths(model):
    return np.diff(populations.figures(model)["weight"][:, 1:]).ravel()


@pytest.mark.slow
@pytest.mark.parametrize("unevenness", [0, 0.8])
def test_intervals_hold_the_populations_figures(unevenness):
    """benchmarks/intervals.py runs the same at length."""
    rng, true = RNG(0), populations.truth("choices", 1, n_people=4000)
    samples = (populations.sample(rng, "choices", 25, 40, 1, unevenness) for _ in range(15))
    found = [populations.covered(populations.figures(fitted(own)), true) for own in samples]
    assert pd.DataFrame(found).map(lambda each: each[0]).mean().min() >= 0.84


def test_the_widths_are_those_of_a_logit_with_clustered_errors():
    table = people.answers("choices", people.tastes(100, rng := RNG(1)), rng, 20)
    x = table[people.COLUMNS].to_numpy(float).reshape(-1, 4, 5)
    chosen, weights = table.chosen.to_numpy().reshape(-1, 4), np.zeros(5)
    for _ in range(12):
        chances = softmax(x @ weights, axis=1)
        centred = x - np.einsum("to,toc->tc", chances, x)[:, None]
        bread = np.linalg.inv(np.einsum("to,toc,tod->cd", chances, centred, centred))
        weights += bread @ (pulls := np.einsum("to,toc->tc", chosen, centred)).sum(axis=0)
    errors = np.linalg.norm(pulls.reshape(100, 20, 5).sum(axis=1) @ bread, axis=0)
    np.testing.assert_allclose(widths(rp.fit(people.read(table), "additive")), 3.92 * errors, 0.25)


@pytest.mark.slow
@pytest.mark.parametrize("kind", people.KINDS)
def test_only_people_who_differ_widen_the_intervals_much(kind):
    ratios = []
    for differ in (0, 1.5):
        table = people.answers(
            kind, people.tastes(25, rng := RNG(2), differ * people.SPREADS), rng, 40
        )
        as_one = table.drop(columns="person")
        if "task" in table:
            as_one["task"] += 100 * table.person
        ours = fitted(people.read(table, kind)), fitted(people.read(as_one, kind, respondent=None))
        ratios.append(np.median(widths(ours[0]) / widths(ours[1])))
    assert ratios[0] < 1.3 < 1.6 < ratios[1]


def test_a_taste_that_one_sample_shows_by_luck_gets_no_verdict():
    tastes = np.zeros((8, 5))
    tastes[:, 0], tastes[:, 1] = 2, [3, 3, 3, 3, 3, -3, -3, -3]
    model = fitted(people.read(people.answers("choices", tastes, RNG(0), 80)), "sparse")
    assert 0.5 < model.probability("pool, price=2", "price=2")[0] < 0.9
    assert model.compare("wifi, price=2", "price=2") == [1]
    assert "hold for new people" in str(model)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["additive", "gp", "svc", "lasso"])
@pytest.mark.parametrize("kind", ["choices", "pairs", "ratings"])
def test_the_scale_of_a_persons_weight_changes_nothing(method, kind):
    table = people.answers(kind, people.tastes(8, rng := RNG(3)), rng, 8)
    rows = people.bundles(rng, 20)
    small, large = (
        fitted(people.read(table.assign(w=scale * table.person), kind, **{key: "w"}), method)
        for key, scale in (("survey_weight", 1 / 64), ("weight", 1024))
    )
    np.testing.assert_allclose(small.utility(rows), large.utility(rows), atol=1e-6)
    assert "survey weights, which add no evidence" in " ".join(large.preferences.reading)


def test_four_respondents_give_no_verdict_whose_support_is_unknown():
    table = people.answers("choices", people.tastes(4, rng := RNG(4)), rng, 40)
    model = rp.fit(people.read(table), "hierarchical", **QUICK_PEOPLE)
    a, b = people.bundles(rng, 2, 300)
    verdicts, opinions = model.compare(a, b), model.support(a, b)["opinion"]
    assert verdicts.any()
    assert (opinions == "unknown").any()
    assert not verdicts[opinions == "unknown"].any()


def test_next_asks_about_a_declared_level_without_evidence():
    rng = RNG(5)
    table = pd.DataFrame(
        {"view": rng.choice(["park", "sea"], 60), "wifi": rng.integers(2, size=60)}
    )
    table.loc[0, "view"] = "lake"
    table["rating"] = rng.normal(table.wifi + (table.view == "sea"), 0.3)
    model = fitted(rp.read_preferences(table, score="rating")[1:], "sparse")
    assert model.next(2)[:, model.items.index("view=lake")].any()


def journeys(size=1500):
    """Generated. A car has no departures, and one is worth 6 on a train and 1 in the air."""
    rng, mode = RNG(6), np.tile(["air", "car", "train"], size)
    cost = rng.uniform(0, 60, 3 * size) + np.tile([100, 30, 20], size)
    departures = rng.integers(1, np.tile([20, 2, 8], size)) * (mode != "car")
    worth = (departures * np.tile([1, 0, 6], size) + np.tile([70, 20, 0], size) - cost) / 20
    felt = rng.gumbel(worth).reshape(-1, 3)
    chosen = 1 * (felt == felt.max(axis=1, keepdims=True)).ravel()
    columns = {"mode": mode, "cost": cost.round(), "departures": departures, "chosen": chosen}
    return pd.DataFrame(columns).assign(case=np.arange(3 * size) // 3)


@pytest.mark.slow
def test_a_worth_that_differs_by_mode_is_said_to_and_given_for_each(command):
    journeys().to_csv("trips.csv", index=False)
    numbers = "--numbers cost=lower,departures=higher --linear cost,departures"
    command(f"fit trips.csv --choice chosen --group case {numbers}")
    model = rp.load("model.json")
    overall = model.willingness_to_pay("cost").set_index("item").loc["departures"]
    assert 1 < overall.willingness_to_pay < 4
    assert "mode" in overall.varies_with
    each = model.willingness_to_pay("cost", by="mode").set_index("among")
    assert each.willingness_to_pay.to_dict() == pytest.approx({"mode=air": 1, "mode=train": 6}, 0.4)
    assert "varies with mode" in command("willingness-to-pay model.json cost")
    assert "== mode=train ==" in command("willingness-to-pay model.json cost --by mode")


@pytest.mark.slow
def test_observed_choices_give_about_the_logits_worths():
    table = pd.read_csv(public_file("mode_canada.csv", "surveys")).query("case % 4 == 0")
    numbers = {"cost": "lower", "ivt": "lower", "ovt": "lower", "freq": "higher"}
    layout = {"choice": "choice", "group": "case", "numbers": numbers, "linear": [*numbers]}
    preferences = rp.read_preferences(table[["case", "alt", "choice", *numbers]], **layout)
    ours, plain = (
        rp.fit(preferences, method).willingness_to_pay("cost").set_index("item").willingness_to_pay
        for method in ("sparse", "additive")
    )
    np.testing.assert_allclose(ours[["freq", "ovt"]], plain[["freq", "ovt"]], rtol=0.25)
