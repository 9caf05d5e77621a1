"""The paper's learning set R: distinct strict preferences between distinct rows of a table."""

from dataclasses import dataclass

import numpy as np

from robustpref.arrays import Bools, Ints


@dataclass(frozen=True)
class Pairs:
    alternatives: Bools  # Distinct, and each appears in a preference.
    pairs: Ints  # A row per distinct preference: the better alternative, then the worse.
    counts: Ints  # How often each pair was stated.
    stated_pair: Ints  # For each statement, its row in `pairs`...
    stated_rows: Ints  # ...and the user's rows that hold its two alternatives.


def merge_statements(table: Bools, rows: Ints, statements: Ints, counts: Ints) -> Pairs:
    """From (better, worse) indices into `table`, which stands in the user's `rows`."""
    used = np.unique(statements)
    alternatives, index = distinct(table[used])
    ends = index[np.searchsorted(used, statements)]
    codes, stated_pair = np.unique(ends @ [len(alternatives), 1], return_inverse=True)
    pairs = np.column_stack(np.divmod(codes, len(alternatives)))
    totals = np.bincount(stated_pair, weights=counts).astype(np.int64)
    return Pairs(alternatives, pairs, totals, stated_pair, rows[statements])


def distinct(table: Bools) -> tuple[Bools, Ints]:
    """The distinct rows, sorted, and where each row is among them."""
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    rows = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, index = np.unique(rows, return_index=True, return_inverse=True)
    return table[first], index
