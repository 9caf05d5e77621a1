import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.bayes import sampler
from robustpref.subsets.bayes.inference import split_r_hat
from robustpref.subsets.bayes.likelihood import log_likelihood
from robustpref.subsets.bayes.observations import implied_tiers, observe
from robustpref.subsets.bayes.proposals import list_proposals
from robustpref.subsets.bayes.start import start_chain
from robustpref.subsets.bayes.weight_moves import curvature
from robustpref.subsets.experiments.synthetic import as_rows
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


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.slow
def test_the_chain_agrees_with_importance_sampling(kind):
    rng = np.random.default_rng(0)
    terms, held, utility, weights = weighted_draws(SMALL[kind], 600_000, rng)
    proposals = list_proposals(3, 3)
    if kind == "ties":  # A shortlist must change how fast the chain moves, and not where it goes.
        keys = proposals.item_keys
        proposals = proposals._replace(shortlist=rows("bc"), shortlist_keys=keys[1:2] ^ keys[2:])
    draws = [d for d in sampler.sample(observe(SMALL[kind]), proposals, 18_000, rng) if d]
    for term, inside in zip(terms, held, strict=True):
        row = np.isin(range(3), list(term))
        found = np.mean([(d.terms == row).all(axis=1).any() for d in draws])
        assert found == pytest.approx(inside @ weights, abs=0.04), term
    sampled = np.array([features(as_rows(np.arange(8), 3), d.terms) @ d.weights for d in draws]).T
    for a in range(8):
        expected = (utility[a] > utility) @ weights
        np.testing.assert_allclose((sampled[a] > sampled).mean(axis=1), expected, atol=0.04)


@pytest.mark.parametrize("kind", SMALL)
def test_the_slopes_are_the_likelihoods_derivatives(kind):
    data, rng = observe(SMALL[kind]), np.random.default_rng(0)
    chain = start_chain(data, list_proposals(3, 3), rng)
    chain.settings[1] = -1  # Many lapses.
    at, slopes = rng.normal(size=len(chain.slopes)), chain.slopes.copy()

    def value(utilities):
        return log_likelihood(data, chain.settings, chain.cuts, utilities, slopes)

    numeric = [(value(at + step) - value(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]
    value(at)
    np.testing.assert_allclose(slopes, numeric, atol=1e-6)


def test_running_updates_match_a_fresh_computation():
    data, rng = observe(generated(n_items=6).preferences), np.random.default_rng(0)
    proposals = list_proposals(6, 6)
    chain = start_chain(data, proposals, rng)
    for _ in range(30):
        sampler.sweep(data, chain, proposals, 0.1, rng)
    k = chain.n_terms[0]
    held = features(data.held.T.astype(bool), chain.terms[:k])
    gaps = held[data.members[::2]] - held[data.members[1::2]]
    assert k > 7
    np.testing.assert_allclose(chain.utilities, held @ chain.weights[:k], atol=1e-9)
    np.testing.assert_allclose(chain.gram[:k, :k], gaps.T @ gaps / 2, atol=1e-9)
    prior = np.linalg.inv(chain.covariance[:k, :k]) - curvature(data, chain) * chain.gram[:k, :k]
    np.testing.assert_allclose(prior, np.diag(np.diag(prior)), atol=1e-6)


def test_pairs_that_spell_out_a_tier_list_are_read_as_one():
    tiers = np.arange(12) // 3
    better, worse, _ = rp.Preferences.from_scores(every_subset(4)[:12], tiers).to_pairs()
    listed, short = (rp.Preferences.from_pairs(better[k:], worse[k:]) for k in (0, 1))
    assert implied_tiers(listed.block, listed).tolist() == tiers.tolist()
    assert implied_tiers(short.block, short) is None
    assert len(observe(listed).counts) == 12


def test_r_hat_sees_a_stray_chain_and_a_drift():
    draws = np.random.default_rng(0).normal(size=(4, 200, 5))
    assert split_r_hat(draws) < 1.02
    assert split_r_hat(draws + np.reshape([0, 0, 0, 2], (4, 1, 1))) > 1.2
    assert split_r_hat(draws + np.linspace(0, 3, 200)[:, None]) > 1.2
