"""The model on generated people, whose weights are known. SIMULATIONS=200 runs more surveys."""

import os
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import robustpref as rp

from oracles.people import COLUMNS, KINDS, MEANS, SPREADS, answers, bundles, read, tastes
from support import QUICK_PEOPLE, public_file, quick

SURVEYS = range(int(os.environ.get("SIMULATIONS", "25")) // 25)


def fitted(table, kind="choices", linear=("price",), **options):
    return rp.fit(read(table, kind, linear=[*linear]), "hierarchical", **QUICK_PEOPLE | options)


@cache
def surveyed(kind, seed=0):
    weights = tastes(150, rng := np.random.default_rng(seed))
    return fitted(answers(kind, weights, rng), kind), weights


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_intervals_cover_the_true_weights(kind):
    covered = []
    for model, weights in (surveyed(kind, seed) for seed in SURVEYS):
        people = model.people(interval=0.9)
        low, high = (
            people[[f"{c} ({end})" for c in COLUMNS]].to_numpy() for end in ("low", "high")
        )
        covered.append((low < weights) & (weights < high))
        assert np.corrcoef(people["pool"], weights[:, 1])[0, 1] > 0.6
        assert (len(model.segments()), people["at_random"].sum() <= 2) == (1, True)
    assert 0.85 <= np.mean(covered) <= 0.95


@pytest.mark.parametrize("kind", ["choices", "pairs", "ratings"])
@pytest.mark.slow
def test_one_respondents_verdicts_keep_within_the_error(kind):
    rng, found = np.random.default_rng(0), []
    for model, weights in (surveyed(kind, seed) for seed in SURVEYS):
        for person in range(80):
            a, b = bundles(rng, 2, 100)
            found.append(model.compare(a, b, person + 1) * np.sign((a - b) @ weights[person]))
    wrong, given = np.sum(np.less(found, 0)), np.count_nonzero(found)
    assert 0.005 < wrong / given < 0.055
    assert given > 0.45 * np.size(found)


@pytest.mark.slow
def test_held_out_calibration_bounds_the_error_against_new_answers():
    weights = tastes(120, rng := np.random.default_rng(0))
    model = fitted(
        answers("choices", weights, rng),
        hierarchical_sweeps=80,
        calibration="held_out",
        max_error=0.1,
    )
    a, b = bundles(rng, 2, 60)
    new = np.sign(rng.logistic(weights @ (a - b).T))
    own = np.array([model.compare(a, b, person + 1) for person in range(120)])
    assert 0.02 < np.sum(own * new < 0) / np.count_nonzero(own) < 0.11
    assert np.sum((everyone := model.compare(a, b) * new) < 0) <= 0.11 * np.count_nonzero(everyone)
    assert np.count_nonzero(own) > 120 * np.count_nonzero(model.compare(a, b))


@pytest.mark.slow
def test_shares_and_support_are_those_of_the_population():
    model, crowd = surveyed("choices")[0], tastes(20_000, rng := np.random.default_rng(1))
    markets = bundles(rng, 30, 3)
    found = pd.concat(map(model.market, markets))
    truth = softmax(markets @ crowd.T, axis=1).mean(axis=2).ravel()
    assert ((found["low"] < truth) & (truth < found["high"])).mean() > 0.8
    assert np.abs(found["share"] - truth).mean() < 0.025
    support = model.support(markets[:, 0], markets[:, 1])
    truth = ((markets[:, 0] - markets[:, 1]) @ crowd.T > 0).mean(axis=1)
    assert np.abs(support["prefer_a"] - truth).mean() < 0.04


@pytest.mark.parametrize("sizes", [(0.5, 0.5), (0.5, 0.3, 0.2)])
@pytest.mark.slow
def test_planted_segments_and_guessers_are_found(sizes):
    rng = np.random.default_rng(0)
    planted = rng.choice(len(sizes), 240, p=sizes)
    shifts = np.array([[1, 1.5, 0, 0, 0], [-1, -3, 0, 1, 0], [-3, 1, 3, 0, -0.4]])
    weights = tastes(240, rng, SPREADS / 2) + shifts[planted]
    weights[:15] = 0
    model = fitted(answers("choices", weights, rng, 15))
    people, segments = model.people(), model.segments()
    table = pd.crosstab(planted[15:], people["segment"][15:].to_numpy())
    assert table.shape == (len(sizes), len(sizes))
    assert table.max(axis=1).sum() > 0.93 * 225
    np.testing.assert_allclose(segments["share"], sizes, atol=0.07)
    assert "likes pool less" in segments["apart"][table.loc[1].idxmax() - 1]
    assert people["at_random"][:15].sum() > 15 / 2
    assert people["at_random"][15:].sum() <= 2


@pytest.mark.slow
def test_people_who_are_split_are_not_people_whom_we_do_not_know():
    rng = np.random.default_rng(0)
    weights = tastes(200, rng, SPREADS / 5) + np.outer([-2, 2.8] * 100, [0, 0, 1, 0, 0])
    table = answers("choices", weights, rng)
    model, few = fitted(table), fitted(table[(table.person <= 6) & (table.task <= 4)])
    pairs = [{"gym", "price=3"}, {"wifi", "price=3"}, {"price=4"}], "price=3"
    assert model.support(*pairs)["opinion"].tolist() == ["split", "a", "b"]
    assert model.compare(*pairs).tolist() == [0, 1, -1]
    assert "People are split: " in str(model.explain("gym, price=3", "price=3"))
    assert few.support(*pairs)["opinion"][0] == "unknown"
    assert model.importance()["attribute"][0] == "gym"  # Though its mean worth is next to nothing.


def test_an_interaction_is_found_for_everyone():
    rng = np.random.default_rng(0)
    model = fitted(answers("choices", tastes(150, rng), rng, together=2))
    terms = model.terms().set_index("term")
    assert terms.loc["{pool, spa}", "low"] < 2 < terms.loc["{pool, spa}", "high"]
    assert terms.loc["{pool, spa}", "probability"] > 0.95


def test_a_direction_holds_for_each_person_in_every_draw():
    rng = np.random.default_rng(0)
    weights = tastes(60, rng, SPREADS * [1, 1, 1, 1, 5])  # A quarter like high prices.
    table = answers("choices", weights, rng)
    model = fitted(table, linear=())
    cheap = bundles(rng, 300) + np.outer(rng.normal(size=300), [0, 0, 0, 0, 1])
    dear = cheap + np.outer(rng.exponential(0.3, 300), [0, 0, 0, 0, 1])
    for person in [None, *range(1, 61, 4)]:
        posterior = model.learned.of(person).posterior
        assert (posterior.utilities(dear) <= posterior.utilities(cheap)).all()
        assert model.learned.of(person).verdicts(dear, cheap).max() <= 0


def test_a_person_with_one_answer_is_like_the_population():
    weights = tastes(100, rng := np.random.default_rng(0))
    table = answers("choices", weights, rng)
    people = fitted(table[(table.person > 20) | (table.task == 1)]).people()
    assert people["answers"].tolist() == [1] * 20 + [12] * 80
    gaps = ((people[COLUMNS] - people[COLUMNS].mean()) / SPREADS).abs().mean(axis=1)
    assert gaps[:20].mean() < 0.55 * gaps[20:].mean()
    assert not people["at_random"][:20].any()


@pytest.mark.slow
def test_survey_weights_count_for_everyone_and_make_nobody_surer():
    weights = tastes(60, rng := np.random.default_rng(0))
    table, heavy = answers("choices", weights, rng), weights[:, 1] > MEANS[1]
    plain = fitted(table)
    weighted = read(table.assign(w=np.where(heavy, 9_000, 1_000)[table.person - 1]), weight="w")
    weighted = rp.fit(weighted, "hierarchical", **QUICK_PEOPLE)
    assert weighted.people()[COLUMNS].equals(plain.people()[COLUMNS])
    rows = [{"pool", "price=3"}, {"price=3"}]
    own = [plain.shares(rows, person + 1)[0] for person in range(60)]
    assert weighted.shares(rows)[0] == pytest.approx(
        np.average(own, weights=1 + 8 * heavy), abs=0.01
    )
    assert weighted.shares(rows)[0] > plain.shares(rows)[0] + 0.05
    assert any("survey weight" in note for note in weighted.notes)


@pytest.mark.slow
def test_people_who_settle_in_are_predicted_as_they_end_up():
    weights = tastes(150, rng := np.random.default_rng(0))
    early, late = (answers("choices", scale * weights, rng, n) for scale, n in ((0.3, 3), (1, 9)))
    table = pd.concat([late.assign(task=late.task + 3), early])
    models = [fitted(table, hierarchical_drift=d, hierarchical_budget=2) for d in (True, False)]
    assert [any("more consistent" in note for note in model.notes) for model in models] == [
        True,
        False,
    ]
    assert models[0].people()["wifi"].mean() > 1.08 * models[1].people()["wifi"].mean()


@pytest.mark.parametrize("kind", ["choices", "pairs", "ratings"])
def test_sparse_suggests_it_only_if_people_differ(kind):
    for spreads, expected in ((SPREADS, True), (0 * SPREADS, False)):
        rng = np.random.default_rng(0)
        table = answers(kind, tastes(60, rng, spreads), rng, levels=0)
        notes = rp.fit(read(table, kind), "additive", **quick("additive")).notes
        assert any("hierarchical" in note for note in notes) == expected


@pytest.mark.slow
def test_a_diagonal_covariance_gives_the_published_mixed_logit_of_electricity():
    """The means are xlogit's."""
    means = {"price": -1.0, "contract_years": -0.236, "local": 2.231, "well_known": 1.625}
    means |= {"time_of_day": -9.607, "seasonal": -9.789}
    numbers = {"price": "lower", "contract_years": "any"}
    layout = {"choice": "chosen", "group": "task", "respondent": "respondent", "numbers": numbers}
    preferences = rp.read_preferences(
        public_file("electricity.csv", "surveys"), **layout, linear=[*numbers]
    )
    people = rp.fit(preferences, "hierarchical", hierarchical_covariance="diagonal").people()
    np.testing.assert_allclose(people[[*means]].mean(), [*means.values()], rtol=0.08)
