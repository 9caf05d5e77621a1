"""The alternative of the highest θ-additive utility, by an integer program."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pulp

from robustpref.core.arrays import Floats, Rows
from robustpref.core.errors import SolverError
from robustpref.subsets.utility.linear import Linear

_SECONDS = 120


class UtilityProgram:
    """Add any constraints on `items` to `problem`. A number takes one of its `levels`.

    Variables are named by number, since items' names could collide once a solver tidies them.
    """

    def __init__(self, utility: Linear, levels: Mapping[int, Floats] | None = None) -> None:
        self.problem = problem = pulp.LpProblem("best", pulp.LpMaximize)
        n_items, self._levels = utility.theta.shape[1], levels or {}
        self.items = [problem.add_variable(f"item{i}", cat="Binary") for i in range(n_items)]
        self._picks, self._grades = dict[int, list[Any]](), list(self.items)
        scale = (
            np.abs(np.hstack([utility.weights, *(c.heights for c in utility.curves)])).max(
                initial=0
            )
            or 1
        )
        gains = [
            0 * self.items[0],
            *(self._add_number(utility, place) / scale for place in self._levels),
        ]
        for j, (term, weight) in enumerate(
            zip(utility.theta, utility.weights / scale, strict=True)
        ):
            gains.append(float(weight) * self._add_term(f"term{j}", term, weight))
        problem += pulp.lpSum(gains)
        # So that every item gets a value.
        problem += (
            pulp.lpSum(x for place, x in enumerate(self.items) if place not in self._picks) >= 0
        )

    def _add_number(self, utility: Linear, place: int) -> Any:
        """Returns what its curve adds."""
        levels, rows = self._levels[place], np.zeros((len(self._levels[place]), len(self.items)))
        rows[:, place] = levels
        graded = utility.grading(rows)
        picks = self._picks[place] = [
            self.problem.add_variable(f"level{place}_{i}", cat="Binary") for i in range(len(levels))
        ]
        self.problem += pulp.lpSum(picks) == 1
        self.items[place] = pulp.lpDot(levels.tolist(), picks)
        self._grades[place] = grade = self.problem.add_variable(f"grade{place}", 0, 1)
        self.problem += grade == pulp.lpDot(graded[:, place].clip(0, 1).tolist(), picks)
        heights = sum(
            (c(graded) for c in utility.curves if c.place == place), np.zeros(len(levels))
        )
        return pulp.lpDot(heights.tolist(), picks)

    def _add_term(self, name: str, term: Rows, weight: float) -> Any:
        """Only the side that the objective pushes against needs a bound."""
        inside = {
            i: self._grades[i] if term[i] > 0 else 1 - self._grades[i] for i in term.nonzero()[0]
        }
        held = self.problem.add_variable(name, 0, 1)
        if weight > 0:
            for grade in inside.values():
                self.problem += held <= grade
            return held
        if len(numbers := [i for i in inside if i in self._levels]) < 2:
            self.problem += held >= pulp.lpSum(inside.values()) - len(inside) + 1
            return held
        # It need only reach the least of its numbers, and the solver says which that is.
        lacking = pulp.lpSum(1 - grade for i, grade in inside.items() if i not in numbers)
        least = {i: self.problem.add_variable(f"{name}_{i}", cat="Binary") for i in numbers}
        self.problem += pulp.lpSum(least.values()) == 1
        for i in numbers:
            self.problem += held >= inside[i] - lacking - (1 - least[i])
        return held

    def has(self, place: int, value: float) -> Any:
        """An expression that is 1 if that cell has the value, and otherwise 0."""
        if place in self._picks:
            return pulp.lpDot(
                (self._levels[place] == value).astype(int).tolist(), self._picks[place]
            )
        return self.items[place] if value else 1 - self.items[place]

    def exclude(self, row: Rows, places: Iterable[int]) -> None:
        """Every alternative that has all of those cells of the row."""
        self.problem += pulp.lpSum(1 - self.has(place, row[place]) for place in places) >= 1

    def maximise(self) -> Rows | None:
        """None if no alternative meets the constraints."""
        # HiGHS's presolve can call a feasible program infeasible.
        solver = pulp.HiGHS(msg=False, timeLimit=_SECONDS, gapRel=0, presolve="off")
        if self.problem.solve(solver) == pulp.LpStatusInfeasible:
            return None
        if self.problem.sol_status != pulp.LpSolutionOptimal:
            raise SolverError(f"HiGHS found no best bundle within {_SECONDS} seconds")
        return np.array([self._found(place) for place in range(len(self.items))])

    def _found(self, place: int) -> float | bool:
        if place in self._picks:
            return float(self._levels[place][np.argmax([x.value() for x in self._picks[place]])])
        return bool(self.items[place].value() > 0.5)
