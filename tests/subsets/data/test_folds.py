from collections import Counter

import numpy as np
import pytest

import robustpref as rp
from robustpref.subsets.data.attributes import flags
from robustpref.subsets.data.comparisons import Comparisons
from robustpref.subsets.experiments.validation import split

from oracles.programs import as_sets, set_pairs
from support import every_subset, rows

ITEMS = tuple("abcd")


def asked(trial):
    questions = trial.questions
    return list(zip(as_sets(questions.a), as_sets(questions.b), questions.answers, strict=True))


def test_scores_hold_out_whole_alternatives():
    rng = np.random.default_rng(0)
    table, scores = rng.random((50, 4)) < 0.5, rng.integers(5, size=50)
    subsets = as_sets(table)
    whole, *folds = split(rp.Preferences.from_scores(table, scores), "x", 4, seed=0)
    assert set_pairs(whole.preferences) == set_pairs(rp.Preferences.from_scores(table, scores))
    assert not asked(whole)
    times_held_out = Counter()
    for fold in folds:
        held_out = {subset for a, b, _ in asked(fold) for subset in (a, b)}
        times_held_out.update(held_out)
        assert held_out == set(subsets) - set(as_sets(fold.preferences.alternatives))
        for a, b, answers in asked(fold):
            lead = scores[[s == a for s in subsets]][:, None] - scores[[s == b for s in subsets]]
            assert answers.tolist() == [(lead > 0).sum(), (lead < 0).sum(), (lead == 0).sum()]
    assert times_held_out == Counter(set(subsets))


def test_pairs_hold_out_whole_comparisons_with_their_counts():
    rng = np.random.default_rng(0)
    first, second = rng.random((2, 200, 4)) < 0.5
    outcomes = rng.integers(4, size=(200, 3))
    wins, ties = Counter(), Counter()
    for a, b, (won, lost, tied) in zip(as_sets(first), as_sets(second), outcomes, strict=True):
        wins.update({(a, b): won})
        wins.update({(b, a): lost})
        ties.update({frozenset([a, b]): tied})
    block = Comparisons(np.arange(400), outcomes)
    counted = rp.Preferences(flags(ITEMS), np.vstack([first, second]), block)
    _, *folds = split(counted, "x", 5, seed=0)
    for fold in folds:
        learned = dict(zip(set_pairs(fold.preferences), fold.preferences.counts, strict=True))
        assert all(count == wins[pair] for pair, count in learned.items())
        for a, b, answers in asked(fold):
            assert not {(a, b), (b, a)} & learned.keys()
            assert answers.tolist() == [wins[a, b], wins[b, a], ties[frozenset([a, b])]]
    total = sum(fold.questions.answers.sum() for fold in folds)
    assert total == outcomes[(first != second).any(axis=1)].sum()


def test_choices_are_held_out_whole():
    table, groups = np.random.default_rng(0).random((60, 20)) < 0.5, np.arange(60) % 20
    _, *folds = split(rp.Preferences.from_choices(table, groups, np.arange(60) < 20), "x", 4, 0)
    for fold in folds:
        assert np.bincount(fold.preferences.block.groups).tolist() == [3] * 15
        assert fold.questions.answers.sum() == 10
        assert not set(as_sets(fold.questions.a)) & set(as_sets(fold.preferences.table))


def test_too_many_folds_are_refused():
    preferences = rp.Preferences.from_scores(rows("a", "b", "c", "ab", "bc"), np.arange(5))
    assert len(split(preferences, "x", 2, seed=0)) == 3
    with pytest.raises(rp.InputError, match="too little data for 3 folds"):
        split(preferences, "x", 3, seed=0)


@pytest.mark.parametrize(("asked", "kept"), [(20, 20), (150, 32)])
def test_random_splits_learn_from_so_many_rows_or_from_half(asked, kept):
    table = every_subset(6)
    preferences = rp.Preferences.from_scores(table, table @ 2 ** np.arange(6))
    trials = split(preferences, "x", 3, seed=0, training_rows=asked)[1:]
    assert len({trial.preferences.table.tobytes() for trial in trials}) == 3
    for trial in trials:
        learned = {row.tobytes() for row in trial.preferences.table}
        tested = {row.tobytes() for row in [*trial.questions.a, *trial.questions.b]}
        assert (len(learned), len(tested), learned & tested) == (kept, 64 - kept, set())
