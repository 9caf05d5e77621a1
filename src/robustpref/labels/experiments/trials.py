"""The experiment's data: a task, its folds, and the perturbations of their training labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.core.errors import InputError
from robustpref.core.seeds import derive_seed, generator


@dataclass(frozen=True)
class Task:
    name: str
    features: Floats
    ranks: Floats
    given_weights: Floats = field(default_factory=lambda: np.empty(0))

    @property
    def weights(self) -> Floats:
        return self.given_weights if len(self.given_weights) else np.ones(len(self.ranks))


@dataclass(frozen=True)
class Fold:
    coordinates: dict[str, str | int | float]
    seed: int  # As `random_state`, it gives the pipeline's ranker.
    train: Ints
    train_ranks: Floats  # Perturbed.
    test: Ints
    test_ranks: Floats
    test_weights: Floats


@dataclass(frozen=True)
class Doubts:
    """What every way to abstain gives, per test row and pair of labels."""

    values: Floats


@dataclass(frozen=True)
class Predictions:
    """What a user's own ranker gives. Without a way to abstain, its doubts are empty."""

    ranks: Floats
    exact: Floats
    threshold: Floats


def split(
    task: Task,
    *,
    folds: int,
    repeat: int,
    perturbation: str,
    probability: float,
    training_share: float,
    seed: int,
) -> Iterator[Fold]:
    """Every condition has the same test rows, and a smaller share is part of a larger one."""
    if len(task.ranks) < folds:
        raise InputError(f"{task.name} has {len(task.ranks)} rows, too few for {folds} folds")
    rows = generator(derive_seed(seed, task.name, repeat), "folds").permutation(len(task.ranks))
    for fold, test in enumerate(np.array_split(rows, folds)):
        own_seed = derive_seed(seed, task.name, repeat, fold)
        train = generator(own_seed, "share").permutation(np.setdiff1d(rows, test))
        perturb = swap_labels if perturbation == "swapped" else delete_labels
        ranks = perturb(task.ranks[train], probability, generator(own_seed, perturbation))
        size = max(1, round(training_share * len(train)))
        coordinates: dict[str, str | int | float] = {
            "dataset": task.name,
            "perturbation": perturbation,
            "probability": probability,
            "training_share": training_share,
            "repeat": repeat,
            "fold": fold,
        }
        truth = task.ranks[test], task.weights[test]
        yield Fold(coordinates, own_seed, train[:size], ranks[:size], test, *truth)


def delete_labels(ranks: Floats, probability: float, rng: np.random.Generator) -> Floats:
    return np.where(rng.random(ranks.shape) < probability, np.nan, ranks)


def swap_labels(ranks: Floats, probability: float, rng: np.random.Generator) -> Floats:
    """One pass from the top, in which the labels at each two adjacent places may swap."""
    order, places = np.argsort(ranks, axis=1, stable=True), np.sort(ranks, axis=1)
    for place in range(ranks.shape[1] - 1):
        rows = (rng.random(len(ranks)) < probability) & ~np.isnan(places[:, place + 1])
        order[rows, place : place + 2] = order[rows, place : place + 2][:, ::-1]
    return np.take_along_axis(places, order.argsort(axis=1), axis=1)
