"""A block's predictions and doubts as rows of metrics, one per fold, method and threshold."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from robustpref.pipeline.engine.store import load
from robustpref.rankings.experiments.trials import Doubts, Fold
from robustpref.rankings.imprecise.critical import order_at
from robustpref.rankings.metrics import kendall_tau, precedes, score
from robustpref.rankings.rankers.local import LocalModels


def metric_rows(
    files: Mapping[str, Path], *, betas: Sequence[float], thresholds: Sequence[float]
) -> Iterator[dict[str, Any]]:
    folds = load(files["data"], Fold)
    fits = {name[4:]: load(path, LocalModels) for name, path in files.items() if name[:4] == "fit_"}
    for stage in (name for name in files if name.startswith("cut_")):
        _, method, abstention = stage.split("_")
        by_beta = abstention != "threshold"
        for fold, fit, doubts in zip(folds, fits[method], load(files[stage], Doubts), strict=True):
            truth = precedes(fold.test_ranks)
            about = {
                **fold.coordinates,
                "n_train": len(fold.train),
                "method": method,
                "choice": fit.choice,
                "kendall_tau": kendall_tau(fit.ranks, fold.test_ranks, fold.test_weights),
                "abstention": abstention,
            }
            for threshold in betas if by_beta else thresholds:
                said = order_at(doubts.values, threshold if by_beta else 1 - threshold)
                yield {
                    **about,
                    "threshold": float(threshold),
                    **score(said, truth, fold.test_weights),
                }
