"""Bundles that a model is asked about, in a table with the columns of the user's own file."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from robustpref.core.arrays import Bools, Rows
from robustpref.core.errors import InputError
from robustpref.core.names import key_of
from robustpref.readers.cells import is_bit
from robustpref.readers.subsets.attributes import bits
from robustpref.readers.table import Table
from robustpref.subsets.data.attributes import Attribute, Category, Number, items_of, with_columns
from robustpref.subsets.data.bundles import as_bundle, find_item


def rows_in(table: Table, attributes: Sequence[Attribute]) -> Rows:
    numeric = any(isinstance(attribute, Number) for attribute in attributes)
    held = np.zeros((len(table), len(items_of(attributes))), float if numeric else bool)
    bundles, listed = np.ones(len(held), bool), list[tuple[Attribute, slice]]()
    for attribute, own in with_columns(attributes):
        if attribute.stands_alone:
            bundles = ~_is_none(table, attribute.name)
            held[:, own.start] = ~bundles
    if not bundles.any():
        return held
    table = table.take(bundles)
    for attribute, own in with_columns(attributes):
        if attribute.stands_alone:
            continue
        if all(item in table for item in attribute.items) or attribute.name in table:
            held[bundles, own] = _cells(table, attribute)
        else:
            listed.append((attribute, own))
    if listed:
        places = np.r_[tuple(own for _, own in listed)]
        held[np.ix_(bundles, places)] = _from_a_list(table, [each for each, _ in listed])
    return held


def lists_in(table: Table, column: str, attributes: Sequence[Attribute]) -> Rows:
    def convert(cell: str) -> Rows:
        try:
            return as_bundle(cell, attributes)
        except InputError as error:
            raise ValueError(f"a list of the model's items: {error}") from None

    return np.array(table.parse(column, convert).tolist())


def _is_none(table: Table, name: str) -> Bools:
    column, _, value = name.partition("=")
    if name in table:
        return bits(table, [name])
    if value and column in table:
        return table[column].where(lambda cell: key_of(cell) == key_of(value))
    return np.zeros(len(table), bool)


def _cells(table: Table, attribute: Attribute) -> Rows:
    if isinstance(attribute, Number):
        marked = attribute.binary and all(map(is_bit, table[attribute.name].values))
        return (bits(table, [attribute.name]) if marked else table.numbers(attribute.name))[:, None]
    if not isinstance(attribute, Category) or attribute.name not in table:
        return np.column_stack([bits(table, [item]) for item in attribute.items])

    def place(cell: str) -> int:
        with suppress(InputError):
            return find_item(f"{attribute.name}={cell}", attribute.items)
        raise ValueError(f"one of {', '.join(attribute.values)}")

    return np.eye(len(attribute.values), dtype=bool)[table.parse(attribute.name, place, int)]


def _from_a_list(table: Table, attributes: Sequence[Attribute]) -> Rows:
    """The one column, if there is one, whose cells name items of just those attributes."""
    found = []
    for name in table.header:
        with suppress(InputError):
            found.append(lists_in(table, name, attributes))
    if len(found := [rows for rows in found if rows.any()]) != 1:
        raise InputError(f"it needs exactly one column named {attributes[0].name!r}")
    return found[0]
