"""Alternatives as rows with a column per item, checked on their way in and put into words."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustpref.core.arrays import Bools, Rows, Signs
from robustpref.core.errors import InputError
from robustpref.subsets.data.attributes import (
    LARGEST_NUMBER,
    Attribute,
    Number,
    items_of,
    numbers_in,
    standing_alone,
    with_columns,
)


def item_names(table: ArrayLike, items: Iterable[str] | None, role: str) -> tuple[str, ...]:
    """The names given, or else a DataFrame's columns, or else item0, item1 and so on."""
    if isinstance(items, str):
        raise InputError(f"items must be a list of names, not the text {items!r}")
    if items is None:
        items = column_names(table) or [f"item{i}" for i in range(_grid(table, role).shape[1])]
    names = tuple(map(str, items))
    if not names:
        raise InputError("there is no preference to learn from: there are no items")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two items are named {repeated[0]!r}")
    return names


def as_alternatives(
    table: ArrayLike, items: Sequence[str], role: str, numbers: Collection[int] = ()
) -> Rows:
    """A row per alternative and a column per item. Named columns are matched by name. Those at the
    places `numbers` may hold any number."""
    grid = _grid(table, role)
    if columns := column_names(table):
        if unmatched := [item for item in items if columns.count(item) != 1]:
            raise InputError(f"{role} needs exactly one column named {unmatched[0]!r}")
        grid = grid[:, [columns.index(item) for item in items]]
    elif grid.size == 0:
        grid = grid.reshape(0, len(items))
    if grid.shape[1] != len(items):
        raise InputError(f"{role} has {grid.shape[1]} columns, but there are {len(items)} items")
    numeric = grid.dtype.kind in "biuf"
    valid = (grid == 0) | (grid == 1) if numeric else np.vectorize(_is_bit, otypes=[bool])(grid)
    for place in numbers:
        cells = grid[:, place]
        valid[:, place] = (
            np.abs(cells, dtype=float) <= LARGEST_NUMBER
            if numeric
            else list(map(_is_number, cells))
        )
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise InputError(
            f"{role} must hold {'numbers' if column in numbers else 'only 0 and 1'}, "
            f"but row {row} has {grid.item(row, column)!r} for {items[column]!r}"
        )
    return grid.astype(float if numbers else bool)


def as_pairs(a: ArrayLike, b: ArrayLike, attributes: Sequence[Attribute]) -> tuple[Rows, Rows]:
    """Two tables of equal length. A single alternative is set against every row of the other."""
    items, numbers = items_of(attributes), numbers_in(attributes)
    first, second = as_alternatives(a, items, "a", numbers), as_alternatives(b, items, "b", numbers)
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise InputError(f"a has {len(first)} rows, but b has {len(second)}")
    first, second = np.broadcast_arrays(first, second)
    return first, second


def for_users(table: Rows) -> Rows:
    """With 0 and 1 in place of false and true."""
    return table.astype(np.int64 if table.dtype == bool else float)


def members(row: Rows, attributes: Sequence[Attribute]) -> tuple[str, ...]:
    """An alternative's items, with each number as `price=7.5`. The option of none has none."""
    alone = row[standing_alone(attributes)].any()
    shown = (
        each for each in with_columns(attributes) if not (alone and isinstance(each[0], Number))
    )
    return tuple(name for attribute, own in shown for name in attribute.names(row[own]))


def describe(row: Rows, attributes: Sequence[Attribute]) -> str:
    return "{" + ", ".join(members(row, attributes)) + "}"


def conditions(term: Bools | Signs, attributes: Sequence[Attribute]) -> list[tuple[str, bool]]:
    """What a term asks for, and whether that must be present. A lone number goes by its name."""
    [places] = np.nonzero(term)
    if len(places) == 1 and term[places[0]] > 0:
        return [(items_of(attributes)[places[0]], True)]
    return [each for a, own in with_columns(attributes) for each in a.conditions(term[own])]


def describe_term(term: Bools | Signs, attributes: Sequence[Attribute]) -> str:
    asked = sorted(conditions(term, attributes), key=lambda condition: not condition[1])
    return (
        "{" + ", ".join(("without " if not present else "") + name for name, present in asked) + "}"
    )


def _grid(table: ArrayLike, role: str) -> np.ndarray:
    try:
        grid = np.atleast_2d(np.asarray(table))
    except ValueError:
        raise InputError(f"the rows of {role} differ in length") from None
    if grid.ndim != 2:
        raise InputError(f"{role} must be a table, but it has {grid.ndim} dimensions")
    return grid


def column_names(table: Any) -> list[str]:
    """The labels of a DataFrame, or of one of its rows. Pandas' default numbering is no label."""
    labels = list(table.keys()) if hasattr(table, "iloc") else []
    return [] if labels == list(range(len(labels))) else [str(label) for label in labels]


def _is_bit(cell: object) -> bool:
    return isinstance(cell, int | float | np.number | np.bool_) and cell in (0, 1)


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float | np.number | np.bool_) and bool(
        abs(float(cell)) <= LARGEST_NUMBER
    )
