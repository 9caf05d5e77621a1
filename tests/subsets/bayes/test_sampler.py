from dataclasses import replace

import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.bayes.chain import algebra
from robustpref.subsets.bayes.chain.likelihood import log_likelihood
from robustpref.subsets.bayes.chain.sampler import Sampler
from robustpref.subsets.bayes.chain.weight_moves import curvature
from robustpref.subsets.bayes.observations import implied_tiers, observe
from robustpref.subsets.bayes.pooling import pool
from robustpref.subsets.bayes.running import Chains
from robustpref.subsets.experiments.judges import as_rows
from robustpref.subsets.utility.terms import features

from oracles.bayes import weighted_draws
from support import every_subset, generated, rows, stated

SMALL = {
    "wins": stated("a>", "b>", "a>ab", "b>ab", "a>ab", "abc>c", "c>b", "b>c"),
    "ties": rp.Preferences.from_pairs(rows("a", "b", "c"), rows("ab", "", "bc"), tied=[0, 0, 1]),
    "choices": rp.Preferences.from_choices(
        rows("a", "ab", "", "b", "ab", "c", "abc", "bc"), [*"xxxyyzzz"], [1, 0, 0, 1, 0, 0, 1, 0]
    ),
    "best and worst": rp.Preferences.from_choices(
        rows("a", "ab", "", "c", "b", "ab", "c", "abc", "bc"),
        [*"xxxxyyzzz"],
        [1, 0, 0, 0, 1, 0, 0, 1, 0],
        worst=[0, 1, 0, 0, 0, 1, 1, 0, 0],
    ),
    "tiers": rp.Preferences.from_scores(rows("", "a", "ab", "b"), [1, 3, 0, 2]),
}


def new_sampler(preferences, seed=0):
    n_items = len(preferences.items)
    rng = np.random.default_rng(seed)
    return Sampler(observe(preferences), np.ones(n_items, bool), n_items, rng)


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.slow
def test_the_chain_agrees_with_importance_sampling(kind):
    prior, weights = weighted_draws(SMALL[kind], 600_000, np.random.default_rng(0))
    sampler, draws = new_sampler(SMALL[kind]), []
    list(sampler.warm_up(200))
    if kind == "ties":  # A shortlist must change how fast the chain moves, and not where it goes.
        sampler.favour(np.array([[0, 1, -1]], np.int8))
    for _ in range(5_000):
        sampler.sweep(5)
        draws.append(sampler.draw())
    for items, inside in prior.clear.items():
        row = np.isin(range(3), items)
        found = np.mean([((d.terms[~d.faint] != 0) == row).all(axis=1).any() for d in draws])
        assert found == pytest.approx(inside @ weights, abs=0.04), items
    count = np.mean([len(draw.terms) - 4 for draw in draws])
    assert count == pytest.approx(prior.count @ weights, rel=0.1)
    sampled = np.array([features(as_rows(np.arange(8), 3), d.terms) @ d.weights for d in draws]).T
    for a in range(8):
        expected = (prior.utility[a] > prior.utility) @ weights
        np.testing.assert_allclose((sampled[a] > sampled).mean(axis=1), expected, atol=0.04)


@pytest.mark.parametrize("kind", SMALL)
def test_the_slopes_are_the_likelihoods_derivatives(kind):
    sampler, rng = new_sampler(SMALL[kind]), np.random.default_rng(0)
    data, chain = sampler.data, sampler.chain
    chain.settings[1] = -1  # Many lapses.
    at, slopes = rng.normal(size=len(chain.slopes)), chain.slopes.copy()

    def value(utilities):
        return log_likelihood(data, chain.settings, chain.cuts, utilities, slopes)

    numeric = [(value(at + step) - value(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]
    value(at)
    np.testing.assert_allclose(slopes, numeric, atol=1e-6)


def test_running_updates_match_a_fresh_computation():
    sampler = new_sampler(generated(n_items=6).preferences)
    sampler.sweep(30, tuning=0.1)
    data, chain, k = sampler.data, sampler.chain, sampler.chain.n_terms[0]
    held = features(data.held.T.astype(bool), chain.terms[:k])
    gaps = held[data.members[::2]] - held[data.members[1::2]]
    assert k > 7
    np.testing.assert_allclose(chain.utilities, held @ chain.weights[:k], atol=1e-9)
    np.testing.assert_allclose(chain.gram[:k, :k], gaps.T @ gaps / 2, atol=1e-9)
    precision = curvature(data, chain, chain.settings) * chain.gram[:k, :k]
    precision += np.diag(chain.shrinkage[:k])
    np.testing.assert_allclose(chain.covariance[:k, :k] @ precision, np.eye(k), atol=1e-6)


def test_the_samplers_algebra_matches_numpys():
    powers = np.linspace(-60, 60, 481)
    np.testing.assert_allclose([algebra.quick_exp(x) for x in powers], np.exp(powers), rtol=1e-9)
    root = np.random.default_rng(0).normal(size=(7, 9))
    matrix, inverse, vector = root @ root.T, np.empty((7, 7)), root[:, 0].copy()
    algebra.factorise(factor := matrix.copy())
    algebra.invert(factor, inverse)
    algebra.solve_lower(factor, vector)
    algebra.solve_upper(factor, vector)
    np.testing.assert_allclose(inverse, np.linalg.inv(matrix))
    np.testing.assert_allclose(vector, np.linalg.solve(matrix, root[:, 0]))


def test_pooling_keeps_every_draws_utility_and_writes_pairs_by_presence():
    draws = Chains([new_sampler(generated().preferences)], [60], None, Sampler.draw).run_to(60)
    pooled, subsets = pool(draws), every_subset(5)
    own = [features(subsets, draw.terms) @ draw.weights for draw in draws]
    np.testing.assert_allclose(pooled.utilities(subsets), own, atol=1e-9)

    def barring_pairs(terms):
        return (((terms != 0).sum(axis=1) == 2) & (terms < 0).any(axis=1)).sum()

    assert barring_pairs(pooled.terms) == 0 < sum(barring_pairs(draw.terms) for draw in draws)


def test_pairs_that_spell_out_a_tier_list_are_read_as_one():
    tiers = np.arange(12) // 3
    better, worse, _ = rp.Preferences.from_scores(every_subset(4)[:12], tiers).to_pairs()
    listed, short = (rp.Preferences.from_pairs(better[k:], worse[k:]) for k in (0, 1))
    assert implied_tiers(listed.block, listed).tolist() == tiers.tolist()
    assert implied_tiers(short.block, short) is None
    assert implied_tiers(listed.block, replace(listed, people=("a", "b"))) is None
    assert len(observe(listed).counts) == 12
