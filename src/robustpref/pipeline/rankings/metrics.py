"""Predictions and doubts as rows of metrics, one per fold, run and threshold."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robustpref.labels.experiments.trials import Doubts, Fold, Predictions
from robustpref.labels.imprecise.critical import order_at
from robustpref.labels.metrics import kendall_tau, precedes, score
from robustpref.labels.rankers.local import LocalModels
from robustpref.pipeline.engine.store import Failure, load, load_outcomes
from robustpref.pipeline.own_code import own_scores

_SCORES = ("correctness", "completeness", "concordant", "discordant", "pairs")


class Answers(NamedTuple):
    """Of one run, on one fold, by one way to abstain."""

    fold: Fold
    about: dict[str, Any]
    ranks: Any = None
    doubts: Any = None
    failure: Failure | None = None  # Then there are no ranks and no doubts.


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
    about = {"choice": "", "abstention": cut.stem.partition("-")[0].rpartition("_")[2]}
    outcomes = load_outcomes(fit, LocalModels), load_outcomes(cut, Doubts)
    for fold, models, doubts in zip(folds, *outcomes, strict=True):
        if isinstance(doubts, Failure):
            yield Answers(fold, about, failure=doubts)
        elif not isinstance(models, Failure):  # Its failure would be the cut's too.
            yield Answers(fold, about | {"choice": models.choice}, models.ranks, doubts.values)


def _theirs(folds: list[Fold], fit: Path) -> Iterator[Answers]:
    for fold, given in zip(folds, load_outcomes(fit, Predictions), strict=True):
        if isinstance(given, Failure):
            yield Answers(fold, {"choice": "", "abstention": "none"}, failure=given)
            continue
        ways = {how: own for how in ("exact", "threshold") if (own := getattr(given, how)).size}
        for how, doubts in (ways or {"none": 1.0 - precedes(given.ranks)}).items():
            yield Answers(fold, {"choice": "", "abstention": how}, given.ranks, doubts)


def metrics(
    given: Answers,
    betas: Sequence[float],
    thresholds: Sequence[float],
    own_metrics: Sequence[Mapping[str, Any]],
) -> pd.DataFrame:
    """A failure has one row, without scores."""
    fold, how = given.fold, given.about["abstention"]
    about = {**fold.coordinates, "n_train": len(fold.train), **given.about}
    if given.failure:
        scores = ["kendall_tau", *(each["name"] for each in own_metrics), "threshold", *_SCORES]
        rows = [about | dict.fromkeys(scores, np.nan)]
    else:
        about["kendall_tau"] = kendall_tau(given.ranks, fold.test_ranks, fold.test_weights)
        about |= own_scores(own_metrics, predicted=given.ranks, truth=fold.test_ranks)
        rows, truth = [], precedes(fold.test_ranks)
        for level in {"threshold": thresholds, "none": [1]}.get(how, betas):
            said = order_at(given.doubts, 1 - level if how == "threshold" else level)
            rows.append(
                {**about, "threshold": float(level), **score(said, truth, fold.test_weights)}
            )
    return pd.DataFrame(rows).assign(failure=pd.array([given.failure] * len(rows), "string"))


def verdicts(given: Answers) -> pd.DataFrame:
    """A row for each test row and each pair of labels, in the predicted order."""
    if given.failure:
        return pd.DataFrame()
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
