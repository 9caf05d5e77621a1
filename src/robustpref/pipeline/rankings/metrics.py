"""Predictions and doubts as rows of metrics, one per fold, run and threshold."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robustpref.arrays import Floats
from robustpref.pipeline.engine.store import load
from robustpref.pipeline.own_code import own_scores
from robustpref.rankings.experiments.trials import Doubts, Fold, Predictions
from robustpref.rankings.imprecise.critical import order_at
from robustpref.rankings.metrics import kendall_tau, precedes, score
from robustpref.rankings.rankers.local import LocalModels


class Answers(NamedTuple):
    """Of one run, on one fold, by one way to abstain."""

    fold: Fold
    about: dict[str, Any]
    ranks: Any
    doubts: Floats


def answers(block: Path, runs: Sequence[Mapping[str, Any]]) -> Iterator[tuple[Any, Answers]]:
    """With each run's columns. A run has the `files` of its fit, and of its cut unless it is a
    user's."""
    folds = load(block / "data.npz", Fold)
    for run in runs:
        fit, *cut = (block / name for name in run["files"])
        found = _ours(folds, fit, *cut) if cut else _theirs(folds, fit)
        yield from (
            (run["columns"], own._replace(about={"method": run["method"], **own.about}))
            for own in found
        )


def _ours(folds: list[Fold], fit: Path, cut: Path) -> Iterator[Answers]:
    abstention = cut.stem.partition("-")[0].rpartition("_")[2]
    for fold, models, doubts in zip(folds, load(fit, LocalModels), load(cut, Doubts), strict=True):
        about = {"choice": models.choice, "abstention": abstention}
        yield Answers(fold, about, models.ranks, doubts.values)


def _theirs(folds: list[Fold], fit: Path) -> Iterator[Answers]:
    for fold, given in zip(folds, load(fit, Predictions), strict=True):
        ways = {how: own for how in ("exact", "threshold") if (own := getattr(given, how)).size}
        for how, doubts in (ways or {"none": 1.0 - precedes(given.ranks)}).items():
            yield Answers(fold, {"choice": "", "abstention": how}, given.ranks, doubts)


def metrics(
    given: Answers,
    betas: Sequence[float],
    thresholds: Sequence[float],
    own_metrics: Sequence[Mapping[str, Any]],
) -> pd.DataFrame:
    fold, how = given.fold, given.about["abstention"]
    about = {**fold.coordinates, "n_train": len(fold.train), **given.about}
    about["kendall_tau"] = kendall_tau(given.ranks, fold.test_ranks, fold.test_weights)
    about |= own_scores(own_metrics, predicted=given.ranks, truth=fold.test_ranks)
    rows, truth = [], precedes(fold.test_ranks)
    for level in {"threshold": thresholds, "none": [1]}.get(how, betas):
        said = order_at(given.doubts, 1 - level if how == "threshold" else level)
        rows.append({**about, "threshold": float(level), **score(said, truth, fold.test_weights)})
    return pd.DataFrame(rows)


def verdicts(given: Answers) -> pd.DataFrame:
    """A row for each test row and each pair of labels, in the predicted order."""
    rows, above, below = np.nonzero(precedes(given.ranks))
    truth = given.fold.test_ranks
    pairs = {
        "row": given.fold.test[rows],
        "above": above,
        "below": below,
        "doubt": given.doubts[rows, above, below],
        "truth": np.sign(truth[rows, below] - truth[rows, above]),
    }
    return pd.DataFrame({**given.fold.coordinates, **given.about, **pairs})
