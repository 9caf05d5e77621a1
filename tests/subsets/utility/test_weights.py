import numpy as np
import pytest
from scipy import stats

from robustpref.subsets.theta.draws import _tally, draw_weights
from robustpref.subsets.utility.regression import regress
from robustpref.subsets.utility.terms import features, terms_up_to
from robustpref.subsets.utility.weights import Weights

from oracles.gaussian import box_probability
from support import every_subset


@pytest.mark.parametrize("n_alternatives", [6, 16], ids=["fewer than terms", "more than terms"])
def test_regression_agrees_with_the_papers_formulas(n_alternatives):
    rng = np.random.default_rng(0)
    alternatives, theta = rng.permutation(every_subset(4))[:n_alternatives], terms_up_to(4, 2)
    design = features(alternatives, theta)
    f, root = 3 * rng.normal(size=n_alternatives), rng.normal(size=(n_alternatives,) * 2)
    weights = regress(alternatives, theta, f, root @ root.T)

    def evidence(noise):
        covariance = design @ design.T + noise**2 * np.eye(n_alternatives)
        return stats.multivariate_normal(cov=covariance).logpdf(f)

    assert evidence(weights.noise) >= max(map(evidence, np.geomspace(0.01, 100, 300))) - 1e-6
    within = np.linalg.inv(design.T @ design / weights.noise**2 + np.eye(len(theta)))
    hat = within @ design.T / weights.noise**2
    assert weights.mean == pytest.approx(hat @ f)
    assert weights.within == pytest.approx(within)
    assert weights.between == pytest.approx(hat @ root @ root.T @ hat.T)


@pytest.mark.parametrize("level", [0, -3, 5])
def test_the_weights_shown_do_not_depend_on_the_level_of_the_utility(level):
    subsets, theta, true = every_subset(7), terms_up_to(7, 2), np.zeros(28)
    true[[0, 1, 9]] = 1, 0.5, -1
    f = features(subsets, theta) @ true + level
    effects = regress(subsets, theta, f, np.eye(128)).effects(selected=true != 0)
    assert effects == pytest.approx(true, abs=0.1)


def test_draws_fall_in_each_box_as_often_as_the_gaussian_says():
    rng = np.random.default_rng(0)
    between, within = (root @ root.T for root in rng.normal(0, 0.4, (2, 3, 3)))
    weights = Weights(
        terms_up_to(2, 2), 0.1, np.array([0.3, -0.6, 0]), between, within, np.eye(3), np.ones(3)
    )
    draws = draw_weights(weights, 10_000, 10, epsilon=0.5, seed=0)
    assert draws.counts.sum() == 100_000
    negligible = np.unpackbits(draws.masks, axis=1, count=3).astype(bool)
    for left_out in every_subset(3):
        share = draws.counts[negligible[:, left_out].all(axis=1)].sum() / 100_000
        expected = box_probability(weights.mean, weights.covariance, left_out, 0.5)
        assert share == pytest.approx(expected, abs=0.012)


def test_shared_draws_fall_in_each_box_as_often_over_many_seeds():
    rng = np.random.default_rng(0)
    between, within = (root @ root.T for root in rng.normal(0, 0.4, (2, 3, 3)))
    weights = Weights(
        terms_up_to(2, 2), 0.1, np.array([0.3, -0.6, 0]), between, within, np.eye(3), np.ones(3)
    )
    runs = [draw_weights(weights, 20, 50, 0.5, seed, shared=True) for seed in range(500)]
    negligible = np.unpackbits(np.vstack([run.masks for run in runs]), axis=1, count=3).astype(bool)
    counts = np.concatenate([run.counts for run in runs])
    for left_out in every_subset(3):
        share = counts[negligible[:, left_out].all(axis=1)].sum() / 500_000
        expected = box_probability(weights.mean, weights.covariance, left_out, 0.5)
        assert share == pytest.approx(expected, abs=0.012)


def test_shared_draws_use_the_same_deviations_for_every_utility():
    eye = np.eye(8)
    weights = Weights(eye.astype(bool), 0.1, np.zeros(8), 0 * eye, eye, eye, np.ones(8))
    shared, fresh = (draw_weights(weights, 7, 30, 0.7, 0, each).counts for each in (True, False))
    assert (shared % 7 == 0).all()
    assert (fresh % 7 != 0).any()


def test_masks_keep_their_terms_past_one_machine_word():
    zero = np.arange(70) % 3 == 0
    weights = Weights(np.eye(70, dtype=bool), 0.1, 1.0 * ~zero, *np.zeros((3, 70, 70)), np.ones(70))
    [mask] = np.unpackbits(draw_weights(weights, 2, 3, 0.1, seed=0).masks, axis=1, count=70)
    assert (mask == zero).all()


def test_the_tally_agrees_with_numpy():
    words = np.random.default_rng(0).integers(4, size=(500, 3)).astype(np.uint64)
    tally = _tally(words)
    found = dict(zip(map(tuple, tally.masks.view(np.uint64)), tally.counts, strict=True))
    distinct, counts = np.unique(words, axis=0, return_counts=True)
    assert found == dict(zip(map(tuple, distinct), counts, strict=True))
