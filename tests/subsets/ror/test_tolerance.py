"""The budget of mistakes, the optimal repair and the simplest θ, each against brute force."""

from itertools import combinations

import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.ror import cone
from robustpref.subsets.ror.dominance import Dominance
from robustpref.subsets.ror.repair import repair
from robustpref.subsets.theta.degree import break_cycles
from robustpref.subsets.theta.simplest import find_simplest
from robustpref.subsets.utility.terms import differences, features, terms_up_to

from oracles.programs import deletions, satisfiable
from support import generated, noisy_preferences, rows, stated


def repaired(preferences, theta, *how):
    order = break_cycles(preferences, np.arange(len(preferences.pairs)))
    return repair(preferences, theta, order, *how)


@pytest.mark.parametrize(("seed", "budget"), [(0, 1), (1, 1), (2, 2), (3, 2)])
def test_a_verdict_survives_every_way_to_spend_the_budget(seed, budget):
    rng, theta = np.random.default_rng(seed), terms_up_to(3, 1)
    a, b = rng.random((2, 13, 3)) < 0.5
    ahead = ((a * 1 - b) @ [1, 2.2, -3.5] > 0)[:, None]
    preferences = rp.Preferences.from_pairs(np.where(ahead, a, b), np.where(ahead, b, a))
    kept = repaired(preferences, theta).kept
    known, counts = differences(preferences, theta)[kept], preferences.counts[kept]
    a, b = rows("a", "b", "b", "ab", "a", "ab"), rows("", "a", "c", "c", "bc", "ac")
    expected = [
        not any(satisfiable(np.vstack([known[rest], -gap])) for rest in deletions(counts, budget))
        for gap in features(a, theta) - features(b, theta)
    ]
    assert any(expected)
    assert (Dominance(preferences, theta, kept, budget).compare(a, b) == 1).tolist() == expected


def test_a_larger_budget_only_withdraws_verdicts():
    trial = generated(n_preferences=150)
    a, b = trial.questions.a, trial.questions.b
    models = [rp.fit(trial.preferences, "ror_degree", mistakes=k) for k in range(3)]
    none, one, two = (model.compare(a, b) for model in models)
    for bolder, safer in ((none, one), (one, two)):
        assert (safer[safer != 0] == bolder[safer != 0]).all()
        assert 0 < np.count_nonzero(safer) < np.count_nonzero(bolder)


def test_a_repeated_preference_takes_as_many_mistakes():
    preferences = stated("a>b", "a>b")
    orders = [rp.RobustOrder(preferences, [*"abc"], mistakes=k) for k in range(3)]
    assert [order.compare(rows("ac"), rows("bc")).item() for order in orders] == [1, 1, 0]


def test_a_search_that_does_not_end_is_an_error(monkeypatch):
    monkeypatch.setattr(cone, "_MOST_BRANCHES", 1)
    with pytest.raises(rp.SolverError):
        rp.RobustOrder(stated("a>b"), [*"abc"], mistakes=1).compare(rows("a"), rows("b"))


def test_the_optimal_repair_drops_the_least_and_sometimes_less_than_the_greedy():
    theta, gains = terms_up_to(3, 1), 0
    for seed in range(5):
        preferences = noisy_preferences(np.random.default_rng(seed), 3, 9)
        known, counts = differences(preferences, theta), preferences.counts
        best, greedy = repaired(preferences, theta, "optimal", 60), repaired(preferences, theta)
        dropped = counts @ ~best.kept
        assert satisfiable(known[best.kept])
        assert best.least_dropped == -1
        assert not any(satisfiable(known[rest]) for rest in deletions(counts, dropped - 1))
        gains += counts @ ~greedy.kept - dropped
    assert gains > 0


def test_a_repair_that_runs_out_of_time_says_so():
    preferences = noisy_preferences(np.random.default_rng(0), 5, 100)
    model = rp.fit(preferences, "ror_degree", repair="optimal", repair_seconds=1e-9, max_terms=5)
    assert "repair_seconds ran out" in str(model)
    assert len(model.left_out()) == len(rp.fit(preferences, "ror_degree", max_terms=5).left_out())


@pytest.mark.parametrize("seed", range(6))
def test_every_simplest_theta_is_found(seed):
    preferences = noisy_preferences(np.random.default_rng(seed), 3, 4 + seed)
    fitted = repaired(preferences, theta := terms_up_to(3, 3))
    known = differences(preferences, theta)[fitted.kept]
    subsets = (s for size in range(8) for s in combinations(range(7), size))
    costs = {s: (len(s), theta[list(s)].sum()) for s in subsets if satisfiable(known[:, list(s)])}
    found = find_simplest(preferences, fitted, 300)
    assert found.complete
    assert {tuple(np.flatnonzero(choice)) for choice in found.choices} == {
        s for s, cost in costs.items() if cost == min(costs.values())
    }


def test_the_simplest_answer_only_where_they_agree():
    model = rp.fit(stated("a>b"), "ror_simplest")  # Either a is good, or b is bad.
    assert model.terms()["probability"].tolist() == [0.5, 0.5]
    assert model.compare(rows("ac", "a", ""), rows("b", "", "b")).tolist() == [1, 0, 0]
    assert "cut the search short" not in str(model)
    assert "cut the search short" in str(
        rp.fit(generated().preferences, "ror_simplest", simplest_proofs=1)
    )
