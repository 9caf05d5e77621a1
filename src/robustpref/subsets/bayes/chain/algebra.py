"""The sampler's arithmetic. It works on the first rows of arrays that have room to grow."""

from math import sqrt

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.compiled import inlined, vectorised
from robustpref.subsets.bayes.chain.layout import Grades


@vectorised
def quick_exp(x: float) -> float:
    """To nine digits within ±60, and flat beyond. The library's own cannot be vectorised."""
    y = min(max(x, -60.0), 60.0) / 1024
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720))))))
    for _ in range(10):
        y *= y
    return y


@vectorised
def project(features: Grades, n_terms: int, values: Floats, result: Floats) -> None:
    """features @ values"""
    for j in range(n_terms):
        total = 0.0
        for a in range(len(values)):
            total += features[j, a] * values[a]
        result[j] = total


@vectorised
def combine(features: Grades, n_terms: int, weights: Floats, result: Floats) -> None:
    """weights @ features"""
    for a in range(len(result)):
        result[a] = 0.0
    for j in range(n_terms):
        weight = weights[j]
        for a in range(len(result)):
            result[a] += weight * features[j, a]


@vectorised
def multiply(matrix: Floats, size: int, vector: Floats, result: Floats) -> None:
    for i in range(size):
        total = 0.0
        for j in range(size):
            total += matrix[i, j] * vector[j]
        result[i] = total


@vectorised
def dot(first: Floats, second: Floats, size: int) -> float:
    total = 0.0
    for i in range(size):
        total += first[i] * second[i]
    return total


@inlined
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """A loop compiles in a fraction of the time that a slice takes."""
    for i in range(len(source)):
        target[i] = source[i]


@vectorised
def add_outer(matrix: Floats, size: int, vector: Floats, factor: float) -> None:
    for i in range(size):
        scaled = factor * vector[i]
        for j in range(size):
            matrix[i, j] += scaled * vector[j]


@vectorised
def factorise(matrix: Floats) -> None:
    """Overwrites the lower triangle of a positive definite matrix with its Cholesky factor."""
    for i in range(len(matrix)):
        for j in range(i + 1):
            rest = matrix[i, j]
            for k in range(j):
                rest -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = sqrt(rest) if i == j else rest / matrix[j, j]


@vectorised
def solve_lower(factor: Floats, vector: Floats) -> None:
    """The vector becomes factor⁻¹ @ vector."""
    for i in range(len(factor)):
        vector[i] = (vector[i] - dot(factor[i], vector, i)) / factor[i, i]


@vectorised
def solve_upper(factor: Floats, vector: Floats) -> None:
    """The same with the factor's transpose."""
    for i in range(len(factor) - 1, -1, -1):
        value = vector[i] = vector[i] / factor[i, i]
        for j in range(i):
            vector[j] -= factor[i, j] * value


@vectorised
def invert(factor: Floats, inverse: Floats) -> None:
    """That of the matrix whose Cholesky factor is given."""
    size = len(factor)
    rows = np.zeros((size, size))  # Of the factor's inverse.
    for i in range(size):
        rows[i, i] = 1 / factor[i, i]
        for j in range(i):
            share = factor[i, j] / factor[i, i]
            for k in range(j + 1):
                rows[i, k] -= share * rows[j, k]
        for j in range(size):
            inverse[i, j] = 0.0
    for i in range(size):
        add_outer(inverse, i + 1, rows[i], 1.0)
