"""The paper's definitions as plain PuLP programs. Subsets are frozensets of item indices."""

from contextlib import contextmanager
from itertools import combinations

import numpy as np
import pulp
from scipy.optimize import linprog

# With presolve, HiGHS 1.16 calls one of our feasible programs with repeated terms infeasible.
_solvers = [pulp.HiGHS(msg=False, presolve="off")]


@contextmanager
def solving_with_cbc():
    _solvers.append(pulp.PULP_CBC_CMD(msg=False))
    try:
        yield
    finally:
        _solvers.pop()


def as_sets(rows):
    return [frozenset(i for i, held in enumerate(row) if held) for row in rows]


def set_pairs(preferences):
    subsets = as_sets(preferences.alternatives)
    return [(subsets[better], subsets[worse]) for better, worse in preferences.pairs]


def _program(theta):
    problem = pulp.LpProblem("oracle", pulp.LpMinimize)
    weights = [problem.add_variable(f"w{j}") for j in range(len(theta))]

    def utility(subset):
        return pulp.lpSum(w for w, term in zip(weights, theta, strict=True) if term <= subset)

    return problem, utility


def _minimum(problem):
    problem.solve(_solvers[-1])
    assert pulp.LpStatus[problem.status] == "Optimal"
    return pulp.value(problem.objective)


def consistent(pairs, theta):
    """P_θ, with a slack for each preference."""
    if not pairs:
        return True
    problem, utility = _program(theta)
    slacks = [problem.add_variable(f"e{k}", lowBound=0) for k in range(len(pairs))]
    problem += pulp.lpSum(slacks)
    for (better, worse), slack in zip(pairs, slacks, strict=True):
        problem += utility(better) - utility(worse) + slack >= 1
    return _minimum(problem) < 0.5


def dominates(pairs, theta, a, b):
    """No utility that satisfies the pairs has f(B) ≥ f(A). Utilities scale, so 1 is any margin."""
    problem, utility = _program(theta)
    lead = problem.add_variable("lead", lowBound=0)
    problem += lead
    problem += utility(a) - utility(b) <= lead
    for better, worse in pairs:
        problem += utility(better) - utility(worse) >= 1
    return _minimum(problem) > 1e-6


def verdict(pairs, theta, a, b):
    return dominates(pairs, theta, a, b) - dominates(pairs, theta, b, a)


def all_terms(n_items, degree):
    sizes = range(1, degree + 1)
    return [frozenset(term) for size in sizes for term in combinations(range(n_items), size)]


def degree(pairs, n_items):
    return next(k for k in range(1, n_items + 1) if consistent(pairs, all_terms(n_items, k)))


def greedy_repair(pairs, theta):
    """One program per preference. Says of each whether it was kept."""
    kept, flags = [], []
    for pair in pairs:
        flags.append(consistent([*kept, pair], theta))
        if flags[-1]:
            kept.append(pair)
    return flags


def satisfiable(rows):
    """Whether some w has rows @ w > 0, by one plain linear program."""
    if rows.shape[1] == 0 or len(rows) == 0:
        return len(rows) == 0
    result = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(rows)), bounds=(None, None))
    return result.status == 0


def deletions(counts, budget):
    """As masks of the rows kept: every way to drop rows of a total count within the budget."""
    for size in range(budget + 1):
        for dropped in combinations(range(len(counts)), size):
            if counts[list(dropped)].sum() <= budget:
                yield ~np.isin(range(len(counts)), dropped)
