"""The Plackett–Luce likelihood, its supremum and its profiles, compiled.

θ is the vector of log-strengths. The information matrix is a graph's Laplacian, so only its
off-diagonal is kept, negated, as the `coupling` of each two labels.
"""

from math import exp, log

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.compiled import compiled
from robustpref.errors import SolverError
from robustpref.rankings.packed import Packed

RIDGE = 1e-3  # Where no finite maximum exists, RIDGE·|θ|²/2 is taken off the log-likelihood.
_MANY_LABELS = 20  # From here on, a new Hessian costs more than the steps that it saves.
_EQUAL = 1e-8  # Log-strengths this close are equal but for rounding.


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
def _factor(coupling: Floats, diagonal: Floats) -> None:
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
            factor = coupling[k, m] / coupling[k, k]
            diagonal[m] += factor * diagonal[k]
            for j in range(m + 1, n):
                coupling[m, j] += factor * coupling[k, j]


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


@compiled
def _newton(data: Packed, theta: Floats, ridge: float) -> float:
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
        _factor(coupling, np.full(n, ridge))
        best, step = value, _solve(coupling, gradient)
        length, gain = np.abs(step).max(), _dot(step, gradient) / 2
        if length < 1e-5:  # The error left is this step's square.
            theta += step
            return value + gain
        if attempt > 100 and gain < rounding:  # Weights so uneven that rounding drives the steps.
            return value
        if not length <= radius:  # Far out, curvature vanishes. This keeps each step in the radius.
            _factor(coupling, ridge + np.abs(gradient) / radius)
            step, radius = _solve(coupling, gradient), 1.5 * radius
        theta += step
    raise SolverError("Newton's method did not converge on these rankings")


@compiled
def _chord(data: Packed, factored: Floats, theta: Floats, k: int, m: int) -> float:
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
def _reach(data: Packed, n: int) -> Bools:
    """[k, m] when k is m, or a chain of wins and ties leads from k to m."""
    reach = np.zeros((n, n), np.bool_)
    for row in range(len(data.weights)):
        begin, end = data.starts[row], data.starts[row + 1]
        for i in range(begin, end):
            if data.levels[i] >= 0 and data.weights[row] > 0:
                for j in range(begin, end):
                    if j > i or data.levels[j] == data.levels[i]:
                        reach[data.labels[i], data.labels[j]] = True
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
    return _newton(select(data, rows, data.weights, nodes), start[:size], 0.0), nodes, start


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
    return reach[k, m] and (not reach[m, k] or theta[k] > theta[m] + _EQUAL)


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
            if waiting[k] == 0 and (best == n or scores[k] > scores[best] + _EQUAL):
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
        _newton(data, penalised, RIDGE)
    return penalised, _line_up(reach, theta, penalised)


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
    _factor(factored, np.zeros(len(centre)))
    for gap in range(1, n):
        for place in range(n - gap):
            k, m = order[place], order[place + gap]
            bound = 1.0  # It also keeps rounding from making a cut intransitive.
            for via in order[place + 1 : place + gap]:
                bound = min(bound, max(critical[k, via], critical[via, m]))
            if bound >= floor and _leads(reach, theta, k, m):
                value = np.nan
                if len(centre) >= _MANY_LABELS and min(core[k], core[m]) >= 0:
                    value = _chord(inner, factored, centre, core[k], core[m]) - top
                if np.isnan(value):
                    value, nodes, _ = _level(data, reach, theta, k, m)
                    value -= peaks[nodes >= 0].sum()
                bound = min(bound, exp(value))
            critical[k, m] = bound
    return critical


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
