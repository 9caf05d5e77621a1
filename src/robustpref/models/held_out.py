"""How a model's method fares on judgements that it was not shown."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from math import isnan

import numpy as np
from threadpoolctl import threadpool_limits

from robustpref.core.errors import InputError
from robustpref.core.options import validated
from robustpref.core.parallel import in_processes, threads
from robustpref.core.seeds import derive_seed, generator
from robustpref.models.fit import Fit
from robustpref.models.fitting import Progress, Refit, fit, fit_like
from robustpref.models.options import Options
from robustpref.subsets.experiments.answers import answer
from robustpref.subsets.experiments.metrics import (
    choice_scores,
    confusion,
    ratios,
)
from robustpref.subsets.experiments.names import CHOICE_SCORES, COUNTS
from robustpref.subsets.experiments.surveys import asked_of_people, fold_of_each_entry
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.experiments.validation import split
from robustpref.subsets.fitted.protocol import Record
from robustpref.subsets.methods import CHAINS, METHODS

_FOLDS = 5
_MANY_ROWS = 1_000  # Past this, one fold tests enough.
_MOST_PAIRS = 5_000  # Per fold.
_MOST_PEOPLE = 400


@dataclass(frozen=True)
class HeldOut:
    folds: int
    pairs: int
    answered: int
    right: int
    wrong: int
    coverage: float
    error: float  # NaN without a verdict on an untied pair.
    beside: tuple[Record, ...] = ()  # For a model of people: its scores, and a pooled model's.


def held_out(learned: Fit, progress: Progress | None = None) -> HeldOut | None:
    """None if there are too few judgements to spare any."""
    preferences, counts = learned.preferences, Counter(dict.fromkeys(COUNTS, 0))
    if METHODS[learned.method].needs_people:
        return _beside_pooled(learned, progress)
    try:
        trials = split(preferences, "held out", _FOLDS, learned.seed)[1:]
    except InputError:
        return None
    trials = trials[: 1 if len(preferences.table) > _MANY_ROWS else _FOLDS]
    options = dict(validated(Options, learned.options))
    # A fit that runs chains side by side keeps that many threads busy by itself.
    threads_each = options[CHAINS.name] if CHAINS.name in METHODS[learned.method].options() else 1
    one_by_one = len(trials) == 1 or threads() < 2 * threads_each
    report = partial(_report, progress, len(trials))
    # A test of the error has no need of chains that agree on every term.
    test = partial(_test, partial(fit_like(learned), sparse_budget=1), len(trials))
    folds = [  # Another process cannot report its progress.
        partial(test, trial, partial(report, done) if one_by_one else None)
        for done, trial in enumerate(trials)
    ]
    for done, found in enumerate(in_processes(folds, threads_each)):
        counts.update(found)
        report(done, 1)
    return _summed_up(len(trials), counts)


def _beside_pooled(learned: Fit, progress: Progress | None) -> HeldOut | None:
    """One fold of each person's tasks, with the answers of only so many people tested."""
    preferences, seed = learned.preferences, derive_seed(learned.seed, "held out")
    block, rng = preferences.block, generator(seed, "tasks")
    held = fold_of_each_entry(block, "tasks", _FOLDS, rng) == 0
    held &= rng.permutation(len(preferences.people))[block.respondents[block.owners]] < _MOST_PEOPLE
    questions, offers = asked_of_people(preferences, held, rng)
    options = validated(Options, learned.options)
    fits = [partial(fit_like(learned), hierarchical_budget=1)]
    fits += [
        partial(fit, method="sparse", **options.used_by("sparse"), sparse_chains=2, sparse_budget=1)
    ]
    counts, scores = [], []
    for done, fit_one in enumerate(fits if len(questions.a) else ()):
        report = partial(_report, progress, len(fits), done)
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                other = fit_one(known := preferences.part(~held), seed=seed, progress=report)
        except InputError:
            return None
        found = answer(
            other.learned.fitted, Trial({}, seed, known, questions, np.empty(0, bool), offers)
        )
        counts.append(confusion(found.values, questions.answers))
        forced = confusion(np.sign(found.probability - 0.5).astype(np.int64), questions.answers)
        own = ratios(counts[-1]) | choice_scores(found.shares, offers.sizes)
        own |= {"accuracy": ratios(forced)["recall"], "error": 1 - own["correctness"]}
        shown = (*CHOICE_SCORES, "accuracy", "prediction_rate", "error")
        scores.append(
            {"method": other.method} | {k: None if isnan(own[k]) else own[k] for k in shown}
        )
    return replace(_summed_up(1, Counter(counts[0])), beside=tuple(scores)) if counts else None


def _report(progress: Progress | None, n_parts: int, done: int, share: float) -> None:
    if progress:
        progress((done + share) / n_parts)


def _summed_up(folds: int, counts: Counter[str]) -> HeldOut:
    shares, silent = ratios(counts), counts["UB"] + counts["UW"] + counts["UU"]
    right, wrong = counts["BB"] + counts["WW"], counts["BW"] + counts["WB"]
    total = counts.total()
    return HeldOut(
        folds,
        total,
        total - silent,
        right,
        wrong,
        shares["prediction_rate"],
        1 - shares["correctness"],
    )


def _test(refit: Refit, n_folds: int, trial: Trial, progress: Progress | None) -> dict[str, int]:
    """Folds that may run side by side do their algebra on one thread, so that it rounds alike."""
    asked, some = trial.questions, slice(None, None, -(-len(trial.questions.a) // _MOST_PAIRS))
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),
        threadpool_limits(1 if n_folds > 1 else None),
    ):
        fitted = refit(trial.preferences, seed=trial.seed, progress=progress)
        return confusion(
            fitted.learned.fitted.verdicts(asked.a[some], asked.b[some]), asked.answers[some]
        )
