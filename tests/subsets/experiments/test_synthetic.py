from collections import Counter

import numpy as np
import pytest
from scipy import stats

from robustpref.subsets.experiments import asking, judges

from support import generated

PLACE = {"generator": "paper", "t": 12, "noise": 0}


def grow_terms(n_items, wanted, p, rng):
    """The paper's procedure, repeated until enough distinct sets have appeared."""
    terms = set()
    while len(terms) < wanted:
        order, size = rng.permutation(n_items), 2
        while size < n_items and rng.random() >= p:
            size += 1
        terms.add(frozenset(order[:size]))
    return terms


@pytest.mark.parametrize("p", [0.1, 0.6])
@pytest.mark.parametrize("draw", [judges.draw_terms, judges.grow_terms])
def test_terms_follow_the_papers_procedure(p, draw):
    rng, literal, fast = np.random.default_rng(0), Counter(), Counter()
    for _ in range(1500):
        literal.update(map(len, grow_terms(5, 6, p, rng)))
        fast.update(np.bitwise_count(draw(5, 6, p, rng)[5:]).tolist())
    for size in range(2, 6):
        assert fast[size] / 1500 == pytest.approx(literal[size] / 1500, abs=0.1)


@pytest.mark.parametrize(
    ("alpha", "p", "added"),
    [(0.1, 0.1, 25), (0, 0.1, 0), (1, 0.1, 247), (1, 1, 28), (0.5, 0, 1), (1, 1 - 1e-12, 247)],
)
def test_the_generator_adds_what_it_can_reach_and_ends(alpha, p, added):
    theta = generated(n_items=8, alpha=alpha, p=p).true_theta
    assert len(np.unique(theta, axis=0)) == len(theta) == 8 + added
    assert (theta[:8] == np.eye(8)).all()


def test_a_utility_sums_the_terms_that_a_subset_holds():
    terms, weights = np.array([1, 2, 4, 5, 14, 15]), np.random.default_rng(0).normal(size=6)
    expected = [weights[subset & terms == terms].sum() for subset in range(16)]
    assert judges.utilities(np.arange(16), terms, weights) == pytest.approx(expected)


def judge_of(weights, t):
    """Of an additive utility."""
    weights = np.array(weights, dtype=float)
    reach = weights.clip(max=0).sum(), weights.clip(min=0).sum()
    return judges.Judge(len(weights), 1 << np.arange(len(weights)), weights, reach, t, 0)


def test_tiers_are_equal_intervals():
    assert judge_of([-2, 1.9, 4.1], 4).tiers(np.arange(8)).tolist() == [1, 0, 1, 0, 3, 2, 3, 3]


@pytest.mark.parametrize("most_listed", [3, 0])
def test_pairs_are_distinct_cross_tier_and_uniform(most_listed, monkeypatch):
    monkeypatch.setattr(asking, "MOST_LISTED", most_listed)
    rng, judge = np.random.default_rng(0), judge_of([1, 1, 5], 4)
    tiers = judge.tiers(np.arange(8))
    every = set(map(tuple, np.argwhere(tiers[:, None] > tiers)))
    assert sorted(map(tuple, asking.draw_pairs(judge, 50, rng))) == sorted(every)
    counts = Counter(tuple(x) for _ in range(1000) for x in asking.draw_pairs(judge, 3, rng))
    assert counts.keys() == every
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_a_tier_list_stops_at_the_first_alternative_that_brings_enough():
    judge = judge_of([1, 2, 4, 8, 16], 99)  # All differ, so k alternatives give k(k − 1)/2 pairs.
    for size, expected in [(1, 2), (10, 5), (11, 6), (10_000, 32)]:
        listed = asking.draw_tier_list(judge, size, np.random.default_rng(0))
        assert len(listed) == len(set(listed)) == expected


def test_the_integer_program_finds_the_range_that_listing_does():
    for seed in range(3):
        judge = judges.judge_of(
            PLACE | {"n_items": 12}, *judges.as_printed(12, 0.1, 0.4, np.random.default_rng(seed))
        )
        values = judges.utilities(np.arange(2**12), judge.terms, judge.weights)
        assert judge.reach == pytest.approx((values.min(), values.max()))


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["pairs", "tiers"])
def test_forty_items_are_generated_without_listing_their_subsets(protocol):
    trial = generated(protocol=protocol, n_items=40, n_preferences=500)
    assert len(np.unique(trial.true_theta, axis=0)) == 40 + 120
    assert len(trial.preferences) >= 500


def test_questions_are_distinct_alternatives_with_one_answer_each():
    questions = generated(n_items=3, n_preferences=5, t=2).questions
    assert (questions.a != questions.b).any(axis=1).all()
    assert (questions.answers.sum(axis=1) == 1).all()
    assert questions.answers.any(axis=0).all()


def test_a_data_set_depends_on_its_coordinates_alone():
    first = generated().preferences.pairs
    assert np.array_equal(first, generated(test_pairs=7).preferences.pairs)
    for change in ({"replicate": 1}, {"seed": 1}, {"t": 11}):
        assert not np.array_equal(first, generated(**change).preferences.pairs)


@pytest.mark.parametrize("protocol", ["pairs", "tiers"])
def test_noise_changes_that_share_of_the_answers_and_nothing_else(protocol):
    setting = {
        "protocol": protocol,
        "n_items": 9,
        "n_preferences": 900 if protocol == "pairs" else 50_000,
    }
    clean, noisy = generated(**setting), generated(**setting, noise=0.2)
    before, after = (
        t.preferences.block.values if protocol == "tiers" else t.preferences.block.outcomes[:, 0]
        for t in (clean, noisy)
    )
    assert (before != after).mean() == pytest.approx(0.2, abs=0.06)
    assert (clean.preferences.table == noisy.preferences.table).all()
    assert (clean.questions.answers == noisy.questions.answers).all()


def test_the_authors_generator():
    trials = [generated(k, generator="authors", n_items=8, test_pairs=300) for k in range(12)]
    sizes = np.concatenate([trial.true_theta.sum(axis=1)[8:] for trial in trials])
    assert len(sizes) == 12 * 8
    assert (sizes == 2).mean() == pytest.approx(0.89, abs=0.08)
    asked = np.concatenate([trial.questions.a for trial in trials])
    counts = np.bincount(asked.sum(axis=1))
    assert (counts[0], len(counts)) == (0, 8)
    assert stats.chisquare(counts[1:]).pvalue > 0.001
    assert asked.mean(axis=0) == pytest.approx([0.5] * 8, abs=0.03)
    assert all((trial.questions.a != trial.questions.b).any(axis=1).all() for trial in trials)


@pytest.mark.parametrize("protocol", ["pairs", "tiers"])
@pytest.mark.parametrize(
    "setting",
    [{"noise": 0.2}, {"n_items": 13}, {"generator": "authors"}, {"judges": 3, "disagreement": 1}],
)
def test_paired_sizes_share_their_judge_and_nest(protocol, setting):
    def stated(trial):
        better, worse, _ = trial.preferences.to_pairs()
        return set(map(bytes, np.hstack([better, worse])))

    small, large = (
        generated(protocol=protocol, n_preferences=size, paired=True, **setting)
        for size in (20, 90)
    )
    assert stated(small) < stated(large)
    assert (small.true_weights == large.true_weights).all()
    assert (small.questions.a == large.questions.a).all()
    assert not stated(small) < stated(generated(protocol=protocol, n_preferences=90, **setting))
