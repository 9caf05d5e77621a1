"""A user's file as trials. Shared by the loading stage and the check before any job starts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from robustpref.pipeline.downloads import read_unchanged
from robustpref.readers.grid import naming
from robustpref.readers.subsets import read_comparisons, read_scores
from robustpref.subsets.judgements import split
from robustpref.subsets.trial import Trial


def load_trials(
    path: Path, *, sha256: str, layout: Mapping[str, Any], name: str, folds: int, seed: int
) -> list[Trial]:
    content = read_unchanged(path, sha256)
    with naming(path):
        if "score" in layout:
            judgements, notes = read_scores(content, **layout)
        else:
            judgements, notes = read_comparisons(content, **layout)
        return split(judgements, name, folds, seed, notes)
