"""Hunter's minorisation–maximisation (Annals of Statistics 32, 2004), the slides' algorithm."""

import numpy as np
from scipy.special import wrightomega

from robustpref.core.arrays import Floats
from robustpref.core.errors import SolverError
from robustpref.labels.packed import Packed, entry_rows
from robustpref.labels.pl.likelihood import evaluate

_MAX_STEPS = 300_000


def hunter_mm(data: Packed, n_labels: int, ridge: float) -> Floats:
    """The log-strengths. Each step scales a strength by its wins over those that it predicts."""
    counted = data.weights[entry_rows(data)] * (data.levels >= 0)
    wins = np.bincount(data.labels, counted, n_labels)
    theta, gradient = np.zeros(n_labels), np.empty(n_labels)
    for _ in range(_MAX_STEPS):
        evaluate(data, theta, gradient, np.empty((0, 0)))
        predicted = np.log(np.maximum(wins - gradient, 1e-100))
        if ridge:  # The root of wins − predicted·exp(step) − ridge·(θ + step), by Lambert's W.
            omega = wrightomega(predicted - np.log(ridge) + wins / ridge - theta)
            step = np.log(ridge * omega) - predicted
        else:
            step = np.log(wins) - predicted
        theta += step - step.mean()
        if np.ptp(step) < 1e-11:
            return theta
    raise SolverError(f"MM did not converge in {_MAX_STEPS:,} steps; use algorithm='newton'")
