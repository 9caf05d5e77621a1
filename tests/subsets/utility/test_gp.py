import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.utility.gp import Likelihood, Posterior, fit_gp
from robustpref.subsets.utility.linear import past_threshold

from oracles import gaussian
from support import every_subset, generated, noisy_preferences, rows, stated


@pytest.fixture
def preferences():
    return noisy_preferences(np.random.default_rng(0), size=14)


@pytest.mark.parametrize("noise", [0.01, 0.1, 1])
def test_derivatives_agree_with_finite_differences(preferences, noise):
    """At the smallest noise, Φ itself underflows."""
    f = np.random.default_rng(1).normal(size=len(preferences.alternatives))
    likelihood = Likelihood(preferences, noise)
    gradient, hessian = likelihood.derivatives(f)
    assert gradient == pytest.approx(gaussian.jacobian(likelihood.cost, f), rel=1e-5, abs=1e-5)
    slopes = gaussian.jacobian(lambda f: likelihood.derivatives(f)[0], f)
    assert hessian.toarray() == pytest.approx(slopes, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(("noise", "kernel"), [(0.1, 1), (0.3, 0.3), (1, 2)])
def test_agrees_with_the_explicit_formulas(preferences, noise, kernel):
    alternatives, pairs = (
        preferences.alternatives,
        preferences.pairs[preferences.strict.stated_pair],
    )
    mode, covariance, log_evidence = gaussian.laplace(alternatives, pairs, noise, kernel)
    gp = fit_gp(preferences, [noise], [kernel])
    posterior = Posterior(preferences, gp)
    assert posterior.mean == pytest.approx(mode, abs=1e-5)
    assert posterior.covariance() == pytest.approx(covariance, abs=1e-4)
    assert gp.log_evidence == pytest.approx(log_evidence, abs=1e-3)
    a, b = every_subset(4), np.roll(every_subset(4), 5, axis=0)
    expected = [
        gaussian.predictive(alternatives, mode, covariance, x, y, noise, kernel)
        for x, y in zip(a, b, strict=True)
    ]
    assert posterior.probability(a, b) == pytest.approx(expected, abs=1e-4)


def test_a_repeated_preference_counts_each_time():
    preferences = stated("a>b", "a>b", "a>b", "b>a")
    pairs = preferences.pairs[preferences.strict.stated_pair]
    mode, _, _ = gaussian.laplace(preferences.alternatives, pairs, 0.3, 1)
    assert abs(mode[0]) > 0.1
    assert Posterior(preferences, fit_gp(preferences, [0.3], [1])).mean == pytest.approx(mode, 1e-5)


def test_the_grid_search_finds_what_separate_fits_do():
    preferences, grid = generated().preferences, [0.01, 0.03, 0.1, 0.3, 1]
    fits = [fit_gp(preferences, [noise], [kernel]) for noise in grid for kernel in grid]
    expected, found = max(fits, key=lambda fit: fit.log_evidence), fit_gp(preferences, grid, grid)
    assert (found.noise, found.kernel) == (expected.noise, expected.kernel)
    assert found.log_evidence == pytest.approx(expected.log_evidence, abs=1e-3)


def test_the_repair_order_follows_the_predictive_probability(preferences):
    posterior = Posterior(preferences, fit_gp(preferences, [0.3], [1]))
    better, worse = preferences.alternatives[preferences.pairs[posterior.likeliest_first()].T]
    assert (np.diff(posterior.probability(better, worse)) <= 1e-9).all()


@pytest.mark.parametrize("kernel", [1e-9, 1e9])
@pytest.mark.parametrize("noise", [1e-4, 0.1, 1e4])
def test_extreme_parameters_give_finite_results(noise, kernel):
    trial = generated()
    gp = fit_gp(trial.preferences, [noise], [kernel])
    probability = Posterior(trial.preferences, gp).probability(trial.questions.a, trial.questions.b)
    assert np.isfinite([gp.log_evidence, *probability]).all()


def test_the_threshold_decides_when_to_answer():
    preferences = stated("a>b")
    posterior = Posterior(preferences, fit_gp(preferences, [0.3], [1]))
    a, b = rows("a", "b", "a"), rows("b", "a", "a")
    chance = posterior.probability(a, b)[0]
    assert past_threshold(posterior.probability(a, b), 0.5).tolist() == [1, -1, 0]
    assert past_threshold(posterior.probability(a, b), chance - 0.01).tolist() == [1, -1, 0]
    assert past_threshold(posterior.probability(a, b), chance + 0.01).tolist() == [0, 0, 0]


def test_too_many_alternatives_are_refused_at_once():
    subsets = every_subset(12)
    with pytest.raises(rp.InputError, match="4,096 distinct alternatives"):
        rp.fit(rp.Preferences.from_pairs(subsets[::2], subsets[1::2]), "gp")
