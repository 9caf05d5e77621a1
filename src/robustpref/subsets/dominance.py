"""θ-ordinal dominance (§2.2): A beats B under every utility that satisfies the preferences.

With M the differences of a consistent R, that holds iff Ā − B̄ is a non-zero, non-negative
combination of M's rows.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import nnls

from robustpref.arrays import Bools, Floats, Ints
from robustpref.errors import InputError
from robustpref.subsets.alternatives import as_alternatives, as_pairs
from robustpref.subsets.degree import refuse_contradictions
from robustpref.subsets.feasibility import MIN_MARGIN, find_utility
from robustpref.subsets.preferences import Preferences
from robustpref.subsets.terms import Term, as_theta, differences, features

_COMBINATION_TOLERANCE = 1e-10
_REFUTATION_MARGIN = 1e-6
_QUESTIONS_AT_ONCE = 8192


class RobustOrder:
    """The partial order on which all θ-additive utilities that satisfy `preferences` agree.

    Each term of `theta` is a collection of item names or indices. Raises InputError if no such
    utility exists.
    """

    def __init__(self, preferences: Preferences, theta: Iterable[Term]) -> None:
        refuse_contradictions(preferences)
        self._items = preferences.items
        self._dominance = Dominance(preferences, as_theta(theta, preferences.items))

    def compare(self, a: ArrayLike, b: ArrayLike) -> Ints:
        """Per row of two 0/1 arrays: +1 if a is better, −1 if worse, 0 if undecided."""
        return self._dominance.compare(*as_pairs(a, b, self._items))

    def relation(self, alternatives: ArrayLike) -> Bools:
        """[i, j] is true when alternative i dominates alternative j."""
        table = as_alternatives(alternatives, self._items, "alternatives")
        first, second = np.triu_indices(len(table), k=1)
        verdicts = np.zeros((len(table), len(table)), dtype=np.int64)
        verdicts[first, second] = self._dominance.compare(table[first], table[second])
        return verdicts - verdicts.T > 0


class Dominance:
    """Membership of the cone of the `kept` preferences. Every answer rests on a checked proof."""

    def __init__(self, preferences: Preferences, theta: Bools, kept: Bools | None = None) -> None:
        chosen = slice(None) if kept is None else kept
        rows = differences(preferences, theta)[chosen]
        utility = find_utility(rows)
        if utility is None:
            raise InputError(
                "the preferences are inconsistent with theta: no utility with these terms "
                "satisfies them all. Add terms, or let fit() choose them"
            )
        self._theta, self._utility = theta, utility
        self._rows = rows[~_implied(preferences.pairs[chosen], len(preferences.alternatives))]
        self._margins = self._rows @ utility

    def compare(self, a: Bools, b: Bools) -> Ints:
        verdicts = np.zeros(len(a), dtype=np.int64)
        for start in range(0, len(a), _QUESTIONS_AT_ONCE):
            chunk = slice(start, start + _QUESTIONS_AT_ONCE)
            gaps = features(a[chunk], self._theta) - features(b[chunk], self._theta)
            # One utility is known to fit, so only the direction that it favours can hold. A gap
            # in the cone takes coefficients that sum to 1 or more, hence a full margin.
            lead = gaps @ self._utility
            direction = np.where(np.abs(lead) < MIN_MARGIN / 2, 0, np.sign(lead))
            asked = np.flatnonzero(direction)
            direction[asked] *= self._contains(gaps[asked] * direction[asked, None])
            verdicts[chunk] = direction
        return verdicts

    def _contains(self, gaps: Floats) -> Bools:
        inside = np.ones(len(gaps), dtype=bool)
        for index, gap in enumerate(gaps):
            if inside[index] and (utility := self._refute(gap)) is not None:
                inside[index] = False
                # A utility that refutes one question usually refutes many.
                inside[index:] &= gaps[index:] @ utility > -_REFUTATION_MARGIN
        return inside

    def _refute(self, gap: Floats) -> Floats | None:
        """A unit w with Mw ≥ 0 and gap·w < 0, or None if the gap is in the cone."""
        try:
            coefficients = np.maximum(nnls(self._rows.T, gap)[0], 0)
        except RuntimeError:  # Its iteration limit.
            coefficients = np.zeros(len(self._rows))
        # The residual that nnls reports can be wrong on degenerate matrices.
        residual = coefficients @ self._rows - gap
        if np.abs(residual).max() <= _COMBINATION_TOLERANCE:
            return None
        # At the optimum, the residual refutes. Lean on the known utility to absorb rounding.
        residual /= np.linalg.norm(residual)
        shortfall = max(0, -(self._rows @ residual / self._margins).min())
        candidate = residual + 2 * shortfall * self._utility
        length = float(np.linalg.norm(candidate))
        if gap @ candidate < -_REFUTATION_MARGIN * max(length, 1):
            return candidate / length
        utility = find_utility(np.vstack([self._rows, -gap]))
        return None if utility is None else utility / np.linalg.norm(utility)


def _implied(pairs: Ints, n_alternatives: int) -> Bools:
    """The pairs that are the sum of two others, as most of those from scores are."""
    shape = n_alternatives, n_alternatives
    beats = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=shape)
    better, worse = beats.multiply(beats @ beats).nonzero()
    codes = better.astype(np.int64) * n_alternatives + worse
    return np.isin(pairs @ [n_alternatives, 1], codes)
