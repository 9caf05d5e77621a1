"""θ-ordinal dominance (§2.2): A beats B under every utility that satisfies the preferences.

With M the differences of a consistent R, that holds iff Ā − B̄ is a non-zero, non-negative
combination of M's rows. The directions of numbers are further rows of M.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from robustpref.core.arrays import Bools, Floats, Ints, Rows
from robustpref.core.errors import InputError
from robustpref.subsets.data.alternatives import as_alternatives, as_pairs
from robustpref.subsets.data.grading import STEP, no_better
from robustpref.subsets.data.limits import MAX_MISTAKES
from robustpref.subsets.data.notes import refuse_contradictions
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.ror.bulk import decide_in_bulk
from robustpref.subsets.ror.cone import Cone, Overturning
from robustpref.subsets.ror.design import Design
from robustpref.subsets.ror.feasibility import MIN_MARGIN, find_utility
from robustpref.subsets.utility.terms import Term, as_theta

_LEVEL = 2
_ALTERNATIVES_AT_ONCE = 4096
_MUCH_WORK = 10_000  # Questions times rows, from which the compiled solver is worth loading.
_MANY_TERMS = 1_000  # Its memory and its steps grow with their square.


class RobustOrder:
    """The verdicts on which all utilities agree that have the given terms and fit the preferences.

    One bundle then *dominates* the other. Raises InputError if no such utility exists.

    Parameters
    ----------
    preferences
        They must not contradict each other.
    theta
        The terms that may have a weight. Each is an item, or a collection of item names or indices.
    mistakes
        A verdict must also hold for the utilities that break up to this many preferences.

    Examples
    --------
    >>> prefs = rp.Preferences.from_pairs([[1, 0, 0]], [[0, 1, 0]], ["wifi", "pool", "gym"])
    >>> order = rp.RobustOrder(prefs, ["wifi", "pool", "gym"])
    """

    def __init__(
        self, preferences: Preferences, theta: Iterable[Term], *, mistakes: int = 0
    ) -> None:
        if not isinstance(mistakes, int | np.integer) or not 0 <= mistakes <= MAX_MISTAKES:
            raise InputError(f"mistakes is {mistakes!r}: should be from 0 to {MAX_MISTAKES}")
        refuse_contradictions(preferences)
        self._preferences: Preferences = preferences
        self._dominance: Dominance = Dominance(
            preferences, as_theta(theta, preferences.items), None, mistakes
        )

    def compare(self, a: ArrayLike, b: ArrayLike) -> Ints:
        """The verdict on each pair: +1 if `a` is better, −1 if it is worse, 0 if undecided.

        Parameters
        ----------
        a, b
            Arrays of 0 and 1, with a row per pair. Many pairs in one call share their proofs.

        Examples
        --------
        >>> order.compare([[1, 0, 1], [0, 0, 1]], [0, 1, 1]).tolist()
        [1, 0]
        """
        return self._dominance.compare(*as_pairs(a, b, self._preferences.attributes))

    def relation(self, alternatives: ArrayLike) -> Bools:
        """A matrix in which `[i, j]` is true when alternative i dominates alternative j.

        Parameters
        ----------
        alternatives
            An array of 0 and 1, with a row each.

        Examples
        --------
        >>> order.relation([[1, 0, 1], [0, 1, 1]]).tolist()
        [[False, True], [False, False]]
        """
        known = self._preferences
        table = as_alternatives(alternatives, known.items, "alternatives", known.numbers)
        first, second = np.triu_indices(len(table), k=1)
        verdicts = np.zeros((len(table), len(table)), dtype=np.int64)
        verdicts[first, second] = self._dominance.compare(table[first], table[second])
        return verdicts - verdicts.T > 0


class Dominance:
    """Membership of the cone of the `kept` preferences, even without any `mistakes` of them."""

    def __init__(
        self, preferences: Preferences, theta: Bools, kept: Bools | None = None, mistakes: int = 0
    ) -> None:
        chosen = np.arange(len(preferences.pairs)) if kept is None else np.flatnonzero(kept)
        self.design, self._attributes = Design(preferences, theta), preferences.attributes
        rows, self.n_signs = self.design.rows(chosen), int(self.design.signed.sum())
        utility = find_utility(rows)
        if utility is None:
            raise InputError(
                "the preferences are inconsistent with theta: no utility with these terms "
                "satisfies them all. Add terms, or let fit() choose them"
            )
        self.theta, self.pairs, self.mistakes = theta, chosen, mistakes
        self.cone, self._has_numbers = Cone(rows, utility), bool(preferences.numbers)
        # A direction is never a mistake.
        self.costs = np.append(np.full(self.n_signs, mistakes + 1), preferences.counts[chosen])
        implied = _implied(preferences.pairs[chosen], len(preferences.alternatives))
        self._quick_cone = Cone(rows[np.append(np.ones(self.n_signs, bool), ~implied)], utility)

    def compare(self, a: Rows, b: Rows) -> Ints:
        if not self.design.is_stepped:
            return self._signs(self.design.placed(a), self.design.placed(b), either_way=True)
        return self._surely_beats(a, b).astype(np.int64) - self._surely_beats(b, a)

    def _surely_beats(self, a: Rows, b: Rows) -> Bools:
        first, second, bounded, spare = self.design.worst_case(a, b)
        beats = no_better(b, a, self._attributes) & spare  # That takes no solver.
        asked = bounded & ~beats
        signs = self._signs(first[asked], second[asked], either_way=False)
        beats[asked] = (signs == 1) | ((signs == _LEVEL) & spare[asked])
        return beats

    def _signs(self, a: Rows, b: Rows, either_way: bool) -> Ints:
        """Of alternatives that the design has placed. One way only, those alike are _LEVEL."""
        alternatives, index = distinct(np.vstack([a, b]))
        if len(alternatives) > _ALTERNATIVES_AT_ONCE:
            halves = zip(np.array_split(a, 2), np.array_split(b, 2), strict=True)
            return np.concatenate([self._signs(*half, either_way) for half in halves])
        if len(self.cone.utility) == 0 or len(a) == 0:
            return np.full(len(a), 0 if either_way else _LEVEL)
        held = self.design.columns(alternatives)
        held, kinds = distinct(held if self._has_numbers else held.astype(bool))
        ends, utility = kinds[index].reshape(2, -1), held @ self.cone.utility
        # One utility is known to fit, so only the direction that it favours can hold. A gap of
        # whole numbers takes coefficients that sum to 1 or more, hence a full margin.
        lead = utility[ends[0]] - utility[ends[1]]
        least = MIN_MARGIN / 2 * (STEP / len(held.T) if self._has_numbers else 1)
        verdicts = (lead >= least).astype(np.int64) - either_way * (lead <= -least)
        [asked] = verdicts.nonzero()
        better, worse = np.where(lead > 0, ends, ends[::-1])[:, asked]
        codes, first, again = np.unique(better * len(held) + worse, True, True)
        inner_first = np.lexsort((-utility[worse[first]], utility[better[first]]))
        inside = np.empty(len(codes), dtype=bool)
        pairs = np.column_stack(np.divmod(codes[inner_first], len(held)))
        inside[inner_first] = self._inside(
            held if self._has_numbers else held.astype(np.int8), pairs
        )
        verdicts[asked] *= inside[again]
        return verdicts if either_way else np.where(ends[0] == ends[1], _LEVEL, verdicts)

    def _inside(self, held: Rows, pairs: Ints) -> Bools:
        rows = self._quick_cone.rows
        if len(pairs) * len(rows) < _MUCH_WORK or rows.shape[1] > _MANY_TERMS:
            return decide_in_bulk(held, pairs, self.refute)
        from robustpref.subsets.ror import simplex

        places = simplex.settle(rows, self.cone.utility, held, pairs)
        inside = places == simplex.INSIDE
        still_open = places != simplex.OUTSIDE if self.mistakes else places == simplex.DOUBTFUL
        inside[still_open] = decide_in_bulk(held, pairs[still_open], self.refute)
        return inside

    def refute(self, gap: Floats) -> Floats | None:
        """An admissible utility under which the gap is negative, if there is one."""
        utility = self._quick_cone.decide(gap)[1]
        if utility is None and self.mistakes:
            return Overturning(self.cone, self.costs, gap).search(self.mistakes)
        return utility


def unanimous(orders: Iterable[Dominance], a: Rows, b: Rows) -> Ints:
    """The verdicts that all of them give."""
    first, *others = orders
    verdicts = first.compare(a, b)
    for order in others:
        [given] = verdicts.nonzero()
        verdicts[given] *= order.compare(a[given], b[given]) == verdicts[given]
    return verdicts


def _implied(pairs: Ints, n_alternatives: int) -> Bools:
    """The pairs that are the sum of two others, as most of those from scores are."""
    shape = n_alternatives, n_alternatives
    beats = sparse.csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=shape)
    better, worse = beats.multiply(beats @ beats).nonzero()
    codes = better.astype(np.int64) * n_alternatives + worse
    return np.isin(pairs @ [n_alternatives, 1], codes)
