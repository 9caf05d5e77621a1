import highspy
import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.experiments.metrics import confusion
from robustpref.subsets.ror import dominance
from robustpref.subsets.utility.terms import features, terms_up_to

from oracles import programs
from oracles.programs import set_pairs
from support import every_subset, generated, rows, stated


def random_case(rng):
    """Small integer weights give ties, and θ may repeat a term or hold one that never occurs."""
    while True:
        n_items = rng.integers(2, 6)
        pool = terms_up_to(n_items, n_items)
        theta = pool[rng.integers(len(pool), size=rng.integers(1, 12))]
        a, b = rng.random((2, rng.integers(1, 40), n_items)) < rng.uniform(0.2, 0.9, n_items)
        if rng.random() < 0.3:
            a[:, 0], b[:, 0] = a[:, 1], b[:, 1]
        lead = (features(a, theta) - features(b, theta)) @ rng.integers(-3, 4, len(theta))
        if lead.any():
            better, worse = np.where(lead[:, None] > 0, [a, b], [b, a])[:, lead != 0]
            return rp.Preferences.from_pairs(better, worse), programs.as_sets(theta)


def checked_verdicts(preferences, theta, a, b):
    pairs = set_pairs(preferences)
    questions = zip(programs.as_sets(a), programs.as_sets(b), strict=True)
    expected = [programs.verdict(pairs, theta, *question) for question in questions]
    assert rp.RobustOrder(preferences, theta).compare(a, b).tolist() == expected
    return expected


def check_random_cases(seed, n_cases):
    rng, seen = np.random.default_rng(seed), set()
    for _ in range(n_cases):
        preferences, theta = random_case(rng)
        a, b = rng.random((2, 10, len(preferences.items))) < 0.6
        seen.update(checked_verdicts(preferences, theta, a, b))
    assert seen == {-1, 0, 1}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_the_linear_program_on_a_thousand_questions(seed):
    check_random_cases(seed, n_cases=100)


@pytest.mark.parametrize("protocol", ["pairs", "tiers"])
@pytest.mark.slow
def test_agrees_with_the_linear_program_at_the_papers_size(protocol):
    trial = generated(protocol=protocol, n_items=8, n_preferences=400, test_pairs=30)
    theta = programs.as_sets(trial.true_theta)
    assert any(checked_verdicts(trial.preferences, theta, trial.questions.a, trial.questions.b))


@pytest.mark.parametrize("fault", ["claims a perfect fit", "gives up", "returns NaN"])
def test_a_faulty_nnls_changes_no_verdict(monkeypatch, fault):
    def nnls(matrix, _):
        if fault == "gives up":
            raise RuntimeError("Maximum number of iterations reached.")
        return np.full(matrix.shape[1], np.nan if fault == "returns NaN" else 0.3), 0.0

    monkeypatch.setattr("scipy.optimize.nnls", nnls)
    check_random_cases(seed=9, n_cases=15)


def test_a_solver_that_stops_is_an_error_and_no_abstention(monkeypatch):
    order = rp.RobustOrder(stated("a>b", "b>c"), ["a", "b", "c"])
    monkeypatch.setattr("scipy.optimize.nnls", lambda matrix, _: (np.zeros(matrix.shape[1]), 0.0))
    limit = highspy.HighsModelStatus.kIterationLimit
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: limit)
    with pytest.raises(rp.SolverError, match="Iteration limit"):
        order.compare(rows("a"), rows("c"))


@pytest.mark.parametrize("protocol", ["pairs", "tiers"])
def test_the_true_theta_never_points_the_wrong_way(protocol):
    right = 0
    for replicate in range(25):
        trial = generated(replicate, protocol=protocol, n_items=6, n_preferences=100)
        order = rp.RobustOrder(trial.preferences, programs.as_sets(trial.true_theta))
        questions = trial.questions
        counts = confusion(order.compare(questions.a, questions.b), questions.answers)
        assert counts["BW"] == counts["WB"] == 0
        right += counts["BB"] + counts["WW"]
    assert right > 200


def test_the_relation_is_a_strict_partial_order_that_holds_the_data(monkeypatch):
    monkeypatch.setattr(dominance, "_ALTERNATIVES_AT_ONCE", 20)
    trial, subsets = generated(), every_subset(5)
    order = rp.RobustOrder(trial.preferences, programs.as_sets(trial.true_theta))
    above = order.relation(subsets)
    assert not (above & above.T).any()
    assert not (above @ above & ~above).any()
    assert order.relation(trial.preferences.alternatives)[*trial.preferences.pairs.T].all()
    assert (above == [order.compare(subset, subsets) == 1 for subset in subsets]).all()


def test_an_unbounded_program_is_not_an_infeasible_one():
    order = rp.RobustOrder(stated("a>b"), [["a"], ["b"], ["c"]])
    assert order.compare(rows("ac", "bc", "ac"), rows("bc", "ac", "b")).tolist() == [1, -1, 0]


def test_alternatives_that_theta_cannot_tell_apart_are_undecided():
    order = rp.RobustOrder(stated("a>b"), [[0], [1]])
    assert order.compare(rows("a", "ac"), rows("a", "a")).tolist() == [0, 0]


def test_similar_names_stay_four_items():
    items, single = ["x+", "x-", "a b", "a_b"], np.eye(4)
    preferences = rp.Preferences.from_scores(single, [4, 3, 2, 1], items)
    above = rp.RobustOrder(preferences, [[item] for item in items]).relation(single)
    assert (above == np.triu(np.ones((4, 4)), k=1)).all()


@pytest.mark.parametrize(
    ("comparisons", "theta", "message"),
    [
        (["a>b", "b>c", "c>a"], ["a", "b", "c"], "closes a cycle"),
        (["a>b", "c>c"], ["a", "b", "c"], r"\{c\} over \{c\} \(row 1\) sets an alternative above"),
        (["a>b", "bc>ac"], ["a", "b", "c"], "inconsistent with theta"),
        (["a>b"], [], "inconsistent with theta"),
        (["a>b"], [["a", "z"]], "unknown item 'z'"),
        (["a>b"], [[3]], "index 3"),
        (["a>b"], [[-1]], "index -1"),
        (["a>b"], [[]], "empty term"),
        (["a>b"], [[True, False, False]], "names or indices"),
        (["a>b"], "abc", "collection of terms"),
    ],
)
def test_refusals(comparisons, theta, message):
    with pytest.raises(rp.InputError, match=message):
        rp.RobustOrder(stated(*comparisons), theta)


@pytest.mark.parametrize(("seed", "mistakes"), [(0, 0), (1, 0), (2, 0), (3, 0), (1, 1)])
def test_all_pairs_at_once_get_the_verdicts_of_each_pair_alone(seed, mistakes, monkeypatch):
    trial, subsets = generated(seed, n_preferences=40 + 20 * seed), every_subset(5)
    terms = list(map(np.flatnonzero, trial.true_theta))
    order = rp.RobustOrder(trial.preferences, terms, mistakes=mistakes)
    expected = [[order.compare(a, b).item() == 1 for b in subsets] for a in subsets]
    for much_work in (0, np.inf):
        monkeypatch.setattr(dominance, "_MUCH_WORK", much_work)
        assert order.relation(subsets).tolist() == expected
