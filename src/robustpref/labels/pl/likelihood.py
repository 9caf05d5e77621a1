"""The Plackett–Luce likelihood and its derivatives, compiled.

θ is the vector of log-strengths. The information matrix is a graph's Laplacian, so only its
off-diagonal is kept, negated, as the `coupling` of each two labels.
"""

from math import exp, log

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.core.compiled import compiled
from robustpref.labels.packed import Packed


@compiled
def evaluate(data: Packed, theta: Floats, gradient: Floats, coupling: Floats) -> float:
    """The log-likelihood, with Efron's terms for ties. Fills the other two, unless they are empty.

    Only ratios of strengths are formed, so no range of θ overflows.
    """
    starts, labels, levels, weights = data
    share = np.empty(len(labels))  # Of the strength that is left when an entry's group is chosen.
    rest = np.empty(len(labels))  # At a group's first entry: the share of the groups below.
    gradient.fill(0.0)
    coupling.fill(0.0)
    total = 0.0
    for row in range(len(weights)):
        begin, stop = starts[row], starts[row + 1]
        top, mass = -np.inf, 0.0  # The strength from `stop` on is mass·exp(top).
        value, product = 0.0, 1.0
        while stop > begin:
            first, peak = stop - 1, max(top, theta[labels[stop - 1]])
            while first > begin and levels[first - 1] == levels[first]:
                first -= 1
                peak = max(peak, theta[labels[first]])
            below = mass if top == peak else mass * exp(top - peak)
            top, mass = peak, below
            for i in range(first, stop):
                share[i] = 1.0 if theta[labels[i]] == top else exp(theta[labels[i]] - top)
                mass += share[i]
            rest[first] = below / mass
            for i in range(first, stop):
                share[i] /= mass
                if levels[i] >= 0:
                    value += theta[labels[i]] - top
                    product *= below + (mass - below) * (stop - i) / (stop - first)
                    if not 1e-200 < product < 1e200:
                        value, product = value - log(product), 1.0
            stop = first
        total += weights[row] * (value - log(product))
    if len(gradient):
        _differentiate(data, share, rest, gradient, coupling)
    return total


@compiled
def _differentiate(
    data: Packed, share: Floats, rest: Floats, gradient: Floats, coupling: Floats
) -> None:
    starts, labels, levels, weights = data
    above = np.empty(len(labels))  # An earlier entry's coupling with a later one, per its share.
    for row in range(len(weights)):
        begin, end, weight = starts[row], starts[row + 1], weights[row]
        once, twice = 0.0, 0.0  # Over the choices so far: Σ 1/denominator, and Σ 1/denominator².
        first = begin
        while first < end:
            stop, left = first + 1, rest[first]
            while stop < end and levels[stop] == levels[first]:
                stop += 1
            earlier, mixed, within = once, twice, twice
            own, wins = 0.0, 1.0 if levels[first] >= 0 else 0.0
            if levels[first] >= 0:
                for i in range(first, stop):
                    part = (stop - i) / (stop - first)
                    inverse = 1 / (left + part * (1 - left))
                    once += inverse
                    own += part * inverse
                    twice += inverse**2
                    mixed += part * inverse**2
                    within += (part * inverse) ** 2
            for i in range(first, stop):
                # Untied, 1 − share is `left`, which keeps its digits when the share is nearly 1.
                surplus = left if stop == first + 1 else wins - share[i] * own
                gradient[labels[i]] += weight * (surplus - share[i] * earlier)
                if len(coupling):
                    for j in range(begin, i):
                        coupling[labels[i], labels[j]] += above[j] * share[i]
                    above[i] = weight * share[i] * within
            if len(coupling):
                for i in range(first, stop):
                    above[i] = weight * share[i] * mixed
                for j in range(begin, stop):
                    above[j] *= left
            once, twice, first = once * left, twice * left**2, stop
    for k in range(len(coupling)):
        coupling[k, k] = 0.0
        for m in range(k):
            coupling[k, m] = coupling[m, k] = coupling[k, m] + coupling[m, k]


@compiled
def select(data: Packed, rows: Ints, weights: Floats, nodes: Ints) -> Packed:
    """These rankings, with each label k renamed nodes[k], or dropped if that is negative."""
    size = 0
    for row in rows:
        size += data.starts[row + 1] - data.starts[row]
    starts = np.zeros(len(rows) + 1, np.int64)
    labels, levels = np.empty(size, np.int64), np.empty(size, np.int64)
    size = 0
    for place in range(len(rows)):
        for i in range(data.starts[rows[place]], data.starts[rows[place] + 1]):
            if nodes[data.labels[i]] >= 0:
                labels[size], levels[size] = nodes[data.labels[i]], data.levels[i]
                size += 1
        if size == starts[place] + 1:  # One label says nothing.
            size -= 1
        starts[place + 1] = size
    return Packed(starts, labels[:size], levels[:size], weights)


@compiled
def log_likelihoods(data: Packed, thetas: Floats) -> Floats:
    values, gradient, coupling = np.empty(len(thetas)), np.empty(0), np.empty((0, 0))
    for i in range(len(thetas)):
        values[i] = evaluate(data, thetas[i], gradient, coupling)
    return values


@compiled
def evaluate_each(data: Packed, thetas: Floats, gradients: Floats, couplings: Floats) -> float:
    """As `evaluate`, where each ranking has its own θ."""
    total, nodes = 0.0, np.arange(thetas.shape[1])
    for i in range(len(thetas)):
        one = select(data, np.full(1, i), data.weights[i : i + 1], nodes)
        total += evaluate(one, thetas[i], gradients[i], couplings[i])
    return total
