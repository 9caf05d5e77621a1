"""Newton's method on the Plackett–Luce likelihood, compiled."""

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.compiled import compiled
from robustpref.core.errors import SolverError
from robustpref.labels.packed import Packed
from robustpref.labels.pl.likelihood import evaluate


@compiled
def ascend(data: Packed, theta: Floats, ridge: float) -> float:
    """Move θ to the penalised maximum, which must exist, and return its value."""
    n = len(theta)
    gradient, coupling, step = np.empty(n), np.empty((n, n)), np.zeros(n)
    best, radius, rounding = -np.inf, 4.0, 1e-14 * n * data.weights.sum()
    theta -= theta.mean()
    for attempt in range(500):
        value = evaluate(data, theta, gradient, coupling) - ridge * _dot(theta, theta) / 2
        if not value >= best - 1e-11 * abs(best) - rounding:  # Too far: take half of it back.
            step /= 2
            theta -= step
            radius = np.abs(step).max()
            continue
        gradient -= ridge * theta
        factor(coupling, np.full(n, ridge))
        best, step = value, _solve(coupling, gradient)
        length, gain = np.abs(step).max(), _dot(step, gradient) / 2
        if length < 1e-5:  # The error left is this step's square.
            theta += step
            return value + gain
        if attempt > 100 and gain < rounding:  # Weights so uneven that rounding drives the steps.
            return value
        if not length <= radius:  # Far out, curvature vanishes. This keeps each step in the radius.
            factor(coupling, ridge + np.abs(gradient) / radius)
            step, radius = _solve(coupling, gradient), 1.5 * radius
        theta += step
    raise SolverError("Newton's method did not converge on these rankings")


@compiled
def ascend_level(data: Packed, factored: Floats, theta: Floats, k: int, m: int) -> float:
    """The maximum with k and m held equal, reusing the curvature at θ. NaN if that is too slow."""
    gradient, point, previous = np.zeros(len(theta)), theta.copy(), np.inf
    gradient[k], gradient[m] = 1.0, -1.0
    across = _solve(factored, gradient)
    across /= across[k] - across[m]
    point -= (point[k] - point[m]) * across
    while True:
        value = evaluate(data, point, gradient, np.empty((0, 0)))
        step = _solve(factored, gradient)
        step -= (step[k] - step[m]) * across
        length = np.abs(step).max()
        if length < 1e-6:
            return value + _dot(step, gradient) / 2
        if not length < 0.7 * previous:
            return np.nan
        point += step
        previous = length


@compiled
def factor(coupling: Floats, diagonal: Floats) -> None:
    """Eliminate in the Laplacian plus this diagonal, which is used up. The lower triangle is kept.

    Each pivot is a sum of what is left of its row (Grassmann, Taksar and Heyman), so nothing
    cancels, and the Laplacian's null direction is just a last pivot of zero.
    """
    n = len(diagonal)
    for k in range(n):
        for m in range(k + 1, n):
            coupling[k, m] = coupling[m, k]
    for k in range(n):
        pivot = diagonal[k] + coupling[k, k + 1 :].sum()
        coupling[k, k] = pivot if pivot > 0 else np.inf
        for m in range(k + 1, n):
            share = coupling[k, m] / coupling[k, k]
            diagonal[m] += share * diagonal[k]
            for j in range(m + 1, n):
                coupling[m, j] += share * coupling[k, j]


@compiled
def _solve(factored: Floats, vector: Floats) -> Floats:
    """The solution, centred."""
    n, x = len(vector), vector.copy()
    for k in range(n):
        x[k] /= factored[k, k]
        for m in range(k + 1, n):
            x[m] += factored[k, m] * x[k]
    for k in range(n - 1, -1, -1):
        pull = 0.0
        for m in range(k + 1, n):
            pull += factored[k, m] * x[m]
        x[k] += pull / factored[k, k]
    x -= x.mean()
    return x


@compiled
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total
