"""The support vector baseline (§4.2): one linear utility on θ, with no notion of doubt."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from robustpref.arrays import Bools, Floats, Ints
from robustpref.errors import SolverError
from robustpref.subsets.preferences import Preferences
from robustpref.subsets.terms import differences, features

_MAX_ITERATIONS = 10_000_000
_TOLERANCE = 1e-6
# The hinge loss often ties two alternatives exactly, and solver noise must not break the tie.
_TIE_WIDTH = 1e-5


def fit_svc(preferences: Preferences, theta: Bools, c: float) -> Floats:
    """The weights. Each preference also enters mirrored, so the best intercept is zero."""
    if len(theta) == 0:
        return np.empty(0)
    rows = differences(preferences, theta)
    svc = LinearSVC(
        C=c,
        tol=_TOLERANCE,
        loss="hinge",
        fit_intercept=False,
        max_iter=_MAX_ITERATIONS,
        random_state=0,
    )
    labels, counts = np.repeat([1, 0], len(rows)), np.tile(preferences.counts, 2)
    with warnings.catch_warnings(action="error", category=ConvergenceWarning):
        try:
            svc.fit(np.vstack([rows, -rows]), labels, sample_weight=counts)
        except ConvergenceWarning:
            raise SolverError("the SVC did not converge; try a smaller svc_c") from None
    return svc.coef_[0]


def svc_verdicts(theta: Bools, weights: Floats, a: Bools, b: Bools) -> Ints:
    lead = (features(a, theta) - features(b, theta)) @ weights
    width = _TIE_WIDTH * np.abs(weights).max(initial=0)
    return (lead > width).astype(np.int64) - (lead < -width)
