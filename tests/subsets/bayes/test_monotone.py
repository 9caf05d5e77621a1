from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from robustpref.subsets.bayes.monotone import directed_pieces, project, tighten
from robustpref.subsets.data.attributes import Category, Flag, Number
from robustpref.subsets.data.grading import grading_of, tents
from robustpref.subsets.utility.terms import features

ATTRIBUTES = Number("x", 1), Number("y", 1), Category("c", ("p", "q", "r")), Flag("f")
GRADES = np.linspace(0, 1, 5)
GRID = np.array([[x, y, *c, f] for x, y, c, f in product(GRADES, GRADES, np.eye(3), [0, 1])])
GRADING = grading_of(GRID, ATTRIBUTES, lambda number, n_values: 4)
PIECES = directed_pieces(ATTRIBUTES, GRADING)
# With these, the conditions are necessary as well as sufficient.
PAIRS = [[1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, -1]]
LARGER = [[1, 1, 0, 1, 0, 0], [1, 0, 0, 0, 1, 0], [1, 0, 1, 0, 0, 1], [1, 0, 0, 0, 1, -1]]


def terms_and_rises(interactions):
    """The rise of the utility over every step of a number, as a function of the values."""
    terms = np.vstack([np.eye(7, 6, k=-1), interactions]).astype(np.int8)
    held = np.hstack([features(GRID, terms), tents(GRID, GRADING)]).reshape(5, 5, 6, -1)
    return terms, np.vstack([np.diff(held, axis=k).reshape(-1, held.shape[-1]) for k in (0, 1)])


def test_a_term_is_the_least_of_its_grades():
    terms, _ = terms_and_rises(PAIRS + LARGER)
    expected = [[min([1, *row[t > 0], *(1 - row[t < 0])]) for t in terms] for row in GRID]
    assert features(GRID, terms).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_projection_is_the_nearest_monotone_utility(seed):
    rng, (terms, _) = np.random.default_rng(seed), terms_and_rises(PAIRS[1:])
    rises = np.unique(terms_and_rises(PAIRS[1:])[1], axis=0)
    factor, start = rng.normal(size=(rises.shape[1], 30)), rng.normal(size=rises.shape[1])
    covariance = factor @ factor.T / 30
    precision = np.linalg.inv(covariance)
    expected = minimize(
        lambda values: (values - start) @ precision @ (values - start),
        start,
        constraints={"type": "ineq", "fun": lambda values: rises @ values},
        tol=1e-10,
    )
    project(PIECES, terms, found := start.copy(), covariance)
    assert np.abs(expected.x - start).max() > 0.3
    np.testing.assert_allclose(found, expected.x, atol=0.02)


def test_any_whole_weights_are_exactly_monotone_once_tightened():
    terms, rises = terms_and_rises(PAIRS + LARGER)
    for values in np.random.default_rng(0).integers(-9, 9, (300, rises.shape[1])).astype(float):
        tighten(PIECES, terms, values)
        assert (rises @ values).min() >= 0
