from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import linprog

import robustpref as rp
from robustpref.subsets.ror import dominance, simplex

from support import every_subset, generated


def random_cone(rng):
    """Few values, so with repeated and dependent rows, unused terms and equal alternatives."""
    size = rng.integers(1, 9)
    held = (rng.random((7, size)) < rng.random(size)).astype(np.int8)
    utility = rng.choice([-2.0, -1.0, 1.0, 3.0], size)
    a, b = rng.integers(len(held), size=(2, rng.integers(1, 25)))
    rows = np.vstack([held[a] - held[b], rng.integers(-1, 2, (rng.integers(6), size))])
    return rows[rows @ utility > 0].astype(float), utility, held


def by_linprog(rows, gap):
    found = linprog(gap, -rows, np.zeros(len(rows)), bounds=(-1, 1), options={"presolve": False})
    return simplex.INSIDE if found.fun > -1e-7 else simplex.OUTSIDE


PAIRS = np.array(list(permutations(range(7), 2)))


@pytest.mark.parametrize("most_numbers", [2**21, 1])
def test_each_gap_lies_where_a_linear_program_puts_it(monkeypatch, most_numbers):
    monkeypatch.setattr(simplex, "_MOST_NUMBERS", most_numbers)
    rng = np.random.default_rng(most_numbers)
    for _ in range(25):
        rows, utility, held = random_cone(rng)
        expected = [by_linprog(rows, held[a] - held[b]) for a, b in PAIRS]
        assert simplex.settle(rows, utility, held, PAIRS).tolist() == expected


def test_faulty_vertices_raise_doubts_and_give_no_wrong_answer(monkeypatch):
    rng, settle, doubts = np.random.default_rng(0), simplex._settle, 0

    def with_faults(rows, columns, terms, pairs, vertices, values):
        vertices.edges[:] *= rng.random(vertices.edges.shape) < 0.8
        vertices.tight[:] = rng.integers(-1, len(rows), vertices.tight.shape)
        return settle(rows, columns, terms, pairs, vertices, values)

    for _ in range(200):
        cone = random_cone(rng)
        expected = simplex.settle(*cone, PAIRS)
        with monkeypatch.context() as patch:
            patch.setattr(simplex, "_settle", with_faults)
            found = simplex.settle(*cone, PAIRS)
        doubtful = found == simplex.DOUBTFUL
        assert (found == expected)[~doubtful].all()
        doubts += doubtful.sum()
    assert doubts > 100


def test_doubts_are_settled_one_by_one(monkeypatch):
    trial, subsets = generated(0, n_preferences=60), every_subset(5)
    order = rp.RobustOrder(trial.preferences, list(map(np.flatnonzero, trial.true_theta)))
    expected = order.relation(subsets)
    monkeypatch.setattr(dominance, "_MUCH_WORK", 0)
    monkeypatch.setattr(simplex, "settle", lambda *a: np.full(len(a[-1]), simplex.DOUBTFUL))
    assert expected.any()
    assert (order.relation(subsets) == expected).all()
