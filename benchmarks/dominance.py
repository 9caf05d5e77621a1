"""Every pair of the 256 subsets, against a linear program per direction."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.optimize import linprog

import robustpref as rp
from benchmarks.measuring import Line, agree, timed
from benchmarks.settings import paper_trial
from robustpref.core.arrays import Bools, Floats
from robustpref.subsets.experiments.judges import as_rows
from robustpref.subsets.utility.terms import differences, features, terms_up_to

from oracles import programs

_PAIRS = 256 * 255 // 2
_DATA_SETS = 3
_SAMPLE, _CBC_SAMPLE = 60, 8  # Pairs per data set on which a baseline is timed.


def run() -> Iterator[Line]:
    _one("θ_d", 0, 0)  # Compiles, if need be.
    # With α = 4/256 the generator's θ has 12 terms, so it fits the preferences.
    for name, alpha in (("a 12-term θ", 4 / 256), ("θ_true", 0.1), ("θ_d", 0.1)):
        ours, scipy, cbc = np.mean([_one(name, alpha, r) for r in range(_DATA_SETS)], axis=0)
        yield Line(f"All {_PAIRS:,} pairs, {name}", ours, "SciPy's `linprog`", scipy, 100)
        yield Line(f"All {_PAIRS:,} pairs, {name}", ours, "PuLP with CBC", cbc)


def _one(name: str, alpha: float, replicate: int) -> tuple[float, float, float]:
    trial, subsets = paper_trial(replicate, alpha=alpha), as_rows(np.arange(256), 8)
    preferences = trial.preferences
    theta = terms_up_to(8, rp.degree(preferences)) if name == "θ_d" else trial.true_theta
    terms = [np.flatnonzero(term) for term in theta]
    beats, ours = timed(lambda: rp.RobustOrder(preferences, terms).relation(subsets))

    rng = np.random.default_rng(replicate)
    sample = np.array([rng.choice(256, 2, replace=False) for _ in range(_SAMPLE)])
    expected = [int(beats[a, b]) - int(beats[b, a]) for a, b in sample]
    by_scipy = partial(_by_scipy, differences(preferences, theta), features(subsets, theta))
    found, scipy = timed(lambda: [by_scipy(a, b) - by_scipy(b, a) for a, b in sample])
    agree(found == expected, f"dominance under {name}")
    found, cbc = timed(lambda: _by_cbc(preferences, theta, subsets[sample[:_CBC_SAMPLE]]))
    agree(found == expected[:_CBC_SAMPLE], f"dominance under {name}, by CBC")
    return ours, scipy * _PAIRS / _SAMPLE, cbc * _PAIRS / _CBC_SAMPLE


def _by_scipy(rows: Floats, held: Floats, a: int, b: int) -> int:
    """1 if no utility satisfies the preferences and has f(b) ≥ f(a)."""
    constraints, limits = np.vstack([-rows, held[a] - held[b]]), np.append(-np.ones(len(rows)), 0)
    result = linprog(np.zeros(rows.shape[1]), constraints, limits, bounds=(None, None))
    agree(result.status in (0, 2), "whether the linear program can be solved")
    return int(result.status == 2)


def _by_cbc(preferences: rp.Preferences, theta: Bools, questions: Bools) -> list[int]:
    pairs, terms = programs.set_pairs(preferences), programs.as_sets(theta)
    with programs.solving_with_cbc():
        return [programs.verdict(pairs, terms, *programs.as_sets(pair)) for pair in questions]
