"""The learning set R: strict preferences between subsets of items."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Bools, Ints
from robustpref.errors import InputError
from robustpref.subsets.alternatives import as_alternatives, describe, item_names
from robustpref.subsets.limits import MAX_ALTERNATIVES, MAX_PAIRS, MAX_SCORED_ROWS, refuse_past


@dataclass(frozen=True, eq=False, repr=False)
class Preferences:
    """Statements that one alternative beats another. They may repeat or contradict each other.

    Build one with `from_pairs` or `from_scores`. Of the fields, only `items` is public.
    """

    items: tuple[str, ...]
    alternatives: Bools  # Distinct, and each appears in a preference.
    pairs: Ints  # A row per distinct preference: the better alternative, then the worse.
    counts: Ints  # How often each pair was stated.
    stated_pair: Ints  # For each statement, its row in `pairs`...
    stated_rows: Ints  # ...and the user's rows that hold its two alternatives.

    @classmethod
    def from_pairs(
        cls, better: ArrayLike, worse: ArrayLike, items: Iterable[str] | None = None
    ) -> "Preferences":
        """Row i of `better` beats row i of `worse`. Both are 0/1 arrays or DataFrames."""
        names = item_names(better, items, "better")
        winners = as_alternatives(better, names, "better")
        losers = as_alternatives(worse, names, "worse")
        if len(winners) != len(losers):
            raise InputError(f"better has {len(winners)} rows, but worse has {len(losers)}")
        rows = np.arange(len(winners))
        pairs = np.column_stack([rows, rows + len(rows)])
        return merge_statements(names, np.vstack([winners, losers]), np.tile(rows, 2), pairs)

    @classmethod
    def from_scores(
        cls, alternatives: ArrayLike, scores: ArrayLike, items: Iterable[str] | None = None
    ) -> "Preferences":
        """Each alternative beats those with a lower score. Equal scores say nothing."""
        names = item_names(alternatives, items, "alternatives")
        table = as_alternatives(alternatives, names, "alternatives")
        return merge_statements(
            names, table, np.arange(len(table)), score_pairs(scores, len(table))
        )

    def to_pairs(self) -> tuple[Ints, Ints, Ints]:
        """Each distinct preference's better and worse alternative, and how often it was stated."""
        better, worse = self.alternatives.astype(np.int64)[self.pairs.T]
        return better, worse, self.counts.copy()

    def __len__(self) -> int:
        """The number of preferences stated, repeats included."""
        return int(self.counts.sum())

    def __repr__(self) -> str:
        return (
            f"<Preferences: {len(self)} between {len(self.alternatives)} alternatives "
            f"of {len(self.items)} items>"
        )


def merge_statements(
    items: tuple[str, ...], table: Bools, rows: Ints, statements: Ints, counts: Ints | None = None
) -> Preferences:
    """Preferences from (better, worse) indices into `table`, which stands in the user's `rows`."""
    if len(statements) == 0:
        raise InputError("there is no preference to learn from: nothing beats anything else")
    used = np.unique(statements)
    alternatives, index = np.unique(table[used], axis=0, return_inverse=True)
    ends = index.ravel()[np.searchsorted(used, statements)]
    if (ends[:, 0] == ends[:, 1]).all():
        raise InputError(
            "there is no preference to learn from: each comparison has the same items on both sides"
        )
    codes, stated_pair = np.unique(ends @ [len(alternatives), 1], return_inverse=True)
    pairs = np.column_stack(np.divmod(codes, len(alternatives)))
    totals = np.bincount(stated_pair, weights=counts).astype(np.int64)
    return Preferences(items, alternatives, pairs, totals, stated_pair, rows[statements])


def score_pairs(scores: ArrayLike, n_rows: int) -> Ints:
    """Every (i, j) such that row i scores above row j."""
    try:
        values = np.asarray(scores, dtype=float)
    except (TypeError, ValueError):
        raise InputError("scores must be numbers, higher for better") from None
    if values.shape != (n_rows,):
        raise InputError(f"{n_rows} alternatives need {n_rows} scores, not shape {values.shape}")
    if not np.isfinite(values).all():
        raise InputError(f"the score in row {np.argmin(np.isfinite(values))} is not a number")
    refuse_past(MAX_SCORED_ROWS, n_rows, "scored rows")
    return np.argwhere(values[:, None] > values)


def refuse_if_too_large(preferences: Preferences) -> None:
    refuse_past(MAX_ALTERNATIVES, len(preferences.alternatives), "distinct alternatives")
    refuse_past(MAX_PAIRS, len(preferences.pairs), "distinct preferences")


def describe_pair(preferences: Preferences, pair: int) -> str:
    """A preference in words, with the first place where it was stated."""
    better, worse = (
        describe(subset, preferences.items)
        for subset in preferences.alternatives[preferences.pairs[pair]]
    )
    first, second = preferences.stated_rows[np.argmax(preferences.stated_pair == pair)]
    where = f"row {first}" if first == second else f"rows {first} and {second}"
    return f"{better} over {worse} ({where})"
