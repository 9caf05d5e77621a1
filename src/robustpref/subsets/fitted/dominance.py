"""Robust ordinal regression: a verdict only where every utility that fits agrees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robustpref.core.arrays import Bools, Ints, Rows
from robustpref.subsets.fitted import notes
from robustpref.subsets.fitted.protocol import Columns, Fitted, Reasons
from robustpref.subsets.fitted.term_tables import selected_terms, simplest_terms
from robustpref.subsets.ror.dominance import Dominance, unanimous
from robustpref.subsets.ror.proofs import forcing_rows, witness
from robustpref.subsets.ror.records import Repair
from robustpref.subsets.theta.records import Candidates, Selection, Simplest
from robustpref.subsets.utility.linear import Linear


@dataclass(frozen=True, eq=False)
class DominanceFit(Fitted):
    """On the terms that the preferences were repaired for."""

    candidates: Candidates
    repair: Repair
    mistakes: int

    @cached_property
    def orders(self) -> list[Dominance]:
        """One for each θ that must agree."""
        kept = self.repair.kept
        return [Dominance(self.preferences, theta, kept, self.mistakes) for theta in self._thetas()]

    def _thetas(self) -> list[Bools]:
        return [self.repair.theta]

    def verdicts(self, a: Rows, b: Rows) -> Ints:
        return unanimous(self.orders, a, b)

    def utility(self) -> Linear:
        """One of those that fit."""
        return self.orders[0].design.utility(self.orders[0].cone.utility)

    def explain(self, a: Rows, b: Rows, verdict: int) -> Reasons:
        if verdict:
            reason = "Given the terms, these rows force it, and none of them can be spared:"
            if self.mistakes:
                reason = f"Others stand in for any {self.mistakes} that may be wrong. {reason}"
            better, worse = (a, b) if verdict > 0 else (b, a)
            rows = forcing_rows(self.preferences, self.orders, better, worse)
            return Reasons(reason if rows else "The directions of the numbers force it.", rows=rows)
        if not self.orders[0].design.worst_case(np.array([a, b]), np.array([b, a])).bounded.all():
            return Reasons("One has a number that was never seen, and nothing limits its worth.")
        if not any(
            order.design.gap(a, b).any() or order.design.gap(b, a).any() for order in self.orders
        ):
            return Reasons("No selected term tells them apart.")
        utilities = [witness(self.orders, a, b, sign) for sign in (1, -1)]
        but = f", but for up to {self.mistakes} mistakes," if self.mistakes else ""
        reason = f"These two utilities fit all the preferences that were kept{but} and disagree:"
        return Reasons(reason, utilities=utilities)

    def left_out(self) -> Columns:
        return notes.left_out_columns(self.preferences, self.repair)

    def promise(self) -> str:
        return "A verdict is certain only if the selected terms and the preferences kept are right."

    def notes(self) -> list[str]:
        dropped = notes.left_out_notes(self.preferences, self.repair)
        return [
            *self.warnings(),
            *notes.degree_notes(self.preferences, self.candidates),
            *self._theta_notes(),
            *dropped,
        ]

    def _theta_notes(self) -> list[str]:
        return notes.repair_notes(self.preferences, self.repair)


@dataclass(frozen=True, eq=False)
class SelectedDominanceFit(DominanceFit):
    """On θ_map."""

    selection: Selection

    def terms(self) -> Columns:
        return selected_terms(self.preferences, self.selection)

    def _theta_notes(self) -> list[str]:
        return notes.selection_notes(self.preferences, self.selection) + super()._theta_notes()


@dataclass(frozen=True, eq=False)
class SimplestDominanceFit(DominanceFit):
    """On each of the simplest θ."""

    simplest: Simplest

    def _thetas(self) -> list[Bools]:
        return [self.simplest.theta[choice] for choice in self.simplest.choices]

    def terms(self) -> Columns:
        return simplest_terms(self.preferences, self.simplest)

    def _theta_notes(self) -> list[str]:
        return notes.simplest_notes(self.preferences, self.simplest)
