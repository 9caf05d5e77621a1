"""The Plackett–Luce definitions, taken literally."""

from itertools import permutations

import numpy as np
from scipy.optimize import linprog, minimize


def log_likelihood(data, theta):
    """Efron's terms for each tied group but the last."""
    v, total = np.exp(theta), 0.0
    for ranks, weight in zip(data.ranks, data.weights, strict=True):
        for rank in np.unique(ranks[~np.isnan(ranks)])[:-1]:
            tied, below = v[ranks == rank], v[ranks > rank].sum()
            for j, strength in enumerate(tied):
                total += weight * np.log(strength / (below + (1 - j / len(tied)) * tied.sum()))
    return total


def supremum(data, at_least=None):
    """Over all strengths, or those where `at_least`'s first label is no weaker than its second."""
    n = len(data.labels)
    weaker = [] if at_least is None else {"type": "ineq", "fun": lambda x: x[[*at_least]] @ [1, -1]}
    result = minimize(
        lambda theta: -log_likelihood(data, theta),
        np.zeros(n),
        method="SLSQP",
        bounds=[(-100, 100)] * n,
        constraints=weaker,
        options={"ftol": 1e-11, "maxiter": 500},
    )
    return -result.fun


def hessian(function, point, h=1e-4):
    steps = h * np.eye(len(point))

    def mixed(a, b):
        return sum(s * t * function(point + s * a + t * b) for s in (1, -1) for t in (1, -1))

    return np.array([[mixed(a, b) for b in steps] for a in steps]) / (4 * h * h)


def probability(strengths, ordering):
    listed = [strengths[k] for k in ordering]
    return np.prod([strength / sum(listed[place:]) for place, strength in enumerate(listed)])


def is_e_admissible(lower, upper, ordering):
    rows = np.eye(len(lower))[[*ordering]]
    result = linprog(
        np.zeros(len(lower)),
        A_ub=np.diff(rows, axis=0),
        b_ub=np.zeros(len(lower) - 1),
        A_eq=np.ones((1, len(lower))),
        b_eq=[1],
        bounds=list(zip(lower, upper, strict=True)),
    )
    assert result.status in (0, 2)
    return result.status == 0


def maximal(vectors):
    orderings = list(permutations(range(len(vectors[0]))))
    table = np.array([[probability(v, ordering) for v in vectors] for ordering in orderings])
    beaten = (table[:, None] > table * (1 + 1e-9)).all(axis=2).any(axis=0)
    return [ordering for ordering, lost in zip(orderings, beaten, strict=True) if not lost]


def extends(ordering, order):
    return all(ordering.index(k) < ordering.index(m) for k, m in np.argwhere(order))
