"""Many dominance questions on one cone, by a compiled simplex method.

A gap is in the cone iff gap·w has a minimum over the utilities with Mw ≥ 1. Each walk starts from
the best vertex that an earlier one ended on, and what it finds is checked against M itself.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from robustpref.core.arrays import Bools, Floats, Ints, Rows
from robustpref.core.compiled import compiled, inlined, vectorised
from robustpref.subsets.ror.cone import COMBINATION_TOLERANCE, REFUTATION_MARGIN

Signs = NDArray[np.float32]

INSIDE, DOUBTFUL, OUTSIDE = 1, 0, -1

_HERE, _START = 0, 1
_MOST_KEPT = 1_000  # Of vertices, and of refuting utilities. The latest are kept.
_MOST_NUMBERS = 2**21  # In the vertices' edges.
_TINY = 1e-9
_TILT = 1e-7


class Vertices(NamedTuple):
    """The one being walked, the starting point, and those on which earlier walks ended."""

    tight: Ints  # The rows that hold with equality, and −1 for each direction that is still free.
    edges: Floats  # Edge j slackens tight row j by 1, and no other.
    weights: Floats
    slack: Floats


def settle(rows: Floats, utility: Floats, held: Rows, pairs: Ints) -> Ints:
    """For each pair of rows of `held`, where their gap lies. `utility` satisfies every row.

    Give each pair after those that lie within it, from which it may follow by transitivity.
    """
    size, start = len(utility), 2 * utility / (rows @ utility).min(initial=1)
    kept = np.clip(_MOST_NUMBERS // (size**2 + len(rows)), 3, min(len(pairs) + 3, _MOST_KEPT))
    bounds = 1 + np.arange(len(rows)) * np.sqrt(2) % 1 / 2  # Uneven, or the walk would stall.
    parts = np.full(size, -1), np.eye(size), start, rows @ start - bounds
    vertices = Vertices(*(np.repeat(part[None], kept, axis=0) for part in parts))
    values = np.repeat((held @ start)[:, None], kept, axis=1)
    # Their entries are 0, ±1 or grades, which single precision holds exactly.
    columns, terms = (np.array(table.T, dtype=np.float32, order="C") for table in (rows, held))
    return _settle(np.ascontiguousarray(rows), columns, terms, pairs, vertices, values)


@compiled
def _settle(
    rows: Floats, columns: Signs, terms: Signs, pairs: Ints, vertices: Vertices, values: Floats
) -> Ints:
    """`values` holds each alternative's utility at each vertex."""
    n, kept = values.shape
    places = np.zeros(len(pairs), np.int64)
    beats, beaten = np.zeros((n, n), np.bool_), np.zeros((n, n), np.bool_)
    refuting, n_refuting, n_walks = np.zeros((n, _MOST_KEPT)), 0, 0
    gap, utility, scores = np.empty(len(terms)), np.empty(len(terms)), np.empty(n)
    for i in range(len(pairs)):
        a, b = pairs[i, 0], pairs[i, 1]
        if _meet(beats[a], beaten[b]):
            places[i] = INSIDE
        elif _ever_below(refuting[a], refuting[b]):
            places[i] = OUTSIDE
        else:
            for j in range(len(gap)):
                gap[j] = terms[j, a] - terms[j, b]
            best = _START
            for v in range(2, kept):
                if values[a, v] - values[b, v] < values[a, best] - values[b, best]:
                    best = v
            _copy(vertices, best, _HERE)
            places[i] = _walk(rows, columns, gap, vertices, utility)
            if places[i] == OUTSIDE:
                _combine(utility, terms, scores)
                for k in range(n):
                    refuting[k, n_refuting % _MOST_KEPT] = scores[k]
                n_refuting += 1
            slot = 2 + n_walks % (kept - 2)
            if places[i] == DOUBTFUL:  # Rounding has built up there, so forget that vertex.
                _copy(vertices, _START, _HERE)
                slot = best
            _copy(vertices, _HERE, slot)
            _combine(vertices.weights[_HERE], terms, scores)
            for k in range(n):
                values[k, slot] = scores[k]
            n_walks += 1
        beats[a, b] = beaten[b, a] = places[i] == INSIDE
    return places


@inlined
def _walk(rows: Floats, columns: Signs, gap: Floats, at: Vertices, utility: Floats) -> int:
    """Go down the steepest edges. If the gap is OUTSIDE, `utility` becomes a w that refutes."""
    tight, edges = at.tight[_HERE], at.edges[_HERE]
    weights, slack = at.weights[_HERE], at.slack[_HERE]
    rates = np.empty(len(rows))
    for _ in range(20 * len(gap) + 100):
        leaving, steepest = -1, 0.0
        for j in range(len(gap)):
            slope = _dot(edges[j], gap)
            if slope < -_TINY or (tight[j] < 0 and slope > _TINY):
                steepness = slope**2 / _dot(edges[j], edges[j])
                if steepness > steepest:
                    leaving, steepest = j, steepness
        if leaving < 0:
            return INSIDE if _proves(rows, tight, edges, gap) else DOUBTFUL
        edge = edges[leaving]
        if _dot(edge, gap) > 0:
            edge *= -1
        _combine(edge, columns, rates)
        entering, step = -1, np.inf
        for row in range(len(rows)):
            if -rates[row] * step > slack[row] and rates[row] < -_TINY:
                entering, step = row, max(slack[row], 0.0) / -rates[row]
        if entering < 0:
            refuted = _refutes(columns, edge, at.weights[_START], gap, utility)
            return OUTSIDE if refuted else DOUBTFUL
        _add(weights, step, edge)
        _add(slack, step, rates)
        for k in range(len(edge)):
            edge[k] /= rates[entering]
        for j in range(len(gap)):
            if j != leaving:
                _add(edges[j], -_dot(edges[j], rows[entering]), edge)
        tight[leaving] = entering
    return DOUBTFUL


@inlined
def _proves(rows: Floats, tight: Ints, edges: Floats, gap: Floats) -> bool:
    """Whether a non-negative combination of the tight rows is the gap."""
    coefficients, residual = np.zeros(len(gap)), gap.copy()
    for _ in range(2):  # The second pass corrects for rounding in the edges.
        aim = residual.copy()
        for j in range(len(gap)):
            if tight[j] >= 0:
                more = max(_dot(edges[j], aim), -coefficients[j])
                coefficients[j] += more
                _add(residual, -more, rows[tight[j]])
    return _dot(residual, residual) <= COMBINATION_TOLERANCE**2


@inlined
def _refutes(columns: Signs, ray: Floats, start: Floats, gap: Floats, utility: Floats) -> bool:
    """Whether the ray, tilted inward, satisfies every row and not the gap."""
    utility.fill(0.0)
    _add(utility, _dot(ray, ray) ** -0.5, ray)
    _add(utility, _TILT * _dot(start, start) ** -0.5, start)
    margins = np.empty(columns.shape[1])
    _combine(utility, columns, margins)
    for margin in margins:
        if not margin > 0:
            return False
    return _dot(utility, gap) < -REFUTATION_MARGIN


@inlined
def _copy(vertices: Vertices, source: int, target: int) -> None:
    for j in range(vertices.tight.shape[1]):
        vertices.tight[target, j] = vertices.tight[source, j]
        vertices.weights[target, j] = vertices.weights[source, j]
        for k in range(vertices.tight.shape[1]):
            vertices.edges[target, j, k] = vertices.edges[source, j, k]
    for row in range(vertices.slack.shape[1]):
        vertices.slack[target, row] = vertices.slack[source, row]


@inlined
def _meet(first: Bools, second: Bools) -> bool:
    found = False
    for k in range(len(first)):
        found |= first[k] & second[k]
    return found


@inlined
def _ever_below(first: Floats, second: Floats) -> bool:
    found = False
    for k in range(len(first)):
        found |= first[k] - second[k] < -REFUTATION_MARGIN
    return found


@vectorised
def _combine(factors: Floats, table: Signs, result: Floats) -> None:
    result.fill(0.0)
    for j in range(len(factors) % 4):
        for k in range(len(result)):
            result[k] += factors[j] * table[j, k]
    for j in range(len(factors) % 4, len(factors), 4):  # Four rows a pass save stores.
        a, b, c, d = factors[j], factors[j + 1], factors[j + 2], factors[j + 3]
        for k in range(len(result)):
            result[k] += (
                a * table[j, k] + b * table[j + 1, k] + c * table[j + 2, k] + d * table[j + 3, k]
            )


@vectorised
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for k in range(len(first)):
        total += first[k] * second[k]
    return total


@vectorised
def _add(target: Floats, factor: float, source: Floats) -> None:
    for k in range(len(target)):
        target[k] += factor * source[k]
