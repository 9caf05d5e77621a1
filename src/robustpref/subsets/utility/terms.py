"""Terms of a θ-additive utility. A θ is a boolean matrix: a row per term, a column per item.

The terms of a posterior may also hold −1, for an item that must be absent. With numbers, a term is
met to the least of its members' grades, as in a Choquet integral.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

import numpy as np

from robustpref.core.arrays import Bools, Floats, Rows, Signs
from robustpref.core.errors import InputError, suggestion
from robustpref.subsets.data.preferences import Preferences

Term = Iterable[str | int] | str | int


def count_terms(n_items: int, degree: int) -> int:
    return sum(comb(n_items, size) for size in range(1, degree + 1))


def terms_up_to(n_items: int, degree: int) -> Bools:
    """θ_d: every set of 1 to `degree` items, smallest first."""
    theta = np.zeros((count_terms(n_items, degree), n_items), dtype=bool)
    subsets = (s for size in range(1, degree + 1) for s in combinations(range(n_items), size))
    for term, subset in zip(theta, subsets, strict=True):
        term[list(subset)] = True
    return theta


def terms_to_try(preferences: Preferences, degree: int) -> Bools:
    """θ_d, in which a number interacts with one other attribute at a time."""
    theta = terms_up_to(len(preferences.items), degree)
    return theta[(theta.sum(axis=1) <= 2) | ~theta[:, list(preferences.numbers)].any(axis=1)]


def as_theta(terms: Iterable[Term], items: Sequence[str]) -> Bools:
    """θ from collections of item names or indices. A lone name or index is a term of one item."""
    if isinstance(terms, str) or not isinstance(terms, Iterable):
        raise InputError(f"theta must be a collection of terms, not {terms!r}")
    rows = []
    for term in terms:
        members = term if isinstance(term, Iterable) and not isinstance(term, str) else [term]
        indices = [_item_index(member, items) for member in members]
        if not indices:
            raise InputError("theta holds an empty term")
        rows.append(np.isin(np.arange(len(items)), indices))
    return np.array(rows, dtype=bool).reshape(-1, len(items))


def features(alternatives: Rows, theta: Bools | Signs) -> Floats:
    """[i, j] is how far alternative i meets term j. Numbers must have been graded."""
    if alternatives.dtype.kind == "f":
        return _least_grades(alternatives, theta)
    met = alternatives.astype(np.float32) @ theta.T.astype(np.float32)
    return (met == (theta > 0).sum(axis=1, dtype=np.float32)).astype(float)


def _least_grades(grades: Floats, theta: Bools | Signs) -> Floats:
    """Beyond the range seen, a number's own term goes on, and its interactions stay as they are."""
    held, lone = np.ones((len(theta), len(grades))), np.count_nonzero(theta, axis=1) == 1
    for own, signs in zip(grades.T, theta.T, strict=True):
        within = np.clip(own, 0, 1)
        for terms, grade in ((signs > 0, within), (signs < 0, 1 - within)):
            held[terms] = np.minimum(held[terms], grade)
        held[lone & (signs > 0)] = own
    return held.T


def differences(preferences: Preferences, theta: Bools) -> Floats:
    """M, with a row per preference. Weights w satisfy them all when Mw > 0."""
    better, worse = preferences.pairs.T
    held = features(preferences.scaled(preferences.alternatives), theta)
    return held[better] - held[worse]


def _item_index(member: object, items: Sequence[str]) -> int:
    if isinstance(member, str):
        if member not in items:
            raise InputError(
                f"theta names the unknown item {member!r}; {suggestion(member, items)}"
            )
        return items.index(member)
    if isinstance(member, int | np.integer) and not isinstance(member, bool):
        if not 0 <= member < len(items):
            raise InputError(
                f"theta has index {member}, but indices run from 0 to {len(items) - 1}"
            )
        return int(member)
    raise InputError(f"theta must hold item names or indices, not {member!r}")
