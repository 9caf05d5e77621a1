import numpy as np
import pytest

from robustpref.subsets.ror import feasibility
from robustpref.subsets.ror.feasibility import MIN_MARGIN, find_utility


def random_rows(rng):
    """Oriented by a utility, but for a few."""
    rows = rng.integers(-1, 2, size=(rng.integers(2, 60), rng.integers(2, 12))).astype(float)
    signs = np.where(rows @ rng.normal(size=rows.shape[1]) < 0, -1, 1)
    return rows * (signs * rng.choice([1, -1], len(rows), p=[0.97, 0.03]))[:, None]


def test_newtons_method_agrees_with_the_linear_program():
    rng, seen = np.random.default_rng(0), set()
    for rows in (random_rows(rng) for _ in range(300)):
        found = feasibility._by_newton(rows)
        assert (found is None) == (find_utility(rows) is None)
        assert found is None or (rows @ found).min() >= MIN_MARGIN
        seen.add(found is None)
    assert seen == {True, False}


@pytest.mark.parametrize(("rows", "fits"), [([[1, 0], [-1, 1]], True), ([[1, 0], [-1, 0]], False)])
def test_the_linear_program_takes_over_from_a_newton_that_stalls(monkeypatch, rows, fits):
    monkeypatch.setattr(feasibility, "_LARGE", 0)
    monkeypatch.setattr(feasibility, "_DAMPING", 1e9)
    assert (find_utility(np.array([*rows, rows[0]], dtype=float)) is not None) == fits
