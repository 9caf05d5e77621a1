import highspy
import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.ror.feasibility import find_utility
from robustpref.subsets.ror.records import Fate
from robustpref.subsets.ror.repair import keep_greedily, repair
from robustpref.subsets.theta.degree import break_cycles
from robustpref.subsets.utility.terms import differences, terms_up_to

from oracles import programs
from oracles.programs import set_pairs
from support import generated, noisy_preferences, stated


def check_against_the_literal_repair(preferences, theta, order):
    pairs = set_pairs(preferences)
    expected = programs.greedy_repair([pairs[i] for i in order], programs.as_sets(theta))
    assert keep_greedily(differences(preferences, theta)[order]).tolist() == expected
    return expected


def test_agrees_with_the_literal_repair_on_noise():
    rng = np.random.default_rng(0)
    for _ in range(40):
        preferences, pool = noisy_preferences(rng), terms_up_to(4, 4)
        theta = pool[rng.random(len(pool)) < rng.random()]
        order = rng.permutation(len(preferences.pairs))
        check_against_the_literal_repair(preferences, theta, order)


@pytest.mark.parametrize("protocol", ["pairs", "tiers"])
def test_agrees_with_the_literal_repair_on_generated_data(protocol):
    preferences = generated(protocol=protocol, n_items=8, n_preferences=150).preferences
    order = np.random.default_rng(0).permutation(len(preferences.pairs))
    assert not all(check_against_the_literal_repair(preferences, terms_up_to(8, 1), order))


def test_each_dropped_preference_has_its_reason():
    preferences = stated("a>b", "c>c", "b>a", "bc>ac")
    order = break_cycles(preferences, preferences.strict.stated_pair)
    fates = repair(preferences, terms_up_to(3, 1), order).fates[preferences.strict.stated_pair]
    assert fates.tolist() == [Fate.KEPT, Fate.SAME_ALTERNATIVE, Fate.CYCLE, Fate.OUTSIDE_THETA]


@pytest.mark.parametrize(("slack", "message"), [(0, "break its own"), (1, "proof fails")])
def test_the_solvers_answer_is_checked_either_way(monkeypatch, slack, message):
    wrong = highspy.HighsSolution()
    wrong.col_value, wrong.row_dual = [0, 0, slack], [0.5, 0.5]
    monkeypatch.setattr(highspy.Highs, "getSolution", lambda _: wrong)
    with pytest.raises(rp.SolverError, match=message):
        find_utility(np.eye(2))
