"""The likelihood's supremum, the estimate and the profiles, even where no maximum is finite."""

from math import exp

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.core.compiled import compiled
from robustpref.labels.packed import Packed
from robustpref.labels.pl.ascent import ascend, ascend_level, factor
from robustpref.labels.pl.likelihood import evaluate, select
from robustpref.labels.pl.newton import EQUAL, RIDGE

_MANY_LABELS = 20  # From here on, a new Hessian costs more than the steps that it saves.


@compiled
def _reach(data: Packed, n: int) -> Bools:
    """[k, m] when k is m, or a chain of wins and ties leads from k to m."""
    reach = np.zeros((n, n), np.bool_)
    for row in range(len(data.weights)):
        begin, end = data.starts[row], data.starts[row + 1]
        last = begin  # To be chosen. Linking each entry to it is enough, as the closure follows.
        for i in range(begin + 1, end):
            if data.levels[last] >= 0 and data.weights[row] > 0:
                reach[data.labels[last], data.labels[i]] = True
                reach[data.labels[i], data.labels[last]] |= data.levels[i] == data.levels[last]
                last = i if data.levels[i] >= 0 else last
    for via in range(n):
        reach[via, via] = True
        for k in range(n):
            if reach[k, via]:
                for m in range(n):
                    reach[k, m] |= reach[via, m]
    return reach


@compiled
def _level(data: Packed, reach: Bools, theta: Floats, k: int, m: int) -> tuple[float, Ints, Floats]:
    """The maximum over the labels on chains from k to m, with those two held equal."""
    nodes, start, size = np.full(len(theta), -1), np.empty(len(theta)), 1
    nodes[k] = nodes[m] = 0
    start[0] = (theta[k] + theta[m]) / 2
    for j in range(len(theta)):
        if reach[k, j] and reach[j, m] and nodes[j] < 0:
            nodes[j], start[size] = size, theta[j]
            size += 1
    if size == 1 and k == m:
        return 0.0, nodes, start
    rows = np.arange(len(data.weights))
    return ascend(select(data, rows, data.weights, nodes), start[:size], 0.0), nodes, start


@compiled
def supremum(data: Packed, n: int) -> tuple[Bools, Floats, Floats]:
    """Reach, each strongly connected component's own θ, and terms that sum to the supremum.

    It is approached as the components drift apart, when all that joins them becomes certain. A
    component's term stands at its first label.
    """
    reach, theta, peaks = _reach(data, n), np.zeros(n), np.zeros(n)
    done = np.zeros(n, np.bool_)
    for k in range(n):
        if not done[k]:
            peaks[k], nodes, found = _level(data, reach, theta, k, k)
            for j in range(n):
                if nodes[j] >= 0:
                    theta[j], done[j] = found[nodes[j]], True
    return reach, theta, peaks


@compiled
def _leads(reach: Bools, theta: Floats, k: int, m: int) -> bool:
    return reach[k, m] and (not reach[m, k] or theta[k] > theta[m] + EQUAL)


@compiled
def _line_up(reach: Bools, theta: Floats, scores: Floats) -> Ints:
    """The labels by falling score and then by index, but none before one that leads it."""
    n = len(theta)
    order, waiting = np.empty(n, np.int64), np.zeros(n, np.int64)
    for k in range(n):
        for m in range(n):
            waiting[m] += _leads(reach, theta, k, m)
    for place in range(n):
        best = n
        for k in range(n):
            if waiting[k] == 0 and (best == n or scores[k] > scores[best] + EQUAL):
                best = k
        order[place], waiting[best] = best, -1
        for m in range(n):
            waiting[m] -= _leads(reach, theta, best, m)
    return order


@compiled
def estimate(data: Packed, n: int) -> tuple[Floats, Ints]:
    """θ at the maximum, penalised only if none is finite; and an ordering that every cut allows."""
    reach, theta, _ = supremum(data, n)
    penalised = theta.copy()
    if not reach.all():
        ascend(data, penalised, RIDGE)
    return penalised, _line_up(reach, theta, penalised)


@compiled
def estimate_each(
    data: Packed, n: int, starts: Ints, members: Ints, weights: Floats
) -> tuple[Floats, Ints]:
    """As `estimate`, for each group of weighted rankings, members[starts[i]:starts[i + 1]]."""
    thetas, orders = np.empty((len(starts) - 1, n)), np.empty((len(starts) - 1, n), np.int64)
    for i in range(len(thetas)):
        part = slice(starts[i], starts[i + 1])
        theta, order = estimate(select(data, members[part], weights[part], np.arange(n)), n)
        for k in range(n):
            thetas[i, k], orders[i, k] = theta[k], order[k]
    return thetas, orders


@compiled
def _core(reach: Bools) -> Ints:
    """The labels of the largest component numbered from 0, and the others −1."""
    best = np.full(len(reach), -1)
    for k in range(len(reach)):
        nodes, size = np.full(len(reach), -1), 0
        for m in range(len(reach)):
            if reach[k, m] and reach[m, k]:
                nodes[m], size = size, size + 1
        best = nodes if size > best.max() + 1 else best
    return best


@compiled
def profile(data: Packed, n: int, floor: float) -> Floats:
    """[k, m]: the supremum of the contour likelihood where m is at least as strong as k.

    Where transitivity shows that it is below `floor`, that bound is given instead.
    """
    reach, theta, peaks = supremum(data, n)
    order, critical = _line_up(reach, theta, theta), np.ones((n, n))
    core = _core(reach)
    inner = select(data, np.arange(len(data.weights)), data.weights, core)
    centre = theta[core >= 0]
    factored = np.empty((len(centre), len(centre)))
    top = evaluate(inner, centre, np.empty(len(centre)), factored)
    factor(factored, np.zeros(len(centre)))
    for gap in range(1, n):
        for place in range(n - gap):
            k, m = order[place], order[place + gap]
            bound = 1.0  # It also keeps rounding from making a cut intransitive.
            for via in order[place + 1 : place + gap]:
                bound = min(bound, max(critical[k, via], critical[via, m]))
            if bound >= floor and _leads(reach, theta, k, m):
                value = np.nan
                if len(centre) >= _MANY_LABELS and min(core[k], core[m]) >= 0:
                    value = ascend_level(inner, factored, centre, core[k], core[m]) - top
                if np.isnan(value):
                    value, nodes, _ = _level(data, reach, theta, k, m)
                    value -= peaks[nodes >= 0].sum()
                bound = min(bound, exp(value))
            critical[k, m] = bound
    return critical
