"""A user's file as trials. Shared by the loading stage and the check before any job starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from robustpref.layout import SubsetsLayout
from robustpref.pipeline.engine.downloads import read_unchanged
from robustpref.readers.grid import naming
from robustpref.readers.subsets import read_judgements
from robustpref.subsets.data.preferences import refuse_if_too_large
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.experiments.validation import split


def load_trials(
    path: Path,
    *,
    sha256: str,
    layout: Mapping[str, Any],
    name: str,
    folds: int,
    seed: int,
    lists_pairs: bool = False,
) -> list[Trial]:
    content = read_unchanged(path, sha256)
    with naming(path):
        preferences = read_judgements(content, SubsetsLayout(**layout))
        if lists_pairs:
            refuse_if_too_large(preferences)
        return split(preferences, name, folds, seed)
