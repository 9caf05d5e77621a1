"""A researcher's own label ranker, from a file outside the package."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError
from robustpref.labels.experiments.trials import Fold, Predictions, Task
from robustpref.pipeline.own_code import call_with, load_function

USAGE = "fit(features, ranks)"


def own_predictions(path: Path, options: Mapping[str, Any], task: Task, fold: Fold) -> Predictions:
    at_hand = {"features": task.features[fold.train], "ranks": fold.train_ranks, "seed": fold.seed}
    at_hand["weights"] = task.weights[fold.train]
    model, new = call_with(load_function(path, USAGE), at_hand, options), task.features[fold.test]
    shape, none = fold.test_ranks.shape, np.empty(0)
    if (ranks := _ask(model, "predict", new, shape)) is None:
        raise InputError("fit must return an object with a method predict(features)")
    if (np.sort(ranks, axis=1) != np.arange(1, shape[1] + 1)).any():
        raise InputError(f"predict must give each row the ranks from 1 to {shape[1]}, once each")
    betas = _ask(model, "critical_betas", new, (*shape, shape[1]))
    if (
        betas is not None
        and not ((betas >= 0) & (np.maximum(betas, betas.transpose(0, 2, 1)) == 1)).all()
    ):
        raise InputError("critical_betas must be from 0 to 1, and 1 for one order of each pair")
    if (strengths := _ask(model, "predict_strengths", new, shape)) is None:
        return Predictions(ranks, none if betas is None else betas, none)
    if not (strengths > 0).all():
        raise InputError("predict_strengths must give positive numbers")
    opposite = strengths[:, None, :] / (strengths[:, :, None] + strengths[:, None, :])
    return Predictions(ranks, none if betas is None else betas, opposite)


def _ask(model: Any, name: str, features: Floats, shape: tuple[int, ...]) -> Floats | None:
    if not callable(method := getattr(model, name, None)):
        return None
    given = np.asarray(method(features.copy()))
    if given.shape != shape or given.dtype.kind not in "if" or not np.isfinite(given).all():
        raise InputError(
            f"{name} must give finite numbers in the shape {shape}, but gave {given.dtype} in the "
            f"shape {given.shape}"
        )
    return given.astype(float)
