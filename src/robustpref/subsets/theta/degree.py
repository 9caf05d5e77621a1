"""The degree of R (§3.2), after breaking the contradictions that would leave it without one."""

import numpy as np

from robustpref.core.arrays import Ints
from robustpref.core.errors import InputError
from robustpref.subsets.data.grading import no_better
from robustpref.subsets.data.notes import refuse_contradictions
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.ror.design import Design
from robustpref.subsets.ror.feasibility import find_utility
from robustpref.subsets.theta.records import Candidates
from robustpref.subsets.utility.gp import GaussianProcess, Posterior
from robustpref.subsets.utility.terms import count_terms, terms_to_try

_MAX_TERMS_FOR_DEGREE = 25_000


def degree(preferences: Preferences) -> int:
    """The size of the largest interaction that is needed to satisfy every preference.

    That is the least k such that some k-additive utility satisfies them all strictly.

    Parameters
    ----------
    preferences
        They must not contradict each other.

    Examples
    --------
    Each item is liked alone, and the two together are not.

    >>> rp.degree(rp.Preferences.from_scores([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 2, 2, 0]))
    2
    """
    refuse_contradictions(preferences)
    found = _raise_degree(preferences, np.arange(len(preferences.pairs)), _MAX_TERMS_FOR_DEGREE)
    if found.capped and preferences.numbers:
        raise InputError(
            "no utility satisfies the preferences and the directions, if a number may interact "
            "with only one attribute at a time"
        )
    if found.capped:
        raise InputError(
            f"the degree is above {found.degree}, and the next has over "
            f"{_MAX_TERMS_FOR_DEGREE:,} terms to try"
        )
    return found.degree


def find_candidates(
    preferences: Preferences, process: GaussianProcess, max_terms: int
) -> Candidates:
    """Break contradictions, likeliest preferences first, then raise the degree until the rest fits.

    Single items are candidates whatever `max_terms` says.
    """
    order = break_cycles(preferences, Posterior(preferences, process).likeliest_first())
    return _raise_degree(preferences, order, max_terms)


def _raise_degree(preferences: Preferences, order: Ints, max_terms: int) -> Candidates:
    n_items, size = len(preferences.items), 1
    highest = max(n_items - len(preferences.numbers), min(n_items, 2))
    while True:
        theta = terms_to_try(preferences, size)
        fits = find_utility(Design(preferences, theta).rows(order)) is not None
        if fits or size == highest or count_terms(n_items, size + 1) > max_terms:
            return Candidates(theta, size, not fits, order)
        size += 1


def break_cycles(preferences: Preferences, order: Ints) -> Ints:
    """`order`, without each pair that would close a cycle with those kept before it, or with
    the directions of the numbers."""
    table = preferences.alternatives
    at_least = np.eye(len(table), dtype=bool)
    for place, row in enumerate(table if preferences.numbers else ()):
        at_least[place] = no_better(table, row[None], preferences.attributes)
    kept = []
    for pair in order:
        better, worse = preferences.pairs[pair]
        if at_least[worse, better]:
            continue
        kept.append(pair)
        if not at_least[better, worse]:
            at_least[at_least[:, better] & ~at_least[:, worse]] |= at_least[worse]
    return np.array(kept, dtype=np.int64)
