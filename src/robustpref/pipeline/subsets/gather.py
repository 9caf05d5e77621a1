"""The subsets' stage files as tables, with each data set's coordinates in front.

Each function reads one block. Columns and types are the same whatever was run.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from robustpref.pipeline.engine.store import load
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.experiments.curves import curve_points
from robustpref.subsets.experiments.metrics import COUNTS, RATIOS, confusion, ratios
from robustpref.subsets.experiments.trial import Learning, Trial, Verdicts
from robustpref.subsets.findings import (
    Columns,
    data_notes,
    degree_notes,
    left_out_columns,
    repair_notes,
    term_columns,
)
from robustpref.subsets.learned import Learned
from robustpref.subsets.overview import method_notes, term_table
from robustpref.subsets.records import Candidates, GaussianProcess, Repair, Selection, Simplest
from robustpref.subsets.utility.linear import Linear
from robustpref.subsets.utility.weights import Weights

T = TypeVar("T")
U = TypeVar("U")
Files = Mapping[str, Path]
Row = dict[str, Any]

_STAGES_BEYOND = {"simplest": "ror_simplest", "lasso": "lasso", "posterior_sparse": "sparse"}
_COORDINATES = {
    "dataset": "string",
    "protocol": "string",
    "n_items": "Int64",
    "n_preferences": "Int64",
    "alpha": "float64",
    "p": "float64",
    "t": "Int64",
    "noise": "float64",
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
    for row, posterior in _beside(rows, files.get("posterior_sparse"), Posterior):
        row.update(
            sparse_noise=posterior.noise.mean(),
            sparse_lapse=posterior.lapse.mean(),
            sparse_r_hat=posterior.disagreement,
        )
    names = "gp_noise gp_kernel weight_noise sparse_noise sparse_lapse sparse_r_hat"
    types = dict.fromkeys(names.split(), "float64")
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
    for trial, method, learned in _beyond_the_paper(files, trials):
        columns = term_table(learned) or {}
        selected = ~(columns["probability"] <= 0.5)  # The lasso has no probabilities.
        rows += _rows(trial, columns | {"selected": selected}, method=method)
    types = {"selected": "bool", "probability": "float64", "weight": "float64", "evidence": "int64"}
    return _frame(
        rows, method="string", term="string", size="int64", **types, low="float64", high="float64"
    )


def recovery(files: Files, trials: list[Trial]) -> pd.DataFrame:
    """For generated data: how many interactions are true, how many found, and how many both."""
    found = terms(files, trials).query("selected and size > 1 and evidence > 0")
    names = found.groupby(["replicate", "method"])["term"].agg(list)
    methods = [stage.removeprefix("theta_") for stage in files if stage.startswith("theta_")]
    methods += [method for stage, method in _STAGES_BEYOND.items() if stage in files]
    rows = []
    for trial in trials:
        true = {describe(t, trial.preferences.items) for t in trial.true_theta if t.sum() > 1}
        for method in methods if len(trial.true_theta) else ():
            own = set(names.get((trial.coordinates["replicate"], method), ()))
            counts = {"n_true": len(true), "n_found": len(own), "n_right": len(own & true)}
            rows.append({**trial.coordinates, "method": method, **counts})
    return _frame(rows, method="string", n_true="int64", n_found="int64", n_right="int64")


def curves(files: Files, trials: list[Trial]) -> pd.DataFrame:
    answered = list(_by_method(files, trials, "predict", Verdicts))
    rows = []
    for trial in trials:
        verdicts = {method: given for owner, method, given in answered if owner is trial}
        for point, values in curve_points(verdicts) if len(trial.questions.answers) else ():
            counts = confusion(values, trial.questions.answers)
            rows.append({**trial.coordinates, **point._asdict(), **ratios(counts)})
    types = {"method": "string", "dial": "string", "level": "float64", "rival": "string"}
    return _frame(rows, **types, **dict.fromkeys(RATIOS, "float64"))


def elicitation(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial, strategy, learning in _by_method(files, trials, "elicit", Learning):
        rows += _rows(trial, vars(learning), strategy=strategy)
    return _frame(rows, strategy="string", questions="int64", correctness="float64")


def left_out(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial, method, repair in _by_method(files, trials, "repair", Repair):
        rows += _rows(trial, left_out_columns(trial.preferences, repair), method=method)
    types = {"better": "string", "worse": "string", "better_row": "int64", "worse_row": "int64"}
    return _frame(rows, method="string", **types, reason="string")


def notes(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial in trials:
        rows += _rows(trial, {"note": [*trial.preferences.reading, *data_notes(trial.preferences)]})
    for trial, candidates in _beside(trials, files.get("degree"), Candidates):
        rows += _rows(trial, {"note": degree_notes(candidates)})
    for trial, method, repair in _by_method(files, trials, "repair", Repair):
        rows += _rows(trial, {"note": repair_notes(trial.preferences, repair)}, method=method)
    for trial, method, learned in _beyond_the_paper(files, trials):
        rows += _rows(trial, {"note": method_notes(learned)}, method=method)
    return _frame(rows, method="string", note="string")


def gather(blocks: Iterable[Files], names: Iterable[str]) -> dict[str, pd.DataFrame]:
    makers = metrics, fits, chains, terms, recovery, curves, elicitation, left_out, notes
    tables = {table.__name__: table for table in makers}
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


def _beyond_the_paper(files: Files, trials: list[Trial]) -> Iterator[tuple[Trial, str, Learned]]:
    for trial, method, posterior in _by_method(files, trials, "posterior", Posterior):
        yield trial, method, Learned(trial.preferences, posterior=posterior)
    for trial, linear in _beside(trials, files.get("lasso"), Linear):
        yield trial, "lasso", Learned(trial.preferences, linear=linear)
    for trial, simplest in _beside(trials, files.get("simplest"), Simplest):
        yield trial, "ror_simplest", Learned(trial.preferences, simplest=simplest)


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
