"""The subsets' stage files as tables, with each data set's coordinates in front.

Each function reads one block. Columns and types are the same whatever was run.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import compress
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from robustpref.pipeline.engine.store import Failure, kind_of, load, load_outcomes
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.data.alternatives import describe_term
from robustpref.subsets.data.notes import column_notes, data_notes
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.experiments.curves import curve_points
from robustpref.subsets.experiments.metrics import confusion, ratios
from robustpref.subsets.experiments.names import COUNTS, RATIOS
from robustpref.subsets.experiments.parameters import PARAMETERS, SOURCE
from robustpref.subsets.experiments.trial import Learning, Trial, Verdicts
from robustpref.subsets.fitted import notes as remarks
from robustpref.subsets.fitted import term_tables
from robustpref.subsets.fitted.protocol import Columns
from robustpref.subsets.methods import METHODS
from robustpref.subsets.people.draws import Hierarchy
from robustpref.subsets.ror.records import Repair
from robustpref.subsets.theta.records import Candidates, Selection, Simplest
from robustpref.subsets.utility.linear import Linear
from robustpref.subsets.utility.weights import Weights

T = TypeVar("T")
U = TypeVar("U")
Files = Mapping[str, Path]
Row = dict[str, Any]

# What a stage finds is listed under the first method that has the stage.
_OWNERS = {s.name: name for name, method in reversed(METHODS.items()) for s in method.stages()}
_TERM_TABLES: Mapping[type, Callable[[Preferences, Any], Columns]] = {
    Selection: term_tables.candidate_terms,
    Posterior: term_tables.posterior_terms,
    Hierarchy: lambda preferences, found: term_tables.posterior_terms(preferences, found.posterior),
    Linear: term_tables.linear_terms,
    Simplest: term_tables.simplest_terms,
}
_NOTES: Mapping[type, Callable[[Preferences, Any], list[str]]] = {
    Candidates: remarks.degree_notes,
    Selection: remarks.selection_notes,
    Repair: remarks.repair_notes,
    Posterior: remarks.pooled_notes,
    Hierarchy: remarks.hierarchy_notes,
    Simplest: remarks.simplest_notes,
}
_COORDINATES = {
    "dataset": "string",
    **dict.fromkeys(SOURCE, "string"),
    **{name: "Int64" if each.kind is int else "float64" for name, each in PARAMETERS.items()},
    "replicate": "Int64",
}
_kind_of = cache(kind_of)
_outcomes: Any = cache(load_outcomes)  # Several tables read the same files of a block.


def fits(files: Files, trials: list[Trial]) -> pd.DataFrame:
    from robustpref.subsets.utility.gp import GaussianProcess  # The other tables need no SciPy.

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
    return with_coordinates(rows, **types, degree="Int64", degree_capped="boolean")


def chains(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = [
        {
            **trial.coordinates,
            "method": method,
            "n_candidates": len(selection.candidates),
            "n_selected": len(selection.theta),
            "acceptance_rate": selection.acceptance_rate,
        }
        for trial, method, selection in _by_method(files, trials, Selection)
    ]
    sizes = {"n_candidates": "int64", "n_selected": "int64"}
    return with_coordinates(rows, method="string", **sizes, acceptance_rate="float64")


def traces(files: Files, trials: list[Trial]) -> pd.DataFrame:
    """For the first replicate of each setting, and for the whole of each file."""
    rows = []
    for trial, method, selection in _by_method(files, trials, Selection):
        if trial.coordinates["replicate"] == (0 if len(trial.true_theta) else None):
            rows += rows_of(trial, selection.trace.columns(), method=method)
    return with_coordinates(
        rows, method="string", step="int64", n_terms="int64", log_posterior="float64"
    )


def convergence(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    of_people = ((t, m, found.posterior) for t, m, found in _by_method(files, trials, Hierarchy))
    for trial, method, posterior in [*_by_method(files, trials, Posterior), *of_people]:
        rows += rows_of(trial, posterior.agreement.columns(), method=method)
    numbers = {"r_hat": "float64", "effective_draws": "float64", "sweeps": "int64"}
    return with_coordinates(
        rows, method="string", quantity="string", **numbers, divergences="Int64"
    )


def _term_tables(files: Files, trials: list[Trial]) -> Iterator[tuple[Trial, str, Columns]]:
    record: Any
    for kind, table in _TERM_TABLES.items():
        for trial, method, record in _by_method(files, trials, kind):
            columns = table(trial.preferences, record)
            # A number's weight is for its whole range here, so that it compares with the others.
            spread = [name for name in ("weight", "low", "high") if name in columns]
            columns |= {name: columns[name] * columns.get("span", 1) for name in spread}
            columns.setdefault("selected", ~(columns["probability"] <= 0.5))  # The lasso has none.
            yield trial, method, columns


def terms(files: Files, trials: list[Trial]) -> pd.DataFrame:
    tables = _term_tables(files, trials)
    rows = [row for trial, method, own in tables for row in rows_of(trial, own, method=method)]
    types = {"selected": "bool", "probability": "float64", "weight": "float64", "evidence": "int64"}
    return with_coordinates(
        rows, method="string", term="string", size="int64", **types, low="float64", high="float64"
    )


def recovery(files: Files, trials: list[Trial]) -> pd.DataFrame:
    """For generated data: how many interactions are true, how many found, and how many both."""
    rows = []
    for trial, method, columns in _term_tables(files, trials):
        if len(trial.true_theta) and METHODS[method].selects_interactions:
            interactions = trial.true_theta[trial.true_theta.sum(axis=1) > 1]
            true = {describe_term(term, trial.preferences.attributes) for term in interactions}
            found = columns["selected"] & (columns["size"] > 1) & (columns["evidence"] > 0)
            own = set(compress(columns["term"], found))
            counts = {"n_true": len(true), "n_found": len(own), "n_right": len(own & true)}
            rows.append({**trial.coordinates, "method": method, **counts})
    return with_coordinates(rows, method="string", n_true="int64", n_found="int64", n_right="int64")


def curves(files: Files, trials: list[Trial]) -> pd.DataFrame:
    answered = list(_by_method(files, trials, Verdicts))
    rows = []
    for trial in trials:
        verdicts = {method: given for owner, method, given in answered if owner is trial}
        for point, values in curve_points(verdicts) if len(trial.questions.answers) else ():
            counts = confusion(values, trial.questions.answers)
            rows.append({**trial.coordinates, **point._asdict(), **counts, **ratios(counts)})
    types = {"method": "string", "dial": "string", "level": "float64", "rival": "string"}
    types |= dict.fromkeys(COUNTS, "int64")
    return with_coordinates(rows, **types, **dict.fromkeys(RATIOS, "float64"))


def elicitation(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial, strategy, learning in _by_method(files, trials, Learning):
        rows += rows_of(trial, vars(learning), strategy=strategy)
    return with_coordinates(rows, strategy="string", questions="int64", correctness="float64")


def left_out(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial, method, repair in _by_method(files, trials, Repair):
        rows += rows_of(trial, remarks.left_out_columns(trial.preferences, repair), method=method)
    types = {"better": "string", "worse": "string", "better_row": "int64", "worse_row": "int64"}
    return with_coordinates(rows, method="string", **types, reason="string")


def notes(files: Files, trials: list[Trial]) -> pd.DataFrame:
    rows = []
    for trial in trials:
        own = trial.preferences
        rows += rows_of(trial, {"note": [*own.reading, *column_notes(own), *data_notes(own)]})
    record: Any
    for kind, about in _NOTES.items():
        for trial, method, record in _by_method(files, trials, kind):
            whose = {} if kind is Candidates else {"method": method}  # The degree is everyone's.
            rows += rows_of(trial, {"note": about(trial.preferences, record)}, **whose)
    return with_coordinates(rows, method="string", note="string")


def gather(blocks: Iterable[Files], names: Iterable[str]) -> dict[str, pd.DataFrame]:
    makers = (
        fits,
        chains,
        traces,
        convergence,
        terms,
        recovery,
        curves,
        elicitation,
        left_out,
        notes,
    )
    tables = {table.__name__: table for table in makers}
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in names}
    for files in blocks:
        _outcomes.cache_clear()
        trials = load(files["data"], Trial)
        for name, frames in parts.items():
            frames.append(tables[name](files, trials))
    return {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}


def _by_method(files: Files, trials: list[Trial], kind: type[T]) -> Iterator[tuple[Trial, str, T]]:
    """The records of that kind, from whichever stages, with their data sets and methods."""
    for stage, path in files.items():
        if _kind_of(path) is kind:
            for trial, record in _beside(trials, path, kind):
                yield trial, _method_of(stage), record


def _method_of(stage: str) -> str:
    """Or else the name in `predict_<name>` or `elicit_<name>`."""
    return _OWNERS.get(stage) or stage.partition("_")[2]


def _beside(others: list[U], path: Path | None, kind: type[T]) -> Iterable[tuple[U, T]]:
    """Nothing, if no configured method needed the stage, and nothing for where it failed."""
    both = zip(others, _outcomes(path, kind), strict=True) if path else ()
    return [(other, record) for other, record in both if not isinstance(record, Failure)]


def rows_of(trial: Trial, columns: Columns, **constants: str) -> list[Row]:
    return [
        {**trial.coordinates, **constants, **dict(zip(columns, values, strict=True))}
        for values in zip(*columns.values(), strict=True)
    ]


def with_coordinates(rows: Iterable[Row], **types: str) -> pd.DataFrame:
    types = _COORDINATES | types
    return pd.DataFrame(rows, columns=list(types)).astype(types)
