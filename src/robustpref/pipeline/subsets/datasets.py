"""A user's file as trials. Shared by the loading stage and the check before any job starts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from robustpref.core.errors import naming
from robustpref.pipeline.engine.sections import refuse_if_changed
from robustpref.readers.of_bundles import BundlesFile, open_preferences
from robustpref.subsets.data.preferences import refuse_if_too_large
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.experiments.validation import split


def read_dataset(
    paths: Sequence[Path], hashes: Sequence[str], layout: Mapping[str, Any]
) -> BundlesFile:
    """From its file, and then any file of profiles."""
    file = open_preferences(paths[0], layout, *paths[1:])
    for path, sha256 in zip(paths, hashes, strict=True):
        refuse_if_changed(path, sha256)
    return file


def load_trials(
    paths: Sequence[Path],
    *,
    hashes: Sequence[str],
    layout: Mapping[str, Any],
    name: str,
    folds: int,
    training_rows: int | None,
    seed: int,
    hold_out: str | None = None,
    last_tasks: int | None = None,
    lists_pairs: bool = False,
) -> list[Trial]:
    preferences = read_dataset(paths, hashes, layout).preferences
    with naming(paths[0]):
        if lists_pairs:
            refuse_if_too_large(preferences)
        return split(preferences, name, folds, seed, training_rows, hold_out, last_tasks)
