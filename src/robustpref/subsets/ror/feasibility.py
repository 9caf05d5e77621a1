"""Is there a utility that satisfies these preferences? The paper's program P_θ (§3.4)."""

from contextlib import suppress

import highspy
import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.core.errors import SolverError

# The program asks for a margin of 1, and its optimum is either 0 or above 2/3. Cutting both at a
# half keeps the solver's tolerances out of the answer.
MIN_MARGIN = 0.5
_PROOF_TOLERANCE = 1e-9
_MOST_ROWS_PER_TERM = 6  # Between questions. The solver slows and drifts as rows pile up.
_LARGE = 300  # With more rows and more terms than this, the simplex method can take minutes.
_MOST_NEWTON_TERMS = 5_000
_DAMPING = 1e-8


class Feasibility:
    """Minimise e ≥ 0 subject to Mw + ce ≥ 1, over any selection of M's rows.

    The entries of c are spread from 1 to 3/2. Were they equal, all rows would meet at the optimum
    of an inconsistent program, where the simplex method then stalls.

    Only rows that have been violated enter the solver, and it keeps its basis between questions.
    """

    def __init__(self, differences: Floats) -> None:
        self._differences = differences
        self._n_terms = differences.shape[1]
        self._margins = np.zeros(len(differences))  # Under the last utility returned.
        self._allowed = np.ones(self._n_terms, dtype=bool)
        # After an answer of None: the rows that conflict, and the mixture of them that is zero.
        self.conflict: Ints = np.empty(0, np.int64)
        self.mixture: Floats = np.empty(0)
        self._start_solver(tolerance=1e-7)

    def allow(self, terms: Bools) -> None:
        """Hold the other terms' weights at zero from now on."""
        self._allowed, reach = terms, np.where(terms, np.inf, 0.0)
        self._highs.changeColsBounds(self._n_terms, np.arange(self._n_terms), -reach, reach)

    def utility(self, selected: Bools) -> Floats | None:
        """Weights that give each selected row at least MIN_MARGIN, or None if none exist."""
        self._unload(~selected[self._loaded])
        if len(self._loaded) > _MOST_ROWS_PER_TERM * self._n_terms:
            margins = self._margins[self._loaded]
            self._unload(margins > np.median(margins))
        try:
            return self._search(selected)
        except SolverError:  # Rounding has built up, or the case is close. Look once more.
            self._start_solver(tolerance=_PROOF_TOLERANCE / 10)
            return self._search(selected)

    def _start_solver(self, tolerance: float) -> None:
        self._loaded: Ints = np.empty(0, dtype=np.int64)
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.setOptionValue("output_flag", False)
        self._highs.setOptionValue("dual_feasibility_tolerance", tolerance)
        # Presolve loses the basis, and can call a feasible program with equal columns infeasible.
        self._highs.setOptionValue("presolve", "off")
        free = np.where(self._allowed, np.inf, 0.0)
        self._highs.addVars(self._n_terms + 1, np.append(-free, 0), np.append(free, np.inf))
        self._highs.changeColCost(self._n_terms, 1)

    def _search(self, selected: Bools) -> Floats | None:
        while (weights := self._solve()) is not None:
            margins = self._differences @ weights
            violated = np.flatnonzero(selected & ~(margins >= MIN_MARGIN))
            if len(violated) == 0:
                self._margins = margins
                return weights
            if np.isin(violated, self._loaded).any():
                raise SolverError("HiGHS returned weights that break its own constraints")
            worst_first = violated[np.argsort(margins[violated], kind="stable")]
            self._load(worst_first[: self._n_terms + 1])
        return None

    def _solve(self) -> Floats | None:
        if len(self._loaded) == 0:
            return np.zeros(self._n_terms)
        self._highs.run()
        status = self._highs.getModelStatus()
        if status != highspy.HighsModelStatus.kOptimal:
            raise SolverError(f"HiGHS stopped with: {self._highs.modelStatusToString(status)}")
        solution = self._highs.getSolution()
        *weights, slack = solution.col_value
        if slack < 0.5:
            return np.array(weights)
        # Gordan's theorem: no utility exists iff some convex combination of the rows is zero.
        mixture = np.maximum(solution.row_dual, 0)
        residual = np.abs(mixture @ self._differences[self._loaded])[self._allowed].max(initial=0)
        if not residual < _PROOF_TOLERANCE * mixture.sum():
            raise SolverError("HiGHS found the preferences inconsistent, but its proof fails")
        self.conflict, self.mixture = self._loaded[mixture > 0], mixture[mixture > 0]
        return None

    def _load(self, rows: Ints) -> None:
        spread = 1 + (rows * np.sqrt(2) % 1) / 2
        block = np.column_stack([self._differences[rows], spread])
        row, column = np.nonzero(block)
        starts = np.searchsorted(row, np.arange(len(rows)))
        lower, upper = np.ones(len(rows)), np.full(len(rows), np.inf)
        self._highs.addRows(len(rows), lower, upper, len(row), starts, column, block[row, column])
        self._loaded = np.append(self._loaded, rows)

    def _unload(self, unwanted: Bools) -> None:
        if unwanted.any():
            self._highs.deleteRows(int(unwanted.sum()), np.flatnonzero(unwanted))
            self._loaded = self._loaded[~unwanted]


def find_utility(differences: Floats) -> Floats | None:
    """Weights that give every row at least MIN_MARGIN, or None if the rows are inconsistent."""
    if min(differences.shape) > _LARGE and differences.shape[1] <= _MOST_NEWTON_TERMS:
        with suppress(SolverError, np.linalg.LinAlgError):
            return _by_newton(differences)
    return Feasibility(differences).utility(np.ones(len(differences), dtype=bool))


def _by_newton(rows: Floats) -> Floats | None:
    """Minimise the squared shortfalls from a margin of 1. Any that remain are Gordan's mixture."""

    def cost(weights: Floats) -> float:
        return float((np.maximum(1 - rows @ weights, 0) ** 2).sum())

    weights = np.zeros(rows.shape[1])
    for _ in range(50):
        shortfalls = np.maximum(1 - rows @ weights, 0)
        if shortfalls.max() <= 1 - MIN_MARGIN:
            return weights
        pull, short = shortfalls @ rows, rows[shortfalls > 0]
        if np.abs(pull).max() < _PROOF_TOLERANCE * shortfalls.sum():
            return None
        curvature = short.T @ short + _DAMPING * np.eye(len(weights))
        step, current = np.linalg.solve(curvature, pull), cost(weights)
        while cost(weights + step) > current:
            step /= 2
        weights += step
    raise SolverError("Newton's method did not settle the case")
