"""Is a gap a non-negative combination of consistent preferences? Either answer has a proof."""

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.core.errors import SolverError
from robustpref.subsets.ror.feasibility import Feasibility

Rows = frozenset[int]

REFUTATION_MARGIN = 1e-6
COMBINATION_TOLERANCE = 1e-10
_MOST_BRANCHES = 200_000  # Of the search for mistakes that would overturn one verdict.


class Cone:
    def __init__(self, rows: Floats, utility: Floats) -> None:
        """`utility` satisfies every row."""
        self.rows, self.utility = rows, utility

    def decide(self, gap: Floats, usable: Bools | None = None) -> tuple[Ints, Floats | None]:
        """The rows that combine to the gap, or else a unit w with Mw ≥ 0 and gap·w < 0."""
        places = np.arange(len(self.rows)) if usable is None else np.flatnonzero(usable)
        rows = self.rows if usable is None else self.rows[usable]
        coefficients = np.maximum(_combine(rows, gap), 0)
        # The residual that nnls reports can be wrong on degenerate matrices.
        residual = coefficients @ rows - gap
        if np.abs(residual).max() <= COMBINATION_TOLERANCE:
            return places[coefficients > COMBINATION_TOLERANCE / 1000], None
        # At the optimum, the residual refutes. Lean on the known utility to absorb rounding.
        residual /= np.linalg.norm(residual)
        shortfall = -(rows @ residual / (rows @ self.utility)).min(initial=0)
        candidate = residual + 2 * shortfall * self.utility
        length = float(np.linalg.norm(candidate))
        if gap @ candidate < -REFUTATION_MARGIN * max(length, 1):
            return places[:0], candidate / length
        program = Feasibility(np.vstack([rows, -gap]))
        if (utility := program.utility(np.ones(len(rows) + 1, dtype=bool))) is None:
            return places[program.conflict[program.conflict < len(rows)]], None
        return places[:0], utility / np.linalg.norm(utility)


def _combine(rows: Floats, gap: Floats) -> Floats:
    from scipy.optimize import nnls  # Slow to import, and the compiled solver seldom needs it.

    try:
        return nnls(rows.T, gap)[0] if len(rows) else np.zeros(0)
    except RuntimeError:  # Its iteration limit.
        return np.zeros(len(rows))


class Overturning:
    """The search for a refuting utility that breaks only rows of a total cost within a budget.

    Those rows must meet every combination that gives the gap. So it branches on the rows of one
    combination, and gives up on a branch that has more disjoint combinations than it can pay for.
    """

    def __init__(self, cone: Cone, costs: Ints, gap: Floats) -> None:
        self._cone, self._costs, self._gap = cone, costs.tolist(), gap
        self._proofs: list[frozenset[int]] = []
        self._branches = 0

    def search(
        self, budget: int, broken: Rows = frozenset(), safe: Rows = frozenset()
    ) -> Floats | None:
        """Breaking the `safe` rows has been tried, so combinations may share them."""
        self._branches += 1
        if self._branches > _MOST_BRANCHES:
            raise SolverError("the search for mistakes did not end; allow fewer of them")
        taken, cost, weakest = set(broken), 0, None
        known = iter(tuple(self._proofs))
        while cost <= budget:
            proof = next((proof for proof in known if proof.isdisjoint(taken)), None)
            if proof is None:
                usable = np.ones(len(self._costs), dtype=bool)
                usable[list(taken)] = False
                rows, utility = self._cone.decide(self._gap, usable)
                if utility is not None:
                    break
                self._proofs.append(proof := frozenset(rows.tolist()))
            exposed = [row for row in proof - safe if self._costs[row] <= budget]
            cost += min((self._costs[row] for row in exposed), default=budget + 1)
            taken.update(exposed)
            weakest = exposed if weakest is None or len(exposed) < len(weakest) else weakest
        else:
            return None
        if weakest is None:
            return utility
        # The rows that this utility breaks most are the likeliest to matter.
        for row in sorted(weakest, key=lambda row: (self._cone.rows[row] @ utility, row)):
            found = self.search(budget - self._costs[row], broken | {row}, safe)
            if found is not None:
                return found
            safe |= {row}
        return None
