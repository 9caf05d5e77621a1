"""The cheapest set that meets each of some sets, by an integer program that grows row by row.

The optimal repair and the simplest θ both ask for one. In each, a linear
program finds the sets that must be met, so no bound on the weights is ever needed.
"""

from math import inf
from typing import NamedTuple

import highspy
import numpy as np

from robustpref.core.arrays import Bools, Ints
from robustpref.core.errors import SolverError

_STATUS = highspy.HighsModelStatus
_OPTIONS: dict[str, bool | float | str] = {
    "output_flag": False,
    "presolve": "off",  # It can call a feasible program with equal columns infeasible.
    "mip_rel_gap": 0.0,
    # On many small programs, these cost more than they save.
    "mip_pscost_minreliable": 0,
    "mip_detect_symmetry": False,
    "mip_allow_restart": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
}


class Answer(NamedTuple):
    chosen: Bools | None  # None if there is no such set, or none was found in time.
    proven: bool


class Cover:
    def __init__(self, costs: Ints, most_nodes: int = 2**31 - 1) -> None:
        self._size, self._known = len(costs), set[bytes]()
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in (_OPTIONS | {"mip_max_nodes": most_nodes}).items():
            self._highs.setOptionValue(name, value)
        every = np.arange(self._size)
        self._highs.addVars(self._size, np.zeros(self._size), np.ones(self._size))
        self._highs.changeColsCost(self._size, every, costs.astype(float))
        self._highs.changeColsIntegrality(self._size, every, np.ones(self._size, np.uint8))

    def __len__(self) -> int:
        return int(self._highs.getNumRow())

    def require(self, members: Ints) -> None:
        """At least one of them."""
        if (key := np.sort(members).tobytes()) not in self._known:
            self._known.add(key)
            self._highs.addRow(1, inf, len(members), members, np.ones(len(members)))

    def forbid(self, members: Ints) -> None:
        """Not all of them."""
        self._highs.addRow(-inf, len(members) - 1, len(members), members, np.ones(len(members)))

    def cheapest(self, seconds: float = inf) -> Answer:
        self._highs.setOptionValue("time_limit", max(seconds, 0.0))
        self._highs.run()
        status, solution = self._highs.getModelStatus(), self._highs.getSolution()
        if status == _STATUS.kInfeasible:
            return Answer(None, True)
        if status not in (_STATUS.kOptimal, _STATUS.kTimeLimit, _STATUS.kSolutionLimit):
            raise SolverError(f"HiGHS stopped with: {self._highs.modelStatusToString(status)}")
        chosen = np.array(solution.col_value) > 0.5 if solution.value_valid else None
        return Answer(chosen, status == _STATUS.kOptimal)
