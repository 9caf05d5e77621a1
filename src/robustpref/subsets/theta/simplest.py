"""Every simplest θ that fits R: least degree, then fewest terms, then least total size.

After the paper's reference [16]. Where a θ does not fit, its proof of that shows which other terms
could help, and every θ that fits must hold one of those.
"""

import numpy as np

from robustpref.core.arrays import Bools, Floats
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.ror.cover import Cover
from robustpref.subsets.ror.design import ALWAYS, Design
from robustpref.subsets.ror.feasibility import Feasibility
from robustpref.subsets.ror.records import Repair
from robustpref.subsets.theta.records import Simplest

_MOST_NODES = 20  # Per integer program. A limit on time would make results depend on the machine.
_HELPS = 1e-9


def find_simplest(preferences: Preferences, repair: Repair, most_proofs: int) -> Simplest:
    """`repair` holds θ_d, and the preferences that it fits."""
    search = _Search(Design(preferences, repair.theta), repair)
    found: list[Bools] = []
    complete = False
    for _ in range(most_proofs):
        if len(search.cover) >= most_proofs:
            break
        chosen, proven = search.cover.cheapest()
        least = min((search.costs @ other for other in found), default=np.inf)
        if chosen is None or search.costs @ chosen > least:
            if complete := proven:
                break
            chosen = np.zeros(len(repair.theta), dtype=bool) if chosen is None else chosen
        fitting = search.prune(search.grow(chosen))
        if not any((fitting == other).all() for other in found):
            found.append(fitting)
            search.cover.forbid(np.flatnonzero(fitting))
    costs = np.array(found) @ search.costs
    return Simplest(repair.theta, np.array(found)[costs == costs.min()] | search.given, complete)


class _Search:
    def __init__(self, design: Design, repair: Repair) -> None:
        theta, rows = repair.theta, design.rows(repair.kept)
        self._owners, self._signed = design.owners, design.signed
        self.given = ~np.isin(np.arange(len(theta)), design.owners)  # The numbers on their own.
        self.costs = theta.sum(axis=1) + theta.sum()  # One more term outweighs any sizes.
        self.cover = Cover(self.costs, _MOST_NODES)
        self._rows, self._program = rows, Feasibility(rows)
        self._weights = np.zeros(len(theta))  # Of the last θ that fitted.

    def grow(self, chosen: Bools) -> Bools:
        while (pull := self._misfit(chosen)) is not None:
            chosen = chosen | (np.arange(len(chosen)) == pull.argmax())
        return chosen

    def prune(self, chosen: Bools) -> Bools:
        """Drop what can be dropped, lightest first."""
        for term in np.argsort(self._weights, kind="stable"):
            fewer = chosen & (np.arange(len(chosen)) != term)
            if chosen[term] and self._misfit(fewer) is None:
                chosen = fewer
        return chosen

    def _misfit(self, chosen: Bools) -> Floats | None:
        """None if these terms fit. Otherwise, how much each other term would help."""
        self._program.allow(allowed := chosen[self._owners] | (self._owners == ALWAYS))
        rows = np.append(allowed[self._signed], np.ones(len(self._rows) - self._signed.sum(), bool))
        if (weights := self._program.utility(rows)) is not None:
            self._weights = self._by_term(weights)
            return None
        pull = self._by_term(self._program.mixture @ self._rows[self._program.conflict]) * ~chosen
        self.cover.require(np.flatnonzero(pull > _HELPS))
        return pull

    def _by_term(self, values: Floats) -> Floats:
        """Their sizes, from one value per unknown."""
        own = self._owners != ALWAYS
        return np.bincount(self._owners[own], np.abs(values[own]), len(self.costs)).astype(float)
