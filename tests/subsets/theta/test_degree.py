import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.theta.degree import break_cycles, find_candidates
from robustpref.subsets.utility.gp import fit_gp

from oracles import programs
from oracles.programs import set_pairs
from support import every_subset, noisy_preferences, stated


def test_agrees_with_the_papers_program():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(60):
        subsets = rng.permutation(every_subset(4))[: rng.integers(4, 17)]
        preferences = rp.Preferences.from_scores(subsets, np.arange(len(subsets)) // 2)
        expected = programs.degree(set_pairs(preferences), 4)
        assert rp.degree(preferences) == expected
        seen.add(expected)
    assert seen >= {1, 2, 3}


def test_preferences_are_strict():
    assert rp.degree(stated("a>b", "bc>ac")) == 2


def test_weights_that_span_many_orders_of_magnitude_are_found():
    """Each item beats all the later ones together, so the weights must double at each step."""
    n_items = 28
    later = np.triu(np.ones((n_items, n_items)), k=1)
    assert rp.degree(rp.Preferences.from_pairs(np.eye(n_items), later)) == 1


def test_contradictions_have_no_degree():
    with pytest.raises(rp.InputError, match="cycle"):
        rp.degree(stated("a>b", "b>a"))


def test_breaking_cycles_is_the_greedy_repair_with_every_term():
    rng = np.random.default_rng(1)
    for _ in range(10):
        preferences = noisy_preferences(rng, n_items=3, size=25)
        order = rng.permutation(len(preferences.pairs))
        pairs = set_pairs(preferences)
        kept = programs.greedy_repair([pairs[i] for i in order], programs.all_terms(3, 3))
        assert not all(kept)
        assert break_cycles(preferences, order).tolist() == order[kept].tolist()


@pytest.mark.parametrize(
    ("max_terms", "degree", "capped"), [(1, 1, True), (14, 3, True), (15, 4, False)]
)
def test_the_cap_on_terms_is_reported(max_terms, degree, capped):
    subsets = every_subset(4)
    parity = rp.Preferences.from_scores(subsets, subsets.sum(axis=1) % 2)
    found = find_candidates(parity, fit_gp(parity, [1], [1]), max_terms)
    assert (found.degree, found.capped) == (degree, capped)
