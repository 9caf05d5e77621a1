"""Alternatives that a model is asked about, in a table with the columns of the user's own file."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.core.arrays import Bools, Rows
from robustpref.core.errors import InputError
from robustpref.core.options import FileLayout
from robustpref.readers.formats.frames import frame_columns
from robustpref.readers.formats.grid import naming, read_bytes
from robustpref.readers.sources import open_table
from robustpref.readers.subsets.bundles.attributes import bits, number
from robustpref.readers.table import Table
from robustpref.readers.words import key_of
from robustpref.subsets.data.attributes import (
    Attribute,
    Category,
    Number,
    items_of,
    numbers_in,
    with_columns,
)
from robustpref.subsets.data.bundles import as_bundle, find_item


def rows_in_frame(frame: Any, attributes: Sequence[Attribute], role: str) -> Rows:
    """One for each of its rows, even an empty one."""
    names, cells = zip(*frame_columns(frame), strict=True)
    with naming(role):
        return _rows(Table([*names], [*cells], range(len(frame))), attributes)


def rows_in_file(
    path: Path, layout: FileLayout, attributes: Sequence[Attribute]
) -> tuple[Sequence[int], Rows]:
    """With the numbers of their rows."""
    with naming(path):
        content = read_bytes(path)
        try:
            table = open_table(
                content, [each.name for each in attributes if not each.stands_alone], layout
            )
        except InputError:  # They may be in a list, or have a column for each value.
            table = open_table(content, [], layout)
        return table.rows, _rows(table, attributes)


def _rows(table: Table, attributes: Sequence[Attribute]) -> Rows:
    held = np.zeros(
        (len(table.rows), len(items_of(attributes))), float if numbers_in(attributes) else bool
    )
    bundles, listed = np.ones(len(held), bool), list[tuple[Attribute, slice]]()
    for attribute, own in with_columns(attributes):
        if attribute.stands_alone:
            bundles = ~_is_none(table, attribute.name)
            held[:, own.start] = ~bundles
    if not bundles.any():
        return held
    table = table.take(np.flatnonzero(bundles).tolist())
    for attribute, own in with_columns(attributes):
        if attribute.stands_alone:
            continue
        if all(map(table.has, attribute.items)) or table.has(attribute.name):
            held[bundles, own] = _cells(table, attribute)
        else:
            listed.append((attribute, own))
    if listed:
        places = np.r_[tuple(own for _, own in listed)]
        held[np.ix_(bundles, places)] = _from_a_list(table, [each for each, _ in listed])
    return held


def _is_none(table: Table, name: str) -> Bools:
    column, _, value = name.partition("=")
    if table.has(name):
        return np.asarray(bits(table, [name], name, "").held[:, 0])
    cells = table.cells(column) if value and table.has(column) else [""] * len(table.rows)
    return np.array([bool(cell) and key_of(cell) == key_of(value) for cell in cells], bool)


def _cells(table: Table, attribute: Attribute) -> Rows:
    if isinstance(attribute, Number) and not attribute.binary:
        return np.array(table.numbers(attribute.name))[:, None]
    if isinstance(attribute, Number):
        return number(table, [attribute.name], attribute.name, "any", False, missing=()).held
    if not isinstance(attribute, Category) or not table.has(attribute.name):
        return np.hstack([bits(table, [item], item, "").held for item in attribute.items])

    def place(cell: str) -> int:
        with suppress(InputError):
            return find_item(f"{attribute.name}={cell}", attribute.items)
        raise ValueError(f"one of {', '.join(attribute.values)}")

    return np.eye(len(attribute.values), dtype=bool)[table.parse(attribute.name, place)]


def _from_a_list(table: Table, attributes: Sequence[Attribute]) -> Rows:
    """The one column, if there is one, whose cells name items of just those attributes."""
    found = []
    for cells in table.columns:
        with suppress(InputError):
            bundles = {cell: as_bundle(cell, attributes) for cell in dict.fromkeys(cells)}
            found += [np.array([bundles[cell] for cell in cells])] * any(
                map(np.any, bundles.values())
            )
    if len(found) != 1:
        raise InputError(f"it needs exactly one column named {attributes[0].name!r}")
    return found[0]
