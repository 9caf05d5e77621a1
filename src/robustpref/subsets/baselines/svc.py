"""The support vector baseline (§4.2): one linear utility on θ, with no notion of doubt."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from robustpref.core.arrays import Bools
from robustpref.core.errors import SolverError
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.linear import Linear
from robustpref.subsets.utility.terms import differences

_MAX_ITERATIONS = 10_000_000
_TOLERANCE = 1e-6


def fit_svc(preferences: Preferences, theta: Bools, c: float) -> Linear:
    """Each preference also enters mirrored, so the best intercept is zero."""
    if len(theta) == 0:
        return Linear(theta, np.empty(0), preferences.scaled)
    rows = differences(preferences, theta)
    svc = LinearSVC(
        C=c,
        tol=_TOLERANCE,
        loss="hinge",
        fit_intercept=False,
        max_iter=_MAX_ITERATIONS,
        random_state=0,
    )
    labels, counts = np.repeat([1, 0], len(rows)), np.tile(preferences.strict.weights, 2)
    with warnings.catch_warnings(action="error", category=ConvergenceWarning):
        try:
            svc.fit(np.vstack([rows, -rows]), labels, sample_weight=counts)
        except ConvergenceWarning:
            raise SolverError("the SVC did not converge; try a smaller svc_c") from None
    return Linear(theta, svc.coef_[0], preferences.scaled)
