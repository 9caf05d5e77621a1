"""How a model's method fares on judgements that it was not shown."""

import warnings
from collections import Counter
from dataclasses import dataclass
from functools import partial

from threadpoolctl import threadpool_limits

from robustpref.errors import InputError
from robustpref.fitting import Progress, Refit, fit_like
from robustpref.method_options import Options
from robustpref.model import Model
from robustpref.options import validated
from robustpref.parallel import in_processes, threads
from robustpref.subsets.experiments.metrics import COUNTS, confusion, ratios
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.experiments.validation import split
from robustpref.subsets.methods import CHAINS, METHODS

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
    options = dict(validated(Options, model._options))
    # A fit that runs chains side by side keeps that many threads busy by itself.
    threads_each = options[CHAINS.name] if CHAINS.name in METHODS[model.method].options() else 1
    one_by_one = len(trials) == 1 or threads() < 2 * threads_each

    def report(done: int, share: float) -> None:
        if progress:
            progress((done + share) / len(trials))

    # A test of the error has no need of chains that agree on every term.
    test = partial(_test, partial(fit_like(model), sparse_budget=1), len(trials))
    folds = [  # Another process cannot report its progress.
        partial(test, trial, partial(report, done) if one_by_one else None)
        for done, trial in enumerate(trials)
    ]
    for done, found in enumerate(in_processes(folds, threads_each)):
        counts.update(found)
        report(done, 1)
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


def _test(fit: Refit, n_folds: int, trial: Trial, progress: Progress | None) -> dict[str, int]:
    """Folds that may run side by side do their algebra on one thread, so that it rounds alike."""
    asked, some = trial.questions, slice(None, None, -(-len(trial.questions.a) // _MOST_PAIRS))
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),
        threadpool_limits(1 if n_folds > 1 else None),
    ):
        fitted = fit(trial.preferences, seed=trial.seed, progress=progress)
        return confusion(fitted._fitted.verdicts(asked.a[some], asked.b[some]), asked.answers[some])
