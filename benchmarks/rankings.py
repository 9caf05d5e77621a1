"""Plackett–Luce fits against choix, and critical β against SciPy's optimiser."""

from collections.abc import Iterator
from functools import partial

import choix
import numpy as np
from scipy.optimize import minimize

from benchmarks.measuring import Line, agree, timed
from robustpref import rankings as rk
from robustpref.core.arrays import Floats, Ints
from robustpref.labels.rankers.local import LocalModels, Neighbourhoods

_NEIGHBOURHOODS, _SIZE = 1_000, 15
_SAMPLE = 100  # Of them, on which choix is timed.
_TOLERANCE = 1e-6


def run() -> Iterator[Line]:
    yield from map(_fits, (6, 16))
    yield _critical(16)


def _orderings(n_labels: int, size: int) -> Ints:
    """From close strengths, so that a finite maximum exists and both sides have one objective."""
    return rk.sample_orderings(np.linspace(1, 3, n_labels), size, seed=0)


def _fits(n_labels: int) -> Line:
    orderings = _orderings(n_labels, total := _NEIGHBOURHOODS * _SIZE)
    starts, ranks = np.arange(0, total + 1, _SIZE), orderings.argsort(axis=1) + 1.0
    found = Neighbourhoods(ranks, starts, np.arange(total), np.ones(total))
    models, ours = timed(lambda: LocalModels.around(found, ""), repeats=3)
    groups = orderings.reshape(-1, _SIZE, n_labels)[:_SAMPLE].tolist()
    routines = {
        "ilsr_rankings": partial(choix.ilsr_rankings, n_labels, tol=_TOLERANCE),
        "mm_rankings": partial(choix.mm_rankings, n_labels, tol=_TOLERANCE),
        "opt_rankings": partial(choix.opt_rankings, n_labels, alpha=0, tol=_TOLERANCE),
    }
    fastest = min(
        routines, key=lambda name: timed(lambda: list(map(routines[name], groups[:3])))[1]
    )
    expected, theirs = timed(lambda: np.array(list(map(routines[fastest], groups))))
    gaps = models.log_strengths[:_SAMPLE] - expected
    agree(np.ptp(gaps, axis=1).max() < 1e-4, "the log-strengths")
    work = f"{_NEIGHBOURHOODS:,} Plackett–Luce fits, {n_labels} labels"
    return Line(work, ours, f"choix's `{fastest}`", theirs * _NEIGHBOURHOODS / _SAMPLE, 30)


def _critical(n_labels: int) -> Line:
    orderings = _orderings(n_labels, _SIZE)
    data = rk.Rankings.from_orderings(orderings.tolist())
    critical, ours = timed(lambda: rk.critical_betas(data), repeats=5)
    expected, theirs = timed(lambda: _critical_by_scipy(orderings), repeats=2)
    agree(np.allclose(np.log(critical), np.log(expected), atol=1e-4), "the critical β")
    return Line(
        f"Critical β for all pairs, {n_labels} labels", ours, "SciPy's optimiser", theirs, 50
    )


def _critical_by_scipy(orderings: Ints) -> Floats:
    """SLSQP on a vectorised likelihood, from the estimate, for each pair that it orders."""

    def cost(theta: Floats) -> float:
        listed = theta[orderings[:, ::-1]]
        return float((np.logaddexp.accumulate(listed, axis=1) - listed).sum())

    n, options = orderings.shape[1], {"ftol": 1e-9}
    peak, critical = minimize(cost, np.zeros(n), method="SLSQP", options=options), np.ones((n, n))
    for k, m in np.argwhere(peak.x[:, None] > peak.x):
        reversed_ = {"type": "ineq", "fun": lambda theta, k=k, m=m: theta[m] - theta[k]}
        best = minimize(cost, peak.x, method="SLSQP", constraints=reversed_, options=options)
        critical[k, m] = np.exp(peak.fun - best.fun)
    return critical
