import numpy as np
import pytest

from robustpref.subsets.experiments.metrics import choice_scores
from robustpref.subsets.experiments.validation import split

from oracles.people import KINDS, answers, read, tastes
from support import generated


def surveyed(kind, shuffled=False):
    table = answers(kind, tastes(10, rng := np.random.default_rng(0)), rng, n_tasks=10)
    return read(table.sample(frac=1, random_state=0) if shuffled else table, kind)


@pytest.mark.parametrize("kind", KINDS)
def test_held_out_tasks_are_asked_of_their_person_and_held_out_people_of_everyone(kind):
    preferences = surveyed(kind)
    for hold_out, strangers in (("tasks", 0), ("people", 5)):
        _, *folds = split(preferences, "name", 2, 0, hold_out=hold_out)
        rows = np.concatenate([trial.preferences.rows for trial in folds])
        assert sorted(rows) == sorted(preferences.rows)
        for trial in folds:
            known, asked = (
                set(trial.preferences.block.respondents),
                set(trial.questions.respondents),
            )
            assert (len(known), asked <= ({-1} if strangers else known)) == (10 - strangers, True)
            assert len(trial.offers.sizes) == (50 if kind not in ("pairs", "ratings") else 0)


def test_the_last_tasks_go_by_their_numbers():
    preferences = surveyed("choices", shuffled=True)
    _, trial = split(preferences, "name", 5, 0, hold_out="tasks", last_tasks=2)
    assert np.bincount(trial.preferences.block.numbers).tolist() == [0] + [10] * 8
    block = preferences.block
    picked = preferences.table[block.chosen & (block.numbers[block.groups] > 8)]
    assert sorted(rows[0].tolist() for rows, _ in trial.offers.each()) == sorted(picked.tolist())


def test_the_scores_of_choices():
    found = choice_scores(np.array([0.5, 0.3, 0.2, 0.25, 0.75, 0.5, 0.5]), np.array([3, 2, 2]))
    assert found == pytest.approx({"hit_rate": 1.5 / 3, "log_loss": np.log(2 * 4 * 2) / 3})


@pytest.mark.parametrize("protocol", ["pairs", "tiers"])
def test_judges_contradict_each_other_as_far_as_they_disagree(protocol):
    shares = []
    for disagreement in (0, 0.5, 3):
        trial = generated(
            protocol=protocol, n_preferences=400, judges=10, disagreement=disagreement
        )
        block, table = trial.preferences.block, trial.preferences.table
        ends, outcomes = block.own_comparisons(np.ones(len(table), bool), np.random.default_rng(0))
        gaps, signs = np.subtract(*(1.0 * table[ends.T])), outcomes @ [1, -1, 0]
        shares.append(np.mean(gaps @ np.linalg.lstsq(gaps, signs)[0] * signs < 0))
        assert set(block.respondents) == set(trial.questions.respondents) == set(range(10))
        assert np.count_nonzero(signs) >= 400
    assert shares == sorted(shares)
    assert shares[2] > shares[0] + 0.15
