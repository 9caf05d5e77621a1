"""Newton's method for the concave models that are too large or too rare to compile."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from robustpref.core.arrays import Floats
from robustpref.core.errors import SolverError

RIDGE = 1e-3  # Where no finite maximum exists, RIDGE·|θ|²/2 is taken off the log-likelihood.
EQUAL = 1e-8  # Log-strengths this close are equal but for rounding.

# The value, the gradient and the negated Hessian.
Objective = Callable[[Floats], tuple[float, Floats, Floats]]


def maximise(
    objective: Objective, start: Floats, mark: float = np.nan
) -> tuple[Floats, float, Floats]:
    """The maximum of a strictly concave function, its value, and the negated Hessian there. With a
    `mark`, the search ends once it is clear on which side of that the maximum lies."""
    point, step, best = start, np.zeros_like(start), -np.inf
    for _ in range(500):
        value, gradient, information = objective(point)
        if not value >= best - 1e-11 * abs(best):
            step = step / 2
            point = point - step
            continue
        best, step = value, cho_solve(cho_factor(information), gradient)
        if value > mark or (np.abs(step).max() < 0.25 and value + 2 * gradient @ step < mark):
            return point, value, information
        if np.abs(step).max() < 1e-5:
            return point + step, value + gradient @ step / 2, information
        step *= min(1, 5 / np.abs(step).max())  # Far out, the curvature vanishes and misleads.
        point = point + step
    raise SolverError("Newton's method did not converge on these rankings")


def laplacian(coupling: Floats) -> Floats:
    """The information matrix, or a stack of them."""
    return coupling.sum(axis=-1, keepdims=True) * np.eye(coupling.shape[-1]) - coupling


def inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), float)
