"""Every run's verdicts as a table of metrics, and on request pair by pair."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robustpref.pipeline.engine.store import Failure, load, load_outcomes
from robustpref.pipeline.failures import Failed
from robustpref.pipeline.own_code import own_scores
from robustpref.pipeline.subsets.gather import with_coordinates
from robustpref.subsets.data.alternatives import describe, for_users
from robustpref.subsets.experiments.metrics import choice_scores, confusion, ratios
from robustpref.subsets.experiments.names import CHOICE_SCORES, COUNTS, RATIOS
from robustpref.subsets.experiments.trial import Trial, Verdicts


class Answered(NamedTuple):
    """One run on one block."""

    stem: str  # Of its file.
    outcomes: list[tuple[Trial, Verdicts | Failure]]

    @property
    def trials(self) -> list[tuple[Trial, Verdicts]]:
        return [(trial, given) for trial, given in self.tested if isinstance(given, Verdicts)]

    @property
    def tested(self) -> list[tuple[Trial, Verdicts | Failure]]:
        """The fit on a whole file holds nothing out."""
        return [each for each in self.outcomes if len(each[0].questions.answers)]

    @property
    def method(self) -> str:
        return self.stem.partition("-")[0].removeprefix("predict_")


def answered(inputs: Sequence[Path]) -> Iterator[Answered]:
    """Each block's data come before its verdicts."""
    for path in inputs:
        if path.stem == "data":
            trials = load(path, Trial)
        else:
            yield Answered(path.stem, [*zip(trials, load_outcomes(path, Verdicts), strict=True)])


def metrics(run: Answered, own_metrics: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """A failure has no counts, so that it has no ratios either."""
    rows = []
    for trial, given in run.tested:
        row: dict[str, Any] = {"n_preferences_actual": len(trial.preferences), "method": run.method}
        if isinstance(given, Failure):
            row |= dict.fromkeys(COUNTS, 0) | {"stuck": False, "failure": str(given)}
        else:
            counts = confusion(given.values, trial.questions.answers)
            row |= counts | ratios(counts) | choice_scores(given.shares, trial.offers.sizes)
            row |= own_scores(own_metrics, **_for_a_metric(trial, given)) if own_metrics else {}
            row["stuck"] = given.stuck
        rows.append(trial.coordinates | row)
    numbers = [*RATIOS, *CHOICE_SCORES, *(each["name"] for each in own_metrics)]
    types = dict.fromkeys(COUNTS, "int64") | dict.fromkeys(numbers, "float64")
    return with_coordinates(
        rows, n_preferences_actual="int64", method="string", **types, stuck="bool", failure="string"
    )


def verdicts(run: Answered) -> pd.DataFrame:
    frames = []
    for trial, given in run.trials:
        asked, attributes = trial.questions, trial.preferences.attributes
        about = with_coordinates([{**trial.coordinates, "method": run.method}], method="string")
        pairs = {
            "a": [describe(row, attributes) for row in asked.a],
            "b": [describe(row, attributes) for row in asked.b],
            "verdict": given.values,
            "probability": given.probability if len(given.probability) else np.nan,
            **dict(zip(["a_better", "b_better", "tied"], asked.answers.T, strict=True)),
        }
        frames.append(about.merge(pd.DataFrame(pairs), how="cross"))
    return pd.concat(frames) if frames else pd.DataFrame()


def warnings(run: Answered) -> list[str]:
    """For a method of the user's whose probabilities could not be used."""
    faults = [given.warning for _, given in run.trials if given.warning]
    return [f"The probabilities of {run.method} were left out. {why}" for why in faults[-1:]]


def failures(run: Answered) -> list[Failed]:
    return [
        Failed(run.method, trial.coordinates, given)
        for trial, given in run.outcomes
        if isinstance(given, Failure)
    ]


def _for_a_metric(trial: Trial, given: Verdicts) -> dict[str, Any]:
    """A pair that was answered several times stands here once for each answer."""
    asked = trial.questions
    cells = np.repeat(np.arange(asked.answers.size), asked.answers.ravel())
    pairs = cells // 3
    return {
        "verdicts": given.values[pairs],
        "truth": np.array([1, -1, 0])[cells % 3],
        "probability": given.probability[pairs] if len(given.probability) else None,
        "a": for_users(asked.a)[pairs],
        "b": for_users(asked.b)[pairs],
    }
