"""A baseline: logistic regression on the preferences, with an L1 penalty on the interactions."""

import warnings
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm._base import _fit_liblinear

from robustpref.core.arrays import Bools, Floats
from robustpref.core.errors import SolverError
from robustpref.core.seeds import generator
from robustpref.subsets.data.preferences import Preferences, refuse_if_too_large
from robustpref.subsets.utility.linear import Linear
from robustpref.subsets.utility.terms import count_terms, differences, terms_to_try

_FOLDS = 5
_STRENGTHS = np.logspace(-1.5, 2, 11)  # C, the inverse of the penalty.
_ITEM_DISCOUNT = 3.0  # On the single items' penalty. Without any, separable data have no optimum.
_MAX_ITERATIONS = 5_000


def fit_lasso(preferences: Preferences, max_terms: int, seed: int) -> Linear:
    """On the highest degree that `max_terms` allows, at the penalty of the least held-out loss."""
    refuse_if_too_large(preferences)
    n_items = len(preferences.items)
    degree = max(d for d in range(1, n_items + 1) if d == 1 or count_terms(n_items, d) <= max_terms)
    theta = terms_to_try(preferences, degree)
    scales = np.where(theta.sum(axis=1) == 1, _ITEM_DISCOUNT, 1.0)
    rows = sparse.csr_matrix(differences(preferences, theta) * scales)
    counts = preferences.strict.weights
    losses = np.zeros(len(_STRENGTHS))
    for train, test in _folds(preferences, generator(seed, "lasso")):
        for place, strength in enumerate(_STRENGTHS):
            weights = _regress(rows[train], counts[train], strength)
            losses[place] += counts[test] @ np.logaddexp(0, -(rows[test] @ weights))
    strength = _STRENGTHS[losses.argmin()] if losses.any() else 1.0
    weights = _regress(rows, counts, strength) * scales
    return Linear(theta[weights != 0], weights[weights != 0], preferences.scaled)


def _folds(preferences: Preferences, rng: np.random.Generator) -> Iterator[tuple[Bools, Bools]]:
    """A pair is held out along with every other that shares its luck, and with its reverse."""
    sources = preferences.block.sources(np.sort(preferences.pairs))
    places = rng.permutation(sources.max() + 1)[sources] % _FOLDS
    for fold in range(_FOLDS):
        if (test := (places == fold).any(axis=1)).any() and not test.all():
            yield ~test, test


def _regress(rows: sparse.csr_matrix, counts: np.ndarray, strength: float) -> Floats:
    """By liblinear. Every other row is turned round, since it needs two classes.

    scikit-learn 1.10 deprecates the public way to liblinear's logistic regression. The solver that
    it offers instead is several times slower here and changes verdicts, so this calls the function
    beneath, and pyproject.toml bounds the version.
    """
    if rows.shape[0] == 1:
        rows, counts = sparse.vstack([rows, rows]), np.repeat(counts / 2, 2)
    signs = np.resize([1.0, -1.0], rows.shape[0])
    with warnings.catch_warnings(action="error", category=ConvergenceWarning):
        try:
            weights, _, _ = _fit_liblinear(
                sparse.csr_matrix(sparse.diags(signs) @ rows),
                signs,
                C=strength,
                fit_intercept=False,
                intercept_scaling=1,
                class_weight=None,
                penalty="l1",
                dual=False,
                verbose=0,
                max_iter=_MAX_ITERATIONS,
                tol=1e-3,
                random_state=0,
                loss="logistic_regression",
                sample_weight=counts,
            )
        except ConvergenceWarning:
            raise SolverError("the lasso did not converge; try a smaller max_terms") from None
    return weights[0]
