"""The subset of the highest θ-additive utility, by an integer program."""

import numpy as np
import pulp

from robustpref.arrays import Bools
from robustpref.errors import SolverError
from robustpref.subsets.utility.linear import Linear

_SECONDS = 120


class UtilityProgram:
    """Add any constraints on `items` to `problem`.

    Variables are named by number, since items' names could collide once a solver tidies them.
    """

    def __init__(self, utility: Linear) -> None:
        self.problem = problem = pulp.LpProblem("best", pulp.LpMaximize)
        n_items, scale = utility.theta.shape[1], np.abs(utility.weights).max(initial=0) or 1
        self.items = [problem.add_variable(f"item{i}", cat="Binary") for i in range(n_items)]
        gains = [0 * self.items[0]]
        for j, (term, weight) in enumerate(
            zip(utility.theta, utility.weights / scale, strict=True)
        ):
            inside = [
                self.items[i] if term[i] > 0 else 1 - self.items[i] for i in term.nonzero()[0]
            ]
            held = problem.add_variable(f"term{j}", 0, 1)
            if weight > 0:  # Only the side that the objective pushes against needs a bound.
                for item in inside:
                    problem += held <= item
            else:
                problem += held >= pulp.lpSum(inside) - len(inside) + 1
            gains.append(float(weight) * held)
        problem += pulp.lpSum(gains)
        problem += pulp.lpSum(self.items) >= 0  # So that every item gets a value.

    def maximise(self) -> Bools | None:
        """None if no subset meets the constraints."""
        # HiGHS's presolve can call a feasible program infeasible.
        solver = pulp.HiGHS(msg=False, timeLimit=_SECONDS, gapRel=0, presolve="off")
        if self.problem.solve(solver) == pulp.LpStatusInfeasible:
            return None
        if self.problem.sol_status != pulp.LpSolutionOptimal:
            raise SolverError(f"HiGHS found no best bundle within {_SECONDS} seconds")
        return np.array([item.value() > 0.5 for item in self.items])
