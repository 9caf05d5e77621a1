"""Past the paper's size: the time and memory of a fit and 100 verdicts, on one thread."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import robustpref as rp
from benchmarks.measuring import Line, in_a_new_process, timed
from benchmarks.settings import paper_trial
from robustpref import rankings as rk
from robustpref.labels.metrics import kendall_tau
from robustpref.subsets.experiments.metrics import confusion, ratios

_PENDIGITS = Path(__file__).parents[2] / "shared/data/rankings/orderings/pendigits.txt"
_CASES = [
    *(
        ("sparse", protocol, n_items)
        for protocol in ("pairs", "tiers")
        for n_items in (8, 12, 20, 50)
    ),
    *(("ror_analytic", "tiers", n_items) for n_items in (8, 12, 20, 50)),
    ("ror_analytic", "pairs", 8),
    ("ror_analytic", "pairs", 20),
    *((m, "tiers", 20) for m in ("ror_map", "ror_degree", "ror_simplest", "svc", "gp", "lasso")),
]


def run() -> Iterator[Line]:
    _fit("sparse", "tiers", 8)  # These two compile, if need be.
    _fit("ror_analytic", "pairs", 8)
    for method, protocol, n_items in _CASES:
        (seconds, outcome), megabytes = in_a_new_process(_fit, method, protocol, n_items)
        work = f"`{method}`, `{protocol}`, {n_items} items, 6,000 preferences: {outcome}"
        yield Line(work, seconds, megabytes=megabytes)
    seconds, megabytes = in_a_new_process(_degree, 50)
    yield Line("`degree`, `pairs`, 50 items, 6,000 preferences", seconds, megabytes=megabytes)
    for method in ("nearest", "auto") if _PENDIGITS.exists() else ():
        (seconds, outcome), megabytes = in_a_new_process(_rank, method)
        yield Line(f"`{method}` on pendigits: {outcome}", seconds, megabytes=megabytes)


def _degree(n_items: int) -> float:
    preferences = paper_trial(n_items=n_items, n_preferences=6_000).preferences
    return timed(lambda: rp.degree(preferences))[1]


def _rank(method: str) -> tuple[float, str]:
    table = np.loadtxt(_PENDIGITS, delimiter=",")
    features, ranks = table[:, :16], table[:, 16:].argsort(axis=1) + 1.0
    test = np.arange(len(table)) % 10 == 0

    def work() -> str:
        ranker = rk.LabelRanker(method).fit(features[~test], ranks[~test])
        ranker.predict_partial(features[test])
        return f"τ {kendall_tau(ranker.predict(features[test]), ranks[test]):.2f}"

    outcome, seconds = timed(work)
    return seconds, outcome


def _fit(method: str, protocol: str, n_items: int) -> tuple[float, str]:
    trial = paper_trial(protocol=protocol, n_items=n_items, n_preferences=6_000)

    def work() -> str:
        try:
            with warnings.catch_warnings(record=True) as caught:
                model = rp.fit(trial.preferences, method)
        except rp.InputError:
            return "refused"
        verdicts = model.compare(trial.questions.a, trial.questions.b)
        f_score = ratios(confusion(verdicts, trial.questions.answers))["f_score"]
        return f"F {f_score:.2f}" + (", with a warning" if caught else "")

    outcome, seconds = timed(work)
    return seconds, outcome
