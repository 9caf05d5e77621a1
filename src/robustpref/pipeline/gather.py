"""The subsets' stage files as tables, with each data set's coordinates in front.

Each function reads one block. Columns and types are the same whatever was run.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from robustpref.pipeline.store import load
from robustpref.subsets.degree import Candidates
from robustpref.subsets.findings import (
    Columns,
    data_notes,
    degree_notes,
    left_out_columns,
    span_notes,
    term_columns,
)
from robustpref.subsets.gp import GaussianProcess
from robustpref.subsets.metrics import COUNTS, RATIOS, confusion, ratios
from robustpref.subsets.repair import Repair
from robustpref.subsets.selection import Selection
from robustpref.subsets.trial import Trial, Verdicts
from robustpref.subsets.weights import Weights

T = TypeVar("T")
U = TypeVar("U")
Files = Mapping[str, Path]
Row = dict[str, Any]

_COORDINATES = {
    "dataset": "string",
    "protocol": "string",
    "n_items": "Int64",
    "n_preferences": "Int64",
    "alpha": "float64",
    "p": "float64",
    "t": "Int64",
    "replicate": "Int64",
}


def metrics(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial, method, verdicts in _by_method(files, trials, "predict", Verdicts):
        if len(trial.questions.answers):  # The fit on a whole file holds nothing out.
            counts = confusion(verdicts.values, trial.questions.answers)
            about = {"n_preferences_actual": len(trial.preferences), "method": method}
            rows.append({**trial.coordinates, **about, **counts, **ratios(counts)})
    types = dict.fromkeys(COUNTS, "int64") | dict.fromkeys(RATIOS, "float64")
    return _frame(rows, n_preferences_actual="int64", method="string", **types)


def fits(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = [dict(trial.coordinates) for trial in trials]
    for row, gp in _beside(rows, files.get("gp"), GaussianProcess):
        row.update(gp_noise=gp.noise, gp_kernel=gp.kernel)
    for row, candidates in _beside(rows, files.get("degree"), Candidates):
        row.update(degree=candidates.degree, degree_capped=candidates.capped)
    for row, weights in _beside(rows, files.get("weights"), Weights):
        row.update(weight_noise=weights.noise)
    types = dict.fromkeys(("gp_noise", "gp_kernel", "weight_noise"), "float64")
    return _frame(rows, **types, degree="Int64", degree_capped="boolean")


def chains(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = [
        {
            **trial.coordinates,
            "method": method,
            "n_candidates": len(selection.candidates),
            "n_selected": len(selection.theta),
            "acceptance_rate": selection.acceptance_rate,
        }
        for trial, method, selection in _by_method(files, trials, "theta", Selection)
    ]
    sizes = {"n_candidates": "int64", "n_selected": "int64"}
    return _frame(rows, method="string", **sizes, acceptance_rate="float64")


def terms(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial, method, selection in _by_method(files, trials, "theta", Selection):
        rows += _rows(trial, term_columns(trial.preferences, selection), method=method)
    types = {"selected": "bool", "probability": "float64", "weight": "float64", "evidence": "int64"}
    return _frame(rows, method="string", term="string", size="int64", **types)


def left_out(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial, method, repair in _by_method(files, trials, "repair", Repair):
        rows += _rows(trial, left_out_columns(trial.preferences, repair), method=method)
    types = {"better": "string", "worse": "string", "better_row": "int64", "worse_row": "int64"}
    return _frame(rows, method="string", **types, reason="string")


def notes(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial in trials:
        rows += _rows(trial, {"note": [*trial.notes, *data_notes(trial.preferences)]})
    for trial, candidates in _beside(trials, files.get("degree"), Candidates):
        rows += _rows(trial, {"note": degree_notes(candidates)})
    for trial, method, repair in _by_method(files, trials, "repair", Repair):
        rows += _rows(trial, {"note": span_notes(trial.preferences, repair)}, method=method)
    return _frame(rows, method="string", note="string")


def gather(blocks: Iterable[Files], names: Iterable[str]) -> dict[str, pd.DataFrame]:
    tables = {table.__name__: table for table in (metrics, fits, chains, terms, left_out, notes)}
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in names}
    for files in blocks:
        trials = load(files["data"], Trial)
        for name, frames in parts.items():
            frames.append(tables[name](files, trials))
    return {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}


def _by_method(
    files: Files, trials: list[Trial], prefix: str, kind: type[T]
) -> Iterator[tuple[Trial, str, T]]:
    """The records of the stages named like `predict_gp`, with their data sets and methods."""
    for stage, path in files.items():
        if stage.startswith(f"{prefix}_"):
            for trial, record in _beside(trials, path, kind):
                yield trial, stage.removeprefix(f"{prefix}_"), record


def _beside(others: list[U], path: Path | None, kind: type[T]) -> Iterable[tuple[U, T]]:
    """Nothing, if no configured method needed the stage."""
    return zip(others, load(path, kind), strict=True) if path else ()


def _rows(trial: Trial, columns: Columns, **constants: str) -> list[Row]:
    return [
        {**trial.coordinates, **constants, **dict(zip(columns, values, strict=True))}
        for values in zip(*columns.values(), strict=True)
    ]


def _frame(rows: Iterable[Row], **types: str) -> pd.DataFrame:
    types = _COORDINATES | types
    return pd.DataFrame(rows, columns=list(types)).astype(types)
