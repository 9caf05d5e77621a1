"""Alternatives as rows of 0 and 1, checked on their way in."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Bools, Signs
from robustpref.errors import InputError


def item_names(table: ArrayLike, items: Iterable[str] | None, role: str) -> tuple[str, ...]:
    """The names given, or else a DataFrame's columns, or else item0, item1 and so on."""
    if isinstance(items, str):
        raise InputError(f"items must be a list of names, not the text {items!r}")
    if items is None:
        items = _column_names(table) or [f"item{i}" for i in range(_grid(table, role).shape[1])]
    names = tuple(map(str, items))
    if not names:
        raise InputError("there is no preference to learn from: there are no items")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two items are named {repeated[0]!r}")
    return names


def as_alternatives(table: ArrayLike, items: Sequence[str], role: str) -> Bools:
    """A row per alternative and a column per item. Named columns are matched by name."""
    grid = _grid(table, role)
    if columns := _column_names(table):
        if unmatched := [item for item in items if columns.count(item) != 1]:
            raise InputError(f"{role} needs exactly one column named {unmatched[0]!r}")
        grid = grid[:, [columns.index(item) for item in items]]
    elif grid.size == 0:
        grid = grid.reshape(0, len(items))
    if grid.shape[1] != len(items):
        raise InputError(f"{role} has {grid.shape[1]} columns, but there are {len(items)} items")
    numeric = grid.dtype.kind in "biuf"
    valid = (grid == 0) | (grid == 1) if numeric else np.vectorize(_is_bit, otypes=[bool])(grid)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise InputError(
            f"{role} must hold only 0 and 1, "
            f"but row {row} has {grid.item(row, column)!r} for {items[column]!r}"
        )
    return grid.astype(bool)


def as_pairs(a: ArrayLike, b: ArrayLike, items: Sequence[str]) -> tuple[Bools, Bools]:
    """Two tables of equal length. A single alternative is set against every row of the other."""
    first, second = as_alternatives(a, items, "a"), as_alternatives(b, items, "b")
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise InputError(f"a has {len(first)} rows, but b has {len(second)}")
    first, second = np.broadcast_arrays(first, second)
    return first, second


def members(subset: Bools, items: Sequence[str]) -> tuple[str, ...]:
    return tuple(compress(items, subset))


def describe(subset: Bools | Signs, items: Sequence[str]) -> str:
    """A bundle, or a term, which may also bar some items."""
    names = [*compress(items, subset > 0), *(f"without {x}" for x in compress(items, subset < 0))]
    return "{" + ", ".join(names) + "}"


def _grid(table: ArrayLike, role: str) -> np.ndarray:
    try:
        grid = np.atleast_2d(np.asarray(table))
    except ValueError:
        raise InputError(f"the rows of {role} differ in length") from None
    if grid.ndim != 2:
        raise InputError(f"{role} must be a table, but it has {grid.ndim} dimensions")
    return grid


def _column_names(table: Any) -> list[str]:
    """The labels of a DataFrame, or of one of its rows. Pandas' default numbering is no label."""
    labels = list(table.keys()) if hasattr(table, "iloc") else []
    return [] if labels == list(range(len(labels))) else [str(label) for label in labels]


def _is_bit(cell: object) -> bool:
    return isinstance(cell, int | float | np.number | np.bool_) and cell in (0, 1)
