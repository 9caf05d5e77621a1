from itertools import pairwise, permutations

import numpy as np
import pytest

import robustpref as rp
from robustpref import rankings as rk
from robustpref.labels.imprecise.critical import dirichlet_draws
from robustpref.labels.pl import likelihood, optima
from robustpref.labels.pl.distribution import to_strengths

from oracles import rankings as oracle
from support import is_partial_order, random_rankings

EXAMPLE = rk.Rankings.from_orderings([[2, 1, 3]] * 3 + [[1, 3, 2]] * 2)
BETAS = [0, 1e-6, 0.01, 0.25, 0.5, 0.9, 1]


def test_the_test_vectors():
    expected = [[1, 0.858367, 0.299450], [1, 1, 0.695715], [1, 1, 1]]
    np.testing.assert_allclose(rk.critical_betas(EXAMPLE), expected, atol=1e-6)
    assert np.argwhere(rk.likelihood_cut(EXAMPLE, beta=0.5)).tolist() == [[0, 2]]
    unanimous = rk.critical_betas(rk.Rankings.from_orderings([[1, 2, 3]] * 5))
    np.testing.assert_allclose(unanimous[[0, 1, 0], [1, 2, 2]], [1 / 32, 1 / 32, 149e-6], atol=5e-7)


@pytest.mark.parametrize("seed", range(16))
def test_critical_betas_agree_with_an_optimiser_per_pair(seed):
    data = random_rankings(seed, most_labels=4)
    found, peak = rk.critical_betas(data), oracle.supremum(data)
    for k, m in permutations(range(len(found)), 2):
        assert np.log(found[k, m]) == pytest.approx(oracle.supremum(data, (m, k)) - peak, abs=1e-4)


@pytest.mark.parametrize("seed", range(40))
def test_cuts_are_nested_partial_orders_and_sampling_only_decides_more(seed):
    data = random_rankings(seed, most_labels=9)
    exact, sampled = (
        [rk.likelihood_cut(data, beta, method=method) for beta in BETAS]
        for method in ("exact", "sampled")
    )
    assert all(map(is_partial_order, exact + sampled))
    assert all((wide <= narrow).all() for wide, narrow in [*pairwise(exact), *pairwise(sampled)])
    assert all((a <= b).all() for a, b in zip(exact[:-1], sampled, strict=False))
    critical = rk.critical_betas(data)  # Without the shortcut that one β allows.
    for beta, order in zip(BETAS, exact, strict=True):
        np.testing.assert_array_equal(order, critical < beta * (1 - 1e-9))


def test_many_draws_approach_the_exact_cut():
    sampled = rk.critical_betas(EXAMPLE, method="sampled", draws=50_000)
    np.testing.assert_allclose(sampled, rk.critical_betas(EXAMPLE), atol=0.02)


def test_the_draws_have_the_moments_of_their_dirichlet_distributions():
    v = np.array([0.6, 0.39, 0.01])
    draws = to_strengths(dirichlet_draws(np.log(v), 100_000, seed=0))
    for own, concentration in ((draws[1::2], 1), (draws[2::2], 10)):
        np.testing.assert_allclose(own.mean(axis=0), v, atol=0.005)
        np.testing.assert_allclose(own.var(axis=0), v * (1 - v) / (concentration + 1), rtol=0.1)


def test_a_cut_on_the_boundary_is_undecided():
    assert not rk.likelihood_cut(rk.Rankings.from_orderings([[0, 1]]), 0.5).any()
    cycle = rk.Rankings.from_orderings([[0, 1, 2], [1, 2, 0], [2, 0, 1]], [4.8e6] * 3)
    assert not rk.likelihood_cut(cycle, 1).any()


def test_a_chain_stays_exact():
    critical = rk.critical_betas(rk.Rankings.from_orderings([[k, k + 1] for k in range(14)]))
    np.testing.assert_allclose(critical[0], 0.5 ** np.arange(15))


@pytest.mark.parametrize("method", ["exact", "sampled"])
def test_a_label_that_nobody_ranks_is_undecided(method):
    data = rk.Rankings.from_orderings([[0, 1]] * 9 + [[2]], labels=range(4))
    assert np.argwhere(rk.likelihood_cut(data, 1, method=method)).tolist() == [[0, 1]]


def test_the_sampled_cut_holds_the_estimate_and_only_likely_points():
    estimate = rk.fit_plackett_luce(EXAMPLE).strengths
    np.testing.assert_allclose(rk.sampled_cut(EXAMPLE, 1).strengths, [estimate])
    assert rk.contour_likelihood(EXAMPLE, estimate) == pytest.approx(1)
    points = rk.sampled_cut(EXAMPLE, 0.5).strengths
    assert len(points) > 10
    assert rk.contour_likelihood(EXAMPLE, points).min() >= 0.5


@pytest.mark.parametrize("beta", [0.5, 0.01])
@pytest.mark.parametrize("seed", range(15))
@pytest.mark.slow
def test_intervals_are_the_range_of_the_cut_on_a_grid(seed, beta):
    data = random_rankings(seed, most_labels=3)
    axis = np.concatenate([np.linspace(-7, 7, 401), [-40, -20, -12, -9, 9, 12, 20, 40]])
    gaps = np.stack([*np.meshgrid(axis, axis), np.zeros((len(axis),) * 2)], axis=-1).reshape(-1, 3)
    grid = to_strengths(np.vstack([np.roll(gaps, shift, axis=1) for shift in range(3)]))
    inside, box = grid[rk.contour_likelihood(data, grid) >= beta], rk.cut_intervals(data, beta)
    for margin in (inside.min(axis=0) - box.lower, box.upper - inside.max(axis=0)):
        assert -1e-7 < margin.min() <= margin.max() < 0.01
    assert (box.outer_order() <= rk.likelihood_cut(data, beta)).all()


def test_intervals_at_the_ends_of_beta():
    point, everything = rk.cut_intervals(EXAMPLE, 1), rk.cut_intervals(EXAMPLE, 0)
    np.testing.assert_allclose(
        [point.lower, point.upper], [[0.529694, 0.324235, 0.146071]] * 2, 1e-5
    )
    assert len(list(everything.e_admissible())) == 6


@pytest.mark.parametrize("beta", [-0.1, 1.5, np.nan, "0.5", True])
def test_beta_is_checked(beta):
    with pytest.raises(rp.InputError, match="beta is"):
        rk.likelihood_cut(EXAMPLE, beta)


def test_many_labels_agree_with_a_refit_in_which_two_are_one():
    rng = np.random.default_rng(0)
    drawn = rk.sample_orderings(np.exp(rng.normal(size=24)), 30, rng).tolist()
    data = rk.Rankings.from_orderings([[*ordering, 24] for ordering in drawn])
    critical, rows = rk.critical_betas(data), np.arange(30)
    peak = optima.supremum(data.packed, 25)[2].sum()
    for k, m in np.argwhere(critical[:24, :24] < 1):
        merged = likelihood.select(data.packed, rows, data.weights, np.r_[:m, k, m + 1 : 25])
        refit = optima.supremum(merged, 25)[2].sum()
        assert np.log(critical[k, m]) == pytest.approx(refit - peak, abs=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_weights_of_very_different_sizes(seed):
    ranks = random_rankings(seed, most_labels=15).ranks
    weights = 10 ** np.random.default_rng(seed).uniform(-3, 9, len(ranks))
    assert is_partial_order(rk.likelihood_cut(rk.Rankings.from_ranks(ranks, weights), 0.5))
