"""Utilities as real data have them: terms that need an absence, many small terms, a ceiling."""

import numpy as np
import pytest

import robustpref as rp
from robustpref.pages.model.words import summary

from support import every_subset

ITEMS = ["wifi", "pool", "gym", "bar", "spa", "view"]
SUBSETS = every_subset(6).astype(bool)


def fitted(table, scores, method="sparse", **options):
    return rp.fit(rp.Preferences.from_scores(table, scores, items=ITEMS), method, **options)


def quiet_wifi(table):
    return table @ [1, 0.5, 0.7, -0.4, 0.3, 0.9] + 4 * (table[:, 0] & ~table[:, 1:4].any(axis=1))


@pytest.fixture(scope="module")
def model():
    table = np.tile(SUBSETS, (2, 1))
    return fitted(table, quiet_wifi(table) + np.random.default_rng(0).normal(0, 0.3, len(table)))


@pytest.mark.slow
def test_a_term_may_need_an_absence(model):
    [(name, weight)] = (
        model.terms().query("size > 1 and probability > 0.5")[["term", "weight"]].values
    )
    assert name == "{wifi, without pool, without gym, without bar}"
    assert weight == pytest.approx(4, abs=0.7)
    assert "Bundles with wifi but without pool, gym or bar are worth more" in "".join(
        summary(model.learned)
    )
    assert name in str(model.explain("wifi", "wifi, bar"))


def test_the_best_bundles_heed_an_absence(model):
    means = model.learned.fitted.means(SUBSETS)
    expected = [tuple(np.compress(row, ITEMS)) for row in SUBSETS[np.argsort(-means)[:6]]]
    assert model.best(6)["items"].tolist() == expected
    assert expected[0] == ("wifi", "spa", "view")


def test_a_saved_model_keeps_its_absences(model, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = rp.load(tmp_path / "model.json")
    assert loaded.terms().equals(model.terms())
    np.testing.assert_array_equal(*(m.probability(SUBSETS, SUBSETS[::-1]) for m in (model, loaded)))


@pytest.mark.slow
@pytest.mark.parametrize("swapped", [[1, 1, 1, 1, 1, 1], [1, 0, 0, 1, 0, 1]])
def test_it_does_not_matter_which_state_is_called_1(swapped):
    rng, swapped = np.random.default_rng(0), np.array(swapped, bool)
    seen = rng.permutation(SUBSETS)[:40]
    scores = seen @ rng.normal(size=6) + 4 * seen[:, :3].all(axis=1) + rng.normal(0, 0.3, 40)
    a, b = rng.random((2, 500, 6)) < 0.5
    plain = fitted(seen, scores).probability(a, b)
    other = fitted(seen ^ swapped, scores).probability(a ^ swapped, b ^ swapped)
    assert np.abs(plain - other).mean() < 0.03


def test_many_small_interactions_are_used_but_not_listed():
    rng = np.random.default_rng(0)
    table = rng.permutation(every_subset(10))[:700].astype(float)
    small = np.einsum(
        "ri,ij,rj->r", table - 0.5, np.triu(rng.normal(0, 0.3, (10, 10)), 1), table - 0.5
    )
    truth = table @ rng.normal(size=10) + small + 4 * table[:, 0] * table[:, 1]
    sparse = rp.fit(rp.Preferences.from_scores(table[:120], truth[:120] + rng.normal(0, 0.2, 120)))
    listed = sparse.terms().query("size > 1 and probability > 0.9")["term"].tolist()
    assert "{item0, item1}" in listed
    assert len(listed) < 12  # Of 45.
    missed = np.polyfit(sparse.learned.fitted.means(table[120:] > 0), truth[120:], 1, full=True)[1][
        0
    ]
    assert missed / 580 < small.var() / 2


def test_a_ceiling_is_put_down_to_the_scale_and_not_to_interactions():
    rng = np.random.default_rng(0)
    worth = (table := np.tile(SUBSETS, (2, 1))) @ [1, 0.5, 0.7, 1.2, 0.3, 0.9]
    worth = worth + rng.normal(0, 0.1, len(worth))
    capped, straight = fitted(table, np.tanh(worth / 2.2)), fitted(table, worth)
    assert capped.terms().query("size > 1 and probability > 0.5").empty
    assert "stretched" in str(capped)
    assert "stretched" not in str(straight)
