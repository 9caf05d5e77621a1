"""A user's file as trials. Shared by the loading stage and the check before any job starts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from robustpref.pipeline.engine.downloads import read_unchanged
from robustpref.readers.formats.grid import naming
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.reader import SubsetsFile, read_judgements
from robustpref.subsets.data.preferences import refuse_if_too_large
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.experiments.validation import split


def read_dataset(
    paths: Sequence[Path], hashes: Sequence[str], layout: Mapping[str, Any]
) -> SubsetsFile:
    """From its file, and then any file of profiles."""
    content, *profiles = map(read_unchanged, paths, hashes)
    with naming(paths[0]):
        return read_judgements(content, SubsetsLayout(**layout), *profiles)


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
