import numpy as np
import pytest

from robustpref.labels.experiments.derived import derive
from robustpref.labels.experiments.trials import Task, delete_labels, split, swap_labels
from robustpref.labels.metrics import precedes, score
from robustpref.pipeline.rankings.catalogue import DERIVED

from support import ranking_task

TASK = Task("task", *ranking_task())


def folds(**changes):
    plain = {"perturbation": "none", "probability": 0.0, "training_share": 1.0}
    return list(split(TASK, **{"folds": 4, "repeat": 0, "seed": 0, **plain, **changes}))


def test_conditions_change_only_the_training_rows():
    plain = folds()
    assert sorted(np.concatenate([fold.test for fold in plain])) == list(range(120))
    assert set(plain[0].test) != set(folds(repeat=1)[0].test)
    swapped, half = folds(perturbation="swapped", probability=0.5), folds(training_share=0.5)
    for fold, noisy, small in zip(plain, swapped, half, strict=True):
        assert not set(fold.train) & set(fold.test)
        np.testing.assert_array_equal(fold.train_ranks, TASK.ranks[fold.train])
        np.testing.assert_array_equal(noisy.test_ranks, TASK.ranks[fold.test])
        np.testing.assert_array_equal(small.train, fold.train[:45])
        assert (noisy.train_ranks != fold.train_ranks).any()


def test_perturbations_happen_at_their_rates():
    rng, ranks = np.random.default_rng(0), np.tile([3, 1, np.nan, 2], (20_000, 1))
    assert np.isnan(delete_labels(ranks, 0.3, rng)[:, 0]).mean() == pytest.approx(0.3, abs=0.01)
    kinds, counts = np.unique(
        np.nan_to_num(swap_labels(ranks, 0.3, rng)), axis=0, return_counts=True
    )
    assert kinds.tolist() == [[2, 1, 0, 3], [2, 3, 0, 1], [3, 1, 0, 2], [3, 2, 0, 1]]
    np.testing.assert_allclose(counts / 20_000, [0.21, 0.09, 0.49, 0.21], atol=0.01)


def test_the_metrics_by_hand():
    truth = precedes(np.array([[1, 2, 3], [1, 2, 3], [1, 1, np.nan], [2, 1, np.nan]]))
    said = precedes(np.array([[1, 3, 2], [1, 1, 1], [1, 2, 3], [1, 2, 3]]))
    expected = {"concordant": 2, "discordant": 2, "pairs": 7}
    expected |= {"correctness": (1 / 3 + 1 - 1) / 3, "completeness": 2 / 3}
    assert score(said, truth) == pytest.approx(expected)


@pytest.mark.parametrize("name", DERIVED)
def test_derived_tasks_have_varied_complete_rankings(name):
    task = derive(name)
    assert len(task.features) == len(task.ranks)
    assert (np.sort(task.ranks) == np.arange(task.ranks.shape[1]) + 1).all()
    assert len(np.unique(task.ranks, axis=0)) >= 3
