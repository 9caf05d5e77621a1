"""Non-negative least squares (Lawson and Hanson), compiled for many small problems on one matrix.

It keeps a QR factorisation of the rows in use alone, where SciPy's reworks them all at each step.
"""

from math import hypot, sqrt

import numpy as np

from robustpref.arrays import Floats
from robustpref.compiled import compiled, vectorised

_TINY = 1e-13


@vectorised
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@vectorised
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@vectorised
def _rotate(first: Floats, second: Floats, cosine: float, sine: float) -> None:
    for i in range(len(first)):
        x, y = first[i], second[i]
        first[i], second[i] = cosine * x + sine * y, cosine * y - sine * x


@compiled
def combine(rows: Floats, target: Floats) -> Floats:
    """Coefficients ≥ 0 whose combination of `rows` is nearest to `target`. Check the result."""
    n_rows, size = rows.shape
    basis, used = np.zeros((size, size)), np.zeros(size, np.int64)
    upper = np.zeros((size, size + 1))  # R, with the target's coordinates in the last column.
    current, solved, result = np.zeros(size), np.zeros(size), np.zeros(n_rows)
    residual, k = target.copy(), 0
    for _ in range(6 * size + 20):
        entering, steepest = -1, _TINY
        for row in range(n_rows):
            slope = _dot(rows[row], residual)
            if slope > steepest:
                entering, steepest = row, slope
        if entering < 0 or k == size:
            break
        for i in range(size):
            basis[k, i] = rows[entering, i]
        for j in range(k):
            upper[j, k] = _dot(basis[j], basis[k])
            _add(basis[k], -upper[j, k], basis[j])
        upper[k, k] = sqrt(_dot(basis[k], basis[k]))
        if upper[k, k] < 1e-7:  # Only rounding made it look useful.
            break
        for i in range(size):
            basis[k, i] /= upper[k, k]
        upper[k, size] = _dot(basis[k], residual)
        _add(residual, -upper[k, size], basis[k])
        used[k], current[k], k = entering, 0.0, k + 1
        while True:  # Step toward the unconstrained solution, and drop the row that reaches zero.
            share, leaving = 1.0, -1
            for j in range(k - 1, -1, -1):
                rest = _dot(upper[j, j + 1 : k], solved[j + 1 : k])
                solved[j] = (upper[j, size] - rest) / upper[j, j]
                if solved[j] < 0 and current[j] / (current[j] - solved[j]) < share:
                    share, leaving = current[j] / (current[j] - solved[j]), j
            for j in range(k):
                current[j] = max(0.0, current[j] + share * (solved[j] - current[j]))
            if leaving < 0:
                break
            k -= 1
            for i in range(k + 1):
                for j in range(max(leaving, i - 1), k):
                    upper[i, j] = upper[i, j + 1]
            for j in range(leaving, k):
                used[j], current[j] = used[j + 1], current[j + 1]
                length = hypot(upper[j, j], upper[j + 1, j])
                cosine, sine = upper[j, j] / length, upper[j + 1, j] / length
                _rotate(upper[j, j:], upper[j + 1, j:], cosine, sine)
                _rotate(basis[j], basis[j + 1], cosine, sine)
            _add(residual, upper[k, size], basis[k])
    for j in range(k):
        result[used[j]] = current[j]
    return result
