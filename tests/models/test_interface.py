"""Named labels, weights, saving, and the scorer."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import robustpref as rp
from robustpref import rankings as rk
from robustpref.labels.rankers.auto import fit_stacked
from robustpref.labels.rankers.local import Examples

from support import ROOT, ranking_task

FEATURES, RANKS = ranking_task(size=60)
X, Y = pd.DataFrame(FEATURES, columns=[*"xyz"]), pd.DataFrame(RANKS, columns=[*"abcd"])


def test_columns_of_ranks_are_matched_by_name():
    ranker, scorer = rk.LabelRanker("linear").fit(X, Y), rk.abstention_scorer()
    assert ranker.labels_ == (*"abcd",)
    assert ranker.score(X, Y[[*"cdab"]]) == ranker.score(X, Y) == ranker.score(X, RANKS) > 0.7
    assert ranker.score(X, pd.DataFrame(RANKS)) == ranker.score(X, Y)
    assert scorer(ranker, X, Y[[*"cdab"]]) == scorer(ranker, X, Y)
    with pytest.raises(rp.InputError, match="the label 'd' is not among these columns"):
        ranker.score(X, Y.rename(columns={"d": "e"}))


def test_a_weight_is_so_many_copies():
    weights = np.arange(60) % 4
    copies = X.index.repeat(weights)
    weighted = rk.LabelRanker("linear").fit(X, Y, sample_weight=weights)
    repeated = rk.LabelRanker("linear").fit(X.loc[copies], Y.loc[copies])
    np.testing.assert_allclose(weighted.critical_betas(X), repeated.critical_betas(X), atol=1e-6)
    assert weighted.score(X, Y, weights) == pytest.approx(
        weighted.score(X.loc[copies], Y.loc[copies])
    )


@pytest.mark.parametrize("method", ["nearest", "forest"])
def test_the_heavier_rows_prevail(method):
    both = np.vstack([FEATURES] * 2), np.vstack([RANKS, 5 - RANKS])
    ranker = rk.LabelRanker(method).fit(*both, sample_weight=np.repeat([1, 20], 60))
    assert ranker.score(FEATURES, RANKS) < -0.6


@pytest.mark.parametrize("method", ["nearest", "forest", "linear", "stacked"])
def test_a_saved_ranker_gives_the_same_answers(method, tmp_path):
    ranks = Y.mask(np.eye(60, 4, dtype=bool))
    ranker = rk.LabelRanker(method.replace("stacked", "linear"), 0.2, abstention="sampled", draws=9)
    ranker.fit(X.assign(z=1), ranks)
    if method == "stacked":
        ranker._ranker = fit_stacked(Examples(FEATURES, ranks.to_numpy(), np.ones(60)), 0)
    ranker.save(tmp_path / "ranker.json")
    loaded, new = rk.LabelRanker.load(tmp_path / "ranker.json"), X[:10] + 0.1
    assert (loaded.get_params(), loaded.labels_) == (ranker.get_params(), ranker.labels_)
    np.testing.assert_array_equal(loaded.critical_betas(new), ranker.critical_betas(new))
    assert loaded.score(X, Y[[*"dcba"]]) == ranker.score(X, Y)


def test_a_ranker_of_the_first_format_opens_unless_it_was_edited(tmp_path):
    sample = ROOT / "tests/samples/ranker-1.json"
    assert rk.LabelRanker.load(sample).predict([[0], [9]]).tolist() == [[1, 2], [2, 1]]
    (tmp_path / "edited.json").write_text(json.dumps(json.loads(sample.read_text()) | {"seed": 1}))
    with pytest.raises(rp.InputError, match="damaged, or was edited"):
        rk.LabelRanker.load(tmp_path / "edited.json")


def test_dearer_errors_choose_a_more_careful_ranker():
    def chosen(error_cost):
        pipeline = make_pipeline(StandardScaler(), rk.LabelRanker("linear"))
        grid, scorer = {"labelranker__beta": [1, 1e-4]}, rk.abstention_scorer(error_cost)
        return GridSearchCV(pipeline, grid, scoring=scorer, cv=2).fit(X, Y).best_params_

    assert [*chosen(0).values(), *chosen(100).values()] == [1, 1e-4]


def test_the_scorer_by_hand():
    ranker = rk.LabelRanker("nearest", neighbours=3).fit(
        [[0]] * 3, [[1, 2, 3], [1, 3, 2], [1, 2, 3]]
    )
    assert ranker.predict_partial([[0]]).sum() == 2  # The first label beats both of the others.
    assert rk.abstention_scorer(5)(ranker, [[0]], [[2, 1, 3]]) == pytest.approx((1 - 5 + 0) / 3)
