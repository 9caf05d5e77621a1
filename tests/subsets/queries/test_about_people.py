import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import robustpref as rp

from oracles.people import COLUMNS, answers, bundles, read, tastes
from support import QUICK_PEOPLE, ROOT, quick, stated

PRODUCTS = pd.DataFrame(bundles(np.random.default_rng(0), 3), columns=COLUMNS)


@cache
def survey():
    table = answers("none", tastes(60, rng := np.random.default_rng(0)), rng)
    return table.assign(person=table["person"].map("{:03}".format))


@cache
def model_of(method="hierarchical"):
    return rp.fit(read(survey(), "none"), method, **quick(method))


def test_everyones_answers_are_the_mean_of_each_persons():
    model, ids = model_of(), model_of().people()["respondent"]
    assert ids.tolist() == survey()["person"].unique().tolist()
    for question in (model.utility, model.shares):
        own = [question(PRODUCTS, respondent=each) for each in ids]
        np.testing.assert_allclose(question(PRODUCTS), np.mean(own, axis=0), atol=0.03)
    own = pd.concat(map(model.importance, ids)).groupby("attribute")["importance"].mean()
    found = model.importance().set_index("attribute")
    np.testing.assert_allclose(found["importance"], own[found.index], atol=0.01)
    assert (found[["p10", "p25", "p50", "p75", "p90"]].diff(axis=1).iloc[:, 1:] > 0).all(axis=None)


def test_a_part_worth_is_what_its_item_adds_to_that_persons_utility():
    model, people = model_of(), model_of().people().set_index("respondent")
    rows = pd.DataFrame(model.preferences.bundles, columns=model.items)
    gains = model.utility(rows.assign(pool=1), "007") - model.utility(rows.assign(pool=0), "007")
    assert people.loc["007", "pool"] == pytest.approx(gains.mean(), abs=0.05)
    worth = model.willingness_to_pay("price").set_index("item").loc["wifi"]
    assert worth["low"] < 3 < worth["high"]
    assert worth["p10"] < 1.5 < 4.5 < worth["p90"]


def test_a_pooled_models_shares_are_a_logit_of_its_utilities():
    model = model_of("additive")
    np.testing.assert_allclose(model.shares(PRODUCTS), softmax(model.utility(PRODUCTS)), atol=0.01)
    assert model.shares(PRODUCTS).sum() == pytest.approx(1)


@pytest.mark.parametrize("method", ["additive", "hierarchical"])
def test_a_market_has_none_and_a_sweep_moves_one_product(method):
    model = model_of(method)
    market, swept = model.market(PRODUCTS), model.market(PRODUCTS, sweep="Price", row=1)
    assert (market["items"][3], market["share"].sum()) == (("None",), pytest.approx(1))
    assert ((market["low"] < market["share"]) & (market["share"] < market["high"])).all()
    assert model.market(PRODUCTS, none=False)["share"].tolist() == model.shares(PRODUCTS).tolist()
    shares = swept.pivot(index="value", columns="row", values="share")
    assert shares.index.tolist() == [1, 2, 3, 4, 5]
    assert (np.sign(shares.diff()[1:]) == [1, -1, 1, 1]).all(axis=None)
    assert shares.loc[PRODUCTS["price"][1]].tolist() == market["share"].tolist()


def test_best_next_and_explain_follow_the_respondent():
    model, people = model_of(), model_of().people().set_index("respondent")
    for person, likes in ((people["gym"].idxmax(), True), (people["gym"].idxmin(), False)):
        assert ("gym" in model.best(1, respondent=person)["items"][0]) == likes
        said = model.explain("gym, price=2", "price=2", person)
        assert (said.verdict, said.support) == ("better" if likes else "worse", {})
    assert not np.array_equal(model.next(3, respondent="001"), model.next(3, respondent="002"))


def test_an_id_may_be_given_as_pandas_would_read_it():
    expected = model_of().utility(PRODUCTS, "007").tolist()
    for given in (7, 7.0, np.int64(7), " 007 "):
        assert model_of().utility(PRODUCTS, given).tolist() == expected


def test_the_segments_can_be_asked_for():
    model = rp.fit(model_of().preferences, "hierarchical", **QUICK_PEOPLE, hierarchical_segments=3)
    segments, counts = model.segments(), model.people()["segment"].value_counts()
    assert segments["people"].tolist() == counts.tolist() == counts.sort_index().tolist()
    assert (len(segments), segments["apart"].all()) == (3, True)


def test_a_saved_model_gives_the_same_answers(tmp_path):
    model_of().save(tmp_path / "model.json")
    (loaded := rp.load(tmp_path / "model.json")).save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "model.json").read_bytes()
    assert loaded.people(0.9).equals(model_of().people(0.9))
    assert loaded.market(PRODUCTS).equals(model_of().market(PRODUCTS))
    assert str(loaded) == str(model_of())


def test_the_sample_of_a_hierarchical_model_says_what_it_said():
    """A generated model, with its shares when it was saved."""
    model = rp.load(ROOT / "tests/samples/model-2/people.json")
    for respondent, shares in json.loads((ROOT / "tests/samples/model-2/shares.json").read_bytes()):
        np.testing.assert_allclose(model.shares(PRODUCTS, respondent), shares)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: rp.fit(stated("a>b"), "hierarchical"), "Set respondent to the column"),
        (
            lambda: rp.fit(read(survey(), "none", only="007"), "hierarchical"),
            "at least two respondents",
        ),
        (
            lambda: model_of().compare("price=1", "price=2", 61),
            "no respondent has the id '61'. Give one",
        ),
        (lambda: model_of("additive").utility(PRODUCTS, 7), "needs the method hierarchical"),
        (lambda: model_of("additive").people(), "needs the method hierarchical"),
        (
            lambda: model_of("additive").support("price=1", "price=2"),
            "needs the method hierarchical",
        ),
        (
            lambda: rp.fit(stated("a>b"), "gp").shares([{"a"}]),
            "need the method sparse or hierarchical",
        ),
        (lambda: model_of().people(90), "between 0 and 1"),
        (lambda: model_of().shares(PRODUCTS[:0]), "at least one row"),
        (lambda: model_of().market(PRODUCTS, sweep="prize"), "did you mean 'price'"),
        (lambda: model_of().market(PRODUCTS, sweep="price", values=["dear"]), "must be a number"),
        (lambda: model_of().market(PRODUCTS, sweep="gym", values=[2]), "must be 0 or 1"),
        (lambda: model_of().market(PRODUCTS, sweep="price", row=3), "should be that of a product"),
        (lambda: model_of().market(PRODUCTS, values=[1]), "values needs sweep"),
        (lambda: rp.Interview("answers.json", model_of()), "with one judge"),
    ],
)
def test_bad_input_says_what_to_do(ask, message):
    with pytest.raises(rp.InputError, match=message):
        ask()
