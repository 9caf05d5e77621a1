"""The fit and the cut that need no compiling, against the compiled ones."""

import numpy as np
import pytest

from robustpref import rankings as rk
from robustpref.labels import packed
from robustpref.labels.imprecise.bounds import bounded_cut
from robustpref.labels.imprecise.critical import order_at
from robustpref.labels.pl.choices import Choices, Compiled
from robustpref.labels.pl.fitting import _efron, fit_at
from robustpref.labels.pl.summit import Summit

from polls import votes
from support import random_rankings


def some_data(seed):
    if seed % 3:
        return random_rankings(seed, most_labels=9)
    rng = np.random.default_rng(seed)
    theta = rng.normal(size=rng.integers(2, 25)) * rng.choice([0.3, 3])
    return votes(rng, theta, rng.integers(1, 300), ties=rng.choice([0, 0.4]), unevenness=1)


@pytest.mark.parametrize("seed", [*range(24), 77, 103, 236, 251, 301, 325, 421, 454])
def test_the_same_fit_and_the_same_cuts(seed):
    data = some_data(seed)
    summit, critical, expected = Summit(data), rk.critical_betas(data), _efron(data, "newton")
    fit = fit_at(summit, data)
    np.testing.assert_allclose(fit.log_strengths, expected.log_strengths, atol=1e-6)
    np.testing.assert_allclose(fit.standard_errors, expected.standard_errors, rtol=1e-4)
    assert (fit.log_likelihood, fit.notes) == (
        pytest.approx(expected.log_likelihood, abs=1e-6),
        expected.notes,
    )
    for beta in (1, 0.9, 0.5, 0.1, 1e-4, 0):
        np.testing.assert_array_equal(bounded_cut(summit, beta), order_at(critical, beta))


@pytest.mark.parametrize("seed", range(8))
def test_both_likelihoods_agree(seed):
    data = random_rankings(seed)
    n = len(data.labels)
    points = np.random.default_rng(seed).normal(size=(n, 3)) * 3
    ours, theirs = Choices(data.packed, n), Compiled(data.packed, n)
    for way, point in [("evaluate", points[:, 0]), ("evaluate_many", points)]:
        for one, other in zip(getattr(ours, way)(point), getattr(theirs, way)(point), strict=True):
            np.testing.assert_allclose(one, other, atol=1e-10)


def test_pieces_hold_every_row_once(monkeypatch):
    monkeypatch.setattr(packed, "_PAIRS_A_PIECE", 12)
    data = random_rankings(5).packed
    pieces = [piece for _, piece in packed.pieces(data)]
    assert len(pieces) > 1
    assert np.concatenate([piece.labels for piece in pieces]).tolist() == data.labels.tolist()
