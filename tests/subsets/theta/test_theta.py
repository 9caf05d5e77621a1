import numpy as np
import pytest
from scipy import stats

from robustpref.subsets.theta.analytic import BoxLikelihood, analytic_theta, at_fixed_scale
from robustpref.subsets.theta.chain import metropolis
from robustpref.subsets.theta.draws import draw_weights
from robustpref.subsets.theta.sampled import sampled_theta
from robustpref.subsets.utility.terms import terms_up_to
from robustpref.subsets.utility.weights import Weights

from oracles.gaussian import box_probability, theta_posterior


def random_weights(seed, n_items=3, scale=0.2):
    rng, theta = np.random.default_rng(seed), terms_up_to(n_items, 2)
    between, within = (root @ root.T for root in rng.normal(0, scale, (2, len(theta), len(theta))))
    mean = rng.normal(0, 3 * scale, len(theta))
    return Weights(theta, 0.1, mean, between, within, np.eye(len(theta)), scale_axis=mean)


def log_likelihood(likelihood, left_out):
    total = 0
    for term in left_out:
        total += likelihood.gain(term)
        likelihood.flip(term)
    return total


@pytest.mark.parametrize(("epsilon", "tolerance"), [(1e-3, 1e-4), (0.1, 5e-3)])
@pytest.mark.parametrize("left_out", [[2], [4, 0], [5, 1, 3], [0, 1, 2, 3]])
def test_the_box_probability_agrees_with_scipy(epsilon, tolerance, left_out):
    weights = random_weights(0)
    found = log_likelihood(BoxLikelihood(weights.mean, weights.covariance, epsilon), left_out)
    mask = np.isin(np.arange(6), left_out)
    expected = box_probability(weights.mean, weights.covariance, mask, epsilon)
    assert np.exp(found) == pytest.approx(expected, rel=tolerance, abs=0)


def test_rank_one_updates_do_not_drift_on_a_singular_covariance():
    rng = np.random.default_rng(0)
    root = rng.normal(0, 0.3, (30, 12))
    mean, covariance = root @ rng.normal(size=12), root @ root.T
    likelihood = BoxLikelihood(mean, covariance, 1e-3)
    found = log_likelihood(likelihood, rng.integers(30, size=5_250))
    out = ~likelihood.included
    blurred = covariance[np.ix_(out, out)] + 1e-6 / 3 * np.eye(out.sum())
    expected = out.sum() * np.log(2e-3) + stats.multivariate_normal(cov=blurred).logpdf(mean[out])
    assert found == pytest.approx(expected, abs=1e-3)


def check_against_enumeration(selection, weights, likelihood):
    states, probability = theta_posterior(weights.theta, 0.5, likelihood)
    inclusion = probability @ states
    assert np.sum((inclusion > 0.1) & (inclusion < 0.9)) >= 2  # Or the chain has nothing to mix.
    assert selection.inclusion == pytest.approx(inclusion, abs=0.025)
    [at_best] = probability[(states == selection.selected).all(axis=1)]
    assert at_best == pytest.approx(probability.max())  # Counts can tie.
    assert (selection.theta == weights.theta[selection.selected]).all()
    flips = np.arange(len(states))[:, None] ^ (1 << np.arange(len(weights.theta)))
    acceptance = np.minimum(probability[:, None], probability[flips]).mean(axis=1).sum()
    assert selection.acceptance_rate == pytest.approx(acceptance, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_the_analytic_chain_agrees_with_enumeration(seed):
    weights = random_weights(seed)
    selection = analytic_theta(weights, 0.05, 0.5, 1_000, 60_000, fixed_scale=False, seed=0)
    check_against_enumeration(
        selection, weights, lambda out: box_probability(weights.mean, weights.covariance, out, 0.05)
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_sampled_chain_agrees_with_enumeration(seed):
    weights = random_weights(seed)
    draws = draw_weights(weights, 100, 100, 0.05, seed=0)
    negligible = np.unpackbits(draws.masks, axis=1, count=6).astype(bool)
    selection = sampled_theta(weights, draws, 0.5, burn_in=1_000, steps=60_000, seed=0)
    check_against_enumeration(
        selection, weights, lambda out: draws.counts[negligible[:, out].all(axis=1)].sum()
    )


def test_fixing_the_scale_is_conditioning_on_it():
    weights = random_weights(0)
    draws = np.random.default_rng(0).multivariate_normal(weights.mean, weights.covariance, 400_000)
    near = np.abs((draws - weights.mean) @ weights.scale_axis) < 0.05
    assert np.cov(draws[near].T) == pytest.approx(at_fixed_scale(weights), abs=0.02)


def test_a_fixed_scale_keeps_theta_from_collapsing():
    """Three weights that are clearly alike, but whose common size is uncertain."""
    ones = np.ones(3)
    weights = Weights(
        terms_up_to(3, 1), 0.1, ones, np.full((3, 3), 0.1), 1e-4 * np.eye(3), np.eye(3), ones
    )
    sizes = [
        len(analytic_theta(weights, 0.03, 0.01, 0, 50_000, fixed, 0).theta) for fixed in (0, 1)
    ]
    assert sizes == [0, 3]


def test_the_climb_finishes_what_a_short_chain_began():
    theta, real = terms_up_to(4, 2), np.arange(10) % 3 == 0
    weights = Weights(
        theta, 0.1, 2.0 * real, np.zeros((10, 10)), 1e-4 * np.eye(10), np.eye(10), 1.0 * real
    )
    selection = analytic_theta(weights, 0.01, 0.5, burn_in=0, steps=1, fixed_scale=True, seed=0)
    assert (selection.selected == real).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_compiled_chain_and_its_trace_agree_with_a_step_by_step_one(seed):
    weights, prior, burn_in, steps = random_weights(seed), np.full(6, -2.0), 900, 2_100
    fast, slow = (BoxLikelihood(weights.mean, weights.covariance, 0.1) for _ in range(2))
    chain = metropolis(fast, prior, burn_in, steps, np.random.default_rng(seed), BoxLikelihood.walk)
    rng, states, heights = np.random.default_rng(seed), [slow.included.copy()], [0.0]
    proposals = rng.integers(6, size=burn_in + steps)
    for term, limit in zip(proposals, -rng.standard_exponential(len(proposals)), strict=True):
        gain = slow.gain(term) + prior[term] * (-1 if slow.included[term] else 1)
        if gain > limit:
            slow.flip(term)
        states.append(slow.included.copy())
        heights.append(heights[-1] + gain * (gain > limit))
    states, shown = np.array(states), chain.trace.step + burn_in
    assert 0 < chain.acceptance_rate == np.diff(states[burn_in:], axis=0).any(axis=1).mean()
    assert chain.best.tolist() == states[np.argmax(heights)].tolist()
    assert chain.inclusion == pytest.approx(states[burn_in + 1 :].mean(axis=0))
    assert (shown[0], shown[-1]) == (0, burn_in + steps)
    assert chain.trace.n_terms.tolist() == states[shown].sum(axis=1).tolist()
    assert chain.trace.log_posterior == pytest.approx(np.take(heights, shown))


def test_burn_in_is_left_out_of_the_frequencies():
    """Each term is dropped when first proposed, and never comes back."""
    likelihood = BoxLikelihood(np.zeros(3), np.eye(3), 0.1)
    chain = metropolis(likelihood, np.full(3, -100), 100, 10, np.random.default_rng(0))
    assert (chain.inclusion.tolist(), chain.acceptance_rate) == ([0, 0, 0], 0)
