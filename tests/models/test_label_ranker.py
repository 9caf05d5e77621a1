from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import kendalltau
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import robustpref as rp
from robustpref import rankings as rk
from robustpref.labels.metrics import kendall_tau, precedes
from robustpref.labels.names import ABSTENTIONS, RANKERS
from robustpref.labels.packed import pack_ranks
from robustpref.labels.rankers.forest import _targets, grow_forest
from robustpref.labels.rankers.linear import posterior
from robustpref.labels.rankers.local import Examples

from oracles import rankings as oracle
from support import is_partial_order, ranking_task

X, RANKS = ranking_task()
NEW, NEW_RANKS = ranking_task(seed=1, size=40)
each_method = pytest.mark.parametrize("method", RANKERS)


@cache
def fitted(method):
    """On ranks with gaps, and with a fifth label that is never ranked."""
    gaps = np.random.default_rng(0).random(RANKS.shape) < 0.2
    ranks = np.column_stack([np.where(gaps, np.nan, RANKS), np.full(len(X), np.nan)])
    return rk.LabelRanker(method).fit(X, ranks)


@each_method
def test_every_method_learns(method):
    predicted = fitted(method).predict(NEW)
    assert (np.sort(predicted) == np.arange(1, 6)).all()
    assert kendall_tau(predicted[:, :4], NEW_RANKS) > 0.6


@each_method
@pytest.mark.parametrize("abstention", ABSTENTIONS)
def test_partial_orders_are_transitive_nested_and_extended_by_the_ranking(method, abstention):
    ranker = fitted(method).set_params(abstention=abstention)
    previous, decided = precedes(ranker.predict(NEW)), []
    for beta, threshold in [(1, 0.5), (0.5, 0.7), (1e-3, 0.8), (0, 1)]:
        orders = ranker.set_params(beta=beta, threshold=threshold).predict_partial(NEW)
        assert all(map(is_partial_order, orders))
        assert (orders <= previous).all()
        assert not (orders[:, 4] | orders[:, :, 4]).any()
        np.testing.assert_array_equal(ranker.predict_partial(NEW[7:9]), orders[7:9])
        previous = orders
        decided.append(orders.sum())
    assert decided[0] > decided[2] > decided[3] == 0


def test_nearest_is_the_fit_and_the_cut_of_the_nearest_rankings():
    ranker = rk.LabelRanker("nearest", beta=0.3, neighbours=30).fit(X * [1, 100, 0.01], RANKS)
    asked = np.array([[0.1, -0.1, 0.0], [-0.2, 0.1, 1.0]])
    for point in asked:
        distances = (((X - point) / X.std(axis=0)) ** 2).sum(axis=1)
        data, row = (
            rk.Rankings.from_ranks(RANKS[distances.argsort()[:30]]),
            [point * [1, 100, 0.01]],
        )
        np.testing.assert_allclose(
            ranker.predict_strengths(row)[0], rk.fit_plackett_luce(data).strengths
        )
        np.testing.assert_allclose(ranker.critical_betas(row)[0], rk.critical_betas(data))
        v = ranker.predict_strengths(row)[0]
        by_threshold = clone(ranker).set_params(abstention="threshold", threshold=0.6)
        found = by_threshold.fit(X * [1, 100, 0.01], RANKS).predict_partial(row)[0]
        np.testing.assert_array_equal(found, v[:, None] / (v[:, None] + v) > 0.6)


def test_k_is_chosen_without_a_row_seeing_itself():
    rng = np.random.default_rng(0)
    noise = rk.sample_orderings([8, 4, 2, 1], 200, rng).argsort(axis=1) + 1
    ranker = rk.LabelRanker("nearest", neighbours=[1, 30])
    assert ranker.fit(rng.normal(size=(200, 2)), noise).choice_ == "nearest, K = 30"
    stripes = np.where(np.arange(200)[:, None] // 10 % 2, [1, 2], [2, 1])
    assert ranker.fit(np.arange(200)[:, None], stripes).choice_ == "nearest, K = 1"


@pytest.mark.parametrize("weights", [np.ones(len(X)), np.resize([1.0, 2, 5], len(X))])
def test_the_forests_weights_give_its_own_regression(weights):
    forest = grow_forest(Examples(X, RANKS, weights), leaf_size=3, seed=0)
    trees = ExtraTreesRegressor(min_samples_leaf=3, random_state=0)
    trees.fit(forest.points, _targets(RANKS), weights)
    found, (first, second) = forest.local_models(NEW).neighbourhoods, np.triu_indices(4, 1)
    signs = np.sign(found.rankings[:, second] - found.rankings[:, first])[found.members]
    totals = np.add.reduceat(found.weights, found.starts[:-1])[:, None]
    means = np.add.reduceat(found.weights[:, None] * signs, found.starts[:-1]) / totals
    np.testing.assert_allclose(means, trees.predict(forest.standardise(NEW)), atol=1e-12)
    assert 3 <= totals.min() <= totals.max() <= weights.sum()


def test_the_linear_posterior_and_its_derivatives():
    design, prior = X[:8], np.linspace(0.1, 2, 12)
    point = np.random.default_rng(0).normal(size=12)

    def literal(point):
        thetas = design @ point.reshape(4, 3).T
        rows = [rk.Rankings.from_ranks([ranks]) for ranks in RANKS[:8]]
        return sum(map(oracle.log_likelihood, rows, thetas)) - prior @ point**2 / 2

    value, gradient, information = posterior(pack_ranks(RANKS[:8]), design, prior, point)
    assert value == pytest.approx(literal(point))
    np.testing.assert_allclose(gradient, approx_fprime(point, literal), atol=1e-5)
    np.testing.assert_allclose(information, -oracle.hessian(literal, point), atol=1e-4)


def test_without_features_the_linear_cut_is_close_to_the_exact_one():
    ranks = rk.sample_orderings([4, 3, 2], 300, seed=0).argsort(axis=1) + 1
    found = rk.LabelRanker("linear").fit(np.ones((300, 1)), ranks).critical_betas([[1]])[0]
    exact = rk.critical_betas(rk.Rankings.from_ranks(ranks))
    np.testing.assert_allclose(np.log(found), np.log(exact), rtol=0.03)


def test_auto_follows_the_data():
    assert "linear" in fitted("auto").choice_
    checkered = np.where((X[:, :1] * X[:, 1:2] > 0), [1, 2, 3], [3, 2, 1])
    assert not rk.LabelRanker().fit(X, checkered).choice_.startswith("linear")


@each_method
def test_the_smallest_data(method):
    ranker = rk.LabelRanker(method, beta=0.01).fit([[0], [0]], [[2, 1], [np.nan, 1]])
    assert ranker.predict([[5]]).tolist() == [[2, 1]]
    assert not ranker.predict_partial([[5]]).any()


def test_scikit_learns_tools():
    frame, ranks = pd.DataFrame(X, columns=[*"abc"]), RANKS.copy()
    ranks[::3, 0] = np.nan
    pipeline = make_pipeline(StandardScaler(), rk.LabelRanker("nearest"))
    grid = {"labelranker__method": ["nearest", "linear"]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(frame, ranks)
    assert search.best_params_ == {"labelranker__method": "linear"}
    new = pd.DataFrame(NEW, columns=[*"abc"])
    taus = [
        kendalltau(*both).statistic for both in zip(search.predict(new), NEW_RANKS, strict=True)
    ]
    assert search.score(new, NEW_RANKS) == pytest.approx(np.mean(taus))
    with pytest.raises(NotFittedError):
        clone(fitted("linear")).predict(NEW)


def test_a_second_fit_forgets_the_first():
    again = rk.LabelRanker("forest").fit(X[:9, :2], RANKS[:9, :3]).fit(NEW, NEW_RANKS)
    fresh = rk.LabelRanker("forest").fit(NEW, NEW_RANKS)
    np.testing.assert_array_equal(again.predict_strengths(X), fresh.predict_strengths(X))


@pytest.mark.parametrize(
    ("options", "features", "ranks", "message"),
    [
        ({"method": "knn"}, X, RANKS, "method is 'knn'"),
        ({"beta": 2}, X, RANKS, "beta is 2"),
        ({"threshold": 0.3}, X, RANKS, "threshold is 0.3"),
        ({"neighbours": [5, 0]}, X, RANKS, "neighbours is 0"),
        ({}, X, RANKS - 1, "ranks count from 1"),
        ({}, X[:5], RANKS, "5 rows of features"),
        ({}, X * np.nan, RANKS, "NaN"),
        ({}, X, RANKS * np.nan, "no preference"),
        ({"method": "linear"}, np.tile(X, 300), RANKS, "use forest or nearest"),
    ],
)
def test_refusals(options, features, ranks, message):
    with pytest.raises(rp.InputError, match=message):
        rk.LabelRanker(**options).fit(features, ranks)


@pytest.mark.parametrize("fault", ["rows", "weights", "labels", "nothing ranked"])
def test_a_refused_refit_leaves_the_ranker_as_it_was(fault):
    features, ranks = ranking_task(size=40)
    named = pd.DataFrame(features, columns=[*"xyz"])
    before = (ranker := rk.LabelRanker("nearest").fit(named, ranks)).predict(named)
    arguments = {
        "rows": (ranks[:9],),
        "weights": (ranks, -np.ones(40)),
        "labels": (pd.DataFrame(ranks[::-1], columns=[*"aabc"]),),
        "nothing ranked": (np.ones((40, 4)),),
    }
    with pytest.raises(rp.InputError):
        ranker.fit(features[:, :2], *arguments[fault])
    np.testing.assert_array_equal(ranker.predict(named), before)


@pytest.mark.parametrize(("neighbours", "most"), [(5, 40), ((3, 5, 10), 6)])
def test_nearest_takes_weights_for_repeats(neighbours, most):
    (features, ranks), new = ranking_task(size=40), ranking_task(1, size=20)[0]
    times = np.random.default_rng(0).integers(most, size=40)
    weighted, repeated = (
        rk.LabelRanker("nearest", neighbours=neighbours).fit(*data)
        for data in [(features, ranks, times), (features.repeat(times, 0), ranks.repeat(times, 0))]
    )
    assert weighted.choice_ == repeated.choice_
    np.testing.assert_allclose(weighted.critical_betas(new), repeated.critical_betas(new))
