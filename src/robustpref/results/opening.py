"""One data set's stages in the cache, found by its coordinates."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import some
from robustpref.pipeline.engine.job import describe
from robustpref.pipeline.engine.places import CACHE, NEEDS, RESULTS
from robustpref.pipeline.engine.store import Failure, load, load_outcomes, read_header
from robustpref.subsets.data import alternatives
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.experiments.parameters import PARAMETERS, SOURCE
from robustpref.subsets.experiments.trial import Trial, Verdicts
from robustpref.subsets.fitted.notes import left_out_columns
from robustpref.subsets.fitted.term_tables import candidate_terms
from robustpref.subsets.ror.records import Repair
from robustpref.subsets.theta.records import Selection
from robustpref.subsets.utility.gp import GaussianProcess, Posterior
from robustpref.subsets.utility.weights import Weights

T = TypeVar("T")

_COORDINATES = ("dataset", *SOURCE, *PARAMETERS, "replicate")


class Stages:
    """What each stage made of one data set of bundles. Get one from `stages`.

    Where a setting was swept, the stages are those of its first value.

    Attributes
    ----------
    coordinates : dict
        The data set's, as in the Parquet files.
    preferences : Preferences
        What the methods learned from.
    seed : int
        Give it to `fit` with those preferences to get the pipeline's model.
    names : list of str
        The stages that have finished on its block.
    """

    def __init__(self, files: Mapping[str, Path], place: int) -> None:
        self._files, self._place = files, place
        self._trial = load(files["data"], Trial)[place]
        self.coordinates, self.seed = self._trial.coordinates, self._trial.seed
        self.preferences: Preferences = self._trial.preferences
        self.names = [name for name in files if name != "data"]

    def __repr__(self) -> str:
        return f"Stages({describe(self.coordinates)})"

    def truth(self) -> pd.DataFrame:
        """The generator's terms and their weights. It is empty for a file of yours."""
        terms = self._named(self._trial.true_theta)
        return pd.DataFrame({"term": terms, "weight": self._trial.true_weights})

    def test_pairs(self) -> pd.DataFrame:
        """Each pair, how often in truth `a_better`, `b_better` and `tied`, and each method's
        verdict. A method that failed here has no column."""
        asked = self._trial.questions
        table = pd.DataFrame({"a": self._bundles(asked.a), "b": self._bundles(asked.b)})
        table[["a_better", "b_better", "tied"]] = asked.answers.reshape(-1, 3)
        for name in (name for name in self.names if name.startswith("predict_")):
            given = load_outcomes(self._files[name], Verdicts)[self._place]
            if isinstance(given, Verdicts):
                table.insert(table.shape[1], name.removeprefix("predict_"), given.values, True)
        return table

    def gp(self) -> pd.DataFrame:
        """The Gaussian process's `utility` of each training bundle, and its standard deviation
        `sd`. The table's `attrs` hold the chosen `noise` and `kernel`, and their `log_evidence`."""
        process = self._record("gp", GaussianProcess)
        found, bundles = Posterior(self.preferences, process), self.preferences.alternatives
        table = pd.DataFrame({"bundle": self._bundles(bundles), "utility": found.mean})
        table["sd"] = np.sqrt(np.maximum(np.diag(found.covariance()), 0))
        table.attrs = {key: getattr(process, key) for key in ("noise", "kernel", "log_evidence")}
        return table

    def weights(self) -> pd.DataFrame:
        """The posterior `mean` and standard deviation `sd` of each candidate term's weight."""
        found = self._record("weights", Weights)
        spread = np.sqrt(np.maximum(np.diag(found.covariance), 0))
        return pd.DataFrame({"term": self._named(found.theta), "mean": found.mean, "sd": spread})

    def chain(self, method: str = "ror_map") -> pd.DataFrame:
        """Each candidate term, whether that method's chain `selected` it, and the share of its
        steps that held it, as `probability`. The table's `attrs` hold the `acceptance_rate`."""
        selection = self._record(f"theta_{method}", Selection)
        columns = candidate_terms(self.preferences, selection)
        shown = ("term", "size", "selected", "probability", "weight", "evidence")
        table = pd.DataFrame({name: columns[name] for name in shown})
        table.attrs = {"acceptance_rate": selection.acceptance_rate}
        return table

    def trace(self, method: str = "ror_map") -> pd.DataFrame:
        """That chain's `n_terms` and `log_posterior` after about 300 evenly spaced numbers of
        steps. The burn-in ends at `step` 0, and the log-posterior starts at 0."""
        return pd.DataFrame(self._record(f"theta_{method}", Selection).trace.columns())

    def dropped(self, method: str = "ror_map") -> pd.DataFrame:
        """The preferences that the repair for that method dropped, each with its reason."""
        repair = self._record(f"repair_{method}", Repair)
        return pd.DataFrame(left_out_columns(self.preferences, repair))

    def _record(self, stage: str, kind: type[T]) -> T:
        if stage not in self._files:
            raise InputError(
                f"the stage {stage} has not run here. These have: {some(self.names, 30)}"
            )
        if isinstance(record := load_outcomes(self._files[stage], kind)[self._place], Failure):
            raise InputError(f"this data set failed in the stage {record}")
        return record

    def _named(self, terms: Any) -> list[str]:
        return [alternatives.describe_term(term, self.preferences.attributes) for term in terms]

    def _bundles(self, rows: Any) -> list[str]:
        return [alternatives.describe(row, self.preferences.attributes) for row in rows]


def stages(folder: str | os.PathLike[str], **coordinates: Any) -> Stages:
    """Open one data set of the latest run in that folder, which need not have finished.

    Parameters
    ----------
    folder
        Such as `results`, or a named experiment's folder within it. Its cache must be there.
    coordinates
        As many of the columns of `metrics.parquet` as it takes to single out the data set, such as
        `protocol="pairs", n_preferences=50, replicate=0`. A file's are `dataset` and `replicate`,
        which is the fold, or None for the fit on the whole file.
    """
    if unknown := [name for name in coordinates if name not in _COORDINATES]:
        raise InputError(f"{unknown[0]!r} is no coordinate; {suggestion(unknown[0], _COORDINATES)}")
    found = [*_data_sets(Path(folder))]
    for name, value in coordinates.items():
        known = _values(found, name)
        if not (found := [each for each in found if _equal(each[0].get(name), value)]):
            raise InputError(f"no data set has {name}={value} there. Choose from {some(known, 20)}")
    if len(found) > 1:
        taken = {name: [v for v in _values(found, name) if v != "None"] for name in _COORDINATES}
        choices = "; ".join(f"{name} ({some(own, 6)})" for name, own in taken.items() if own[1:])
        raise InputError(f"{len(found):,} data sets fit. Also give some of these: {choices}")
    return Stages(*found[0][1:])


def _values(found: list[Any], name: str) -> list[str]:
    return [*dict.fromkeys(str(coordinates.get(name)) for coordinates, *_ in found)]


def _equal(own: Any, given: Any) -> bool:
    """The value may come from a row of a table, or as text from the command line."""
    if own is None:
        return bool(pd.isna(given)) or str(given).lower() in ("", "none", "null")
    if isinstance(own, str):
        return own == str(given)
    return bool(pd.notna(number := pd.to_numeric(given, errors="coerce")) and number == own)


def _data_sets(root: Path) -> Iterator[tuple[dict[str, Any], dict[str, Path], int]]:
    """The coordinates of each, its block's files by stage, and its place in them."""
    results = root.resolve().parents[1] if root.resolve().parent.name == "experiments" else root
    listed = (root / NEEDS).read_text(encoding="utf-8") if (root / NEEDS).is_file() else ""
    blocks = defaultdict[Path, dict[str, Path]](dict)
    for name in (name for name in listed.splitlines() if name.startswith(f"{CACHE}/subsets/")):
        file = results / Path(name).relative_to(RESULTS)
        blocks[file.parent].setdefault(file.stem.partition("-")[0], file)
    finished = [{n: file for n, file in own.items() if file.exists()} for own in blocks.values()]
    if not (finished := [files for files in finished if "data" in files]):
        raise InputError(f"{root} has no cached data set of bundles. Run the pipeline first")
    for files in finished:
        for place, record in enumerate(read_header(files["data"])["records"]):
            yield record["coordinates"], files, place
