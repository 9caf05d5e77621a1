"""A file of rankings with features, as a task. Also the check before any job starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from robustpref.core.errors import InputError
from robustpref.labels.experiments.trials import Task
from robustpref.pipeline.engine.sections import refuse_if_changed
from robustpref.readers.of_labels import open_rankings


def load_task(path: Path, *, name: str, sha256: str, reading: Mapping[str, Any]) -> Task:
    data = open_rankings(path, reading).rankings
    refuse_if_changed(path, sha256)
    if data.features is None:
        raise InputError(
            f"{path}: label ranking needs features; name them under features. For a leaderboard, "
            "set max_error"
        )
    if data.n_ignored == len(data):
        raise InputError(f"{path}: there is no preference to learn from")
    return Task(name, data.features, data.ranks, data.weights)
