"""Every run's verdicts as a table of metrics, and on request pair by pair."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robustpref.pipeline.engine.store import load
from robustpref.pipeline.own_code import own_scores
from robustpref.pipeline.subsets.gather import with_coordinates
from robustpref.subsets.data.alternatives import describe, for_users
from robustpref.subsets.experiments.metrics import choice_scores, confusion, ratios
from robustpref.subsets.experiments.names import CHOICE_SCORES, COUNTS, RATIOS
from robustpref.subsets.experiments.trial import Trial, Verdicts


class Answered(NamedTuple):
    """One run on one block."""

    stem: str  # Of its file.
    trials: list[tuple[Trial, Verdicts]]

    @property
    def method(self) -> str:
        return self.stem.partition("-")[0].removeprefix("predict_")


def answered(inputs: Sequence[Path]) -> Iterator[Answered]:
    """Each block's data come before its verdicts."""
    for path in inputs:
        if path.stem == "data":
            trials = load(path, Trial)
        else:
            both = zip(trials, load(path, Verdicts), strict=True)
            # The fit on a whole file holds nothing out.
            yield Answered(path.stem, [each for each in both if len(each[0].questions.answers)])


def metrics(run: Answered, own_metrics: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    rows = []
    for trial, verdicts in run.trials:
        counts = confusion(verdicts.values, trial.questions.answers)
        about = {"n_preferences_actual": len(trial.preferences), "method": run.method}
        scores = ratios(counts) | choice_scores(verdicts.shares, trial.offers.sizes)
        own = own_scores(own_metrics, **_for_a_metric(trial, verdicts)) if own_metrics else {}
        rows.append({**trial.coordinates, **about, **counts, **scores, **own})
    numbers = [*RATIOS, *CHOICE_SCORES, *(each["name"] for each in own_metrics)]
    types = dict.fromkeys(COUNTS, "int64") | dict.fromkeys(numbers, "float64")
    return with_coordinates(rows, n_preferences_actual="int64", method="string", **types)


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
    return pd.concat(frames)


def warnings(run: Answered) -> list[str]:
    """For a method of the user's whose probabilities could not be used."""
    faults = [given.warning for _, given in run.trials if given.warning]
    return [f"The probabilities of {run.method} were left out. {why}" for why in faults[-1:]]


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
