"""Hold a draw to the stated directions, by moving it to the nearest weights that keep them.

Distance is in the posterior's own standard deviations, so other weights make up for those that must
give way. After Lin and Dunson, "Bayesian monotone regression using Gaussian process projection"
(Biometrika 101, 2014).

On each piece of a number, its own slope must outweigh the interactions that can go against it. A
draw's `values` are the weights of the constant, the items and the interactions, and then the bends.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from robustpref.core.arrays import Floats, Ints, Signs
from robustpref.core.compiled import compiled, inlined, vectorised
from robustpref.subsets.data.attributes import Attribute, Category, numbers_in, with_columns
from robustpref.subsets.data.grading import Grading

_CONDITIONS_PER_PIECE = 6
_MOST_PASSES = 300
_SLIGHT = 1e-3  # In standard deviations.


class Pieces(NamedTuple):
    """Those of the numbers that have a direction."""

    places: Ints  # Per piece: its number...
    rises: Floats  # ...and its slope per unit of each bend.
    categories: Ints  # Per item: the place of its category's first value, or −1.


def directed_pieces(attributes: Sequence[Attribute], grading: Grading) -> Pieces:
    numbers, scales = numbers_in(attributes), grading.scales
    places = np.repeat([scale.place for scale in scales], [scale.pieces for scale in scales])
    rises = block_diag(*(s.pieces * np.diff(np.eye(s.pieces + 1), axis=0)[:, 1:-1] for s in scales))
    directed = [numbers[place].direction != 0 for place in places]
    categories = [
        own.start if isinstance(a, Category) else -1
        for a, own in with_columns(attributes)
        for _ in a.items
    ]
    return Pieces(places[directed], rises[directed], np.array(categories))


@compiled
def project(pieces: Pieces, terms: Signs, values: Floats, covariance: Floats) -> None:
    """Hildreth's method: push along each condition in turn, and take back what was too much. Which
    interactions go against a number depends on the result, so conditions join once broken."""
    room, n = _CONDITIONS_PER_PIECE * len(pieces.places), 0
    conditions, pushes = np.zeros((room, len(values))), np.zeros((room, len(values)))
    variances, shares = np.zeros(room), np.zeros(room)
    while n + len(pieces.places) <= room:
        known = n
        for piece in range(len(pieces.places)):
            _least_slope(pieces, piece, terms, values, conditions[n])
            slope = _dot(conditions[n], values)
            if slope < 0:
                for i in range(len(values)):
                    pushes[n, i] = _dot(covariance[i], conditions[n])
                variances[n] = _dot(pushes[n], conditions[n])
                if variances[n] > 0 and slope < -2 * _SLIGHT * sqrt(variances[n]):
                    n += 1
        if n == known:
            return
        for _ in range(_MOST_PASSES):
            moved = 0.0
            for j in range(n):
                step = max(-_dot(conditions[j], values) / variances[j], -shares[j])
                shares[j], moved = shares[j] + step, moved + step**2 * variances[j]
                for i in range(len(values)):
                    values[i] += step * pushes[j, i]
            if moved < _SLIGHT**2:
                break


@compiled
def tighten(pieces: Pieces, terms: Signs, values: Floats) -> None:
    """Raise the numbers' own weights by whatever is still short. For whole numbers it is exact."""
    condition = np.zeros(len(values))
    for piece, place in enumerate(pieces.places):
        _least_slope(pieces, piece, terms, values, condition)
        values[1 + place] -= min(_dot(condition, values), 0.0)


@inlined
def _least_slope(pieces: Pieces, piece: int, terms: Signs, values: Floats, factors: Floats) -> None:
    """Writes the `factors` of the values that sum to the least slope that the piece can have.

    An alternative has one value of a category, so only the worst of them counts. A term of just
    that value and the number is then sure to count, whatever its sign.
    """
    place, n_items = pieces.places[piece], len(pieces.categories)
    needs, sums = np.full(len(terms), -1), np.zeros(n_items)  # A category's value, and their terms.
    for j in range(len(terms)):
        factors[j], size = j == 1 + place, 0
        if j > n_items and terms[j, place]:
            for item in range(n_items):
                size += terms[j, item] != 0
                needs[j] = item if terms[j, item] and pieces.categories[item] >= 0 else needs[j]
            factors[j] = values[j] < 0 or (size == 2 and needs[j] >= 0)
            sums[needs[j]] += factors[j] * values[j] * (needs[j] >= 0)
    for j, own in enumerate(needs):
        for rival in range(n_items * (own >= 0)):
            worse = sums[rival] < sums[own] or (sums[rival] == sums[own] and rival < own)
            if sums[own] >= 0 or (worse and pieces.categories[rival] == pieces.categories[own]):
                factors[j] = 0
    for bend, rise in enumerate(pieces.rises[piece]):
        factors[len(terms) + bend] = rise


@vectorised
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total
