"""How a model's method fares on judgements that it was not shown."""

import warnings
from collections import Counter
from dataclasses import dataclass

from robustpref.errors import InputError
from robustpref.fitting import Progress, fit
from robustpref.model import Model
from robustpref.subsets.data.folds import split
from robustpref.subsets.experiments.metrics import COUNTS, confusion, ratios

_FOLDS = 5
_MANY_ROWS = 1_000  # Past this, one fold tests enough.
_MOST_PAIRS = 5_000  # Per fold.


@dataclass(frozen=True)
class HeldOut:
    folds: int
    pairs: int
    answered: int
    right: int
    wrong: int
    coverage: float
    error: float  # NaN without a verdict on an untied pair.


def held_out(model: Model, progress: Progress | None = None) -> HeldOut | None:
    """None if there are too few judgements to spare any."""
    preferences, counts = model.preferences, Counter(dict.fromkeys(COUNTS, 0))
    try:
        trials = split(preferences, "held out", _FOLDS, model._seed)[1:]
    except InputError:
        return None
    trials = trials[: 1 if len(preferences.table) > _MANY_ROWS else _FOLDS]
    for done, trial in enumerate(trials):

        def report(share: float, done: int = done) -> None:
            if progress:
                progress((done + share) / len(trials))

        with warnings.catch_warnings(action="ignore", category=UserWarning):
            fitted = fit(
                trial.preferences, model.method, seed=trial.seed, progress=report, **model._options
            )
        asked, some = trial.questions, slice(None, None, -(-len(trial.questions.a) // _MOST_PAIRS))
        counts.update(confusion(fitted.compare(asked.a[some], asked.b[some]), asked.answers[some]))
    shares, silent = ratios(counts), counts["UB"] + counts["UW"] + counts["UU"]
    right, wrong = counts["BB"] + counts["WW"], counts["BW"] + counts["WB"]
    total = counts.total()
    return HeldOut(
        len(trials),
        total,
        total - silent,
        right,
        wrong,
        shares["prediction_rate"],
        1 - shares["correctness"],
    )
