"""A table's alternatives: the columns that were named or found, each read in its own way."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from robustpref.core.arrays import Rows
from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold
from robustpref.readers.numbers import is_number
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles import attributes
from robustpref.readers.subsets.bundles.attributes import Items
from robustpref.readers.subsets.bundles.columns import Kind, detect, kind_of
from robustpref.readers.subsets.bundles.lists import bit_strings_in, lift_numbers
from robustpref.readers.table import WEIGHT, Table
from robustpref.subsets.data.attributes import Attribute, items_of
from robustpref.subsets.data.limits import MAX_ITEMS, refuse_past

Columns = dict[str, list[str]]  # By attribute, its column on each side.

_ADVICE = "; if this column is no item, list it under ignore"


@dataclass(frozen=True)
class Alternatives:
    attributes: tuple[Attribute, ...]
    table: Rows  # The first side's rows, and then any second side's.
    roles: dict[str, str]  # How each of their columns was read...
    ignored: dict[str, str]  # ...and why another was not.
    notes: Sequence[str]


def read_alternatives(
    table: Table, layout: SubsetsLayout, others: Iterable[str] = ()
) -> Alternatives:
    """`others` are columns that the layout has found a use for."""
    taken = set(map(fold, [*layout.judging_columns, *others, WEIGHT]))
    columns, whole, reasons = _choose(table, layout, taken)
    header = table.header
    if whole and (unmatched := [name for name in layout.numbers or () if not table.has(name)]):
        table, inside = lift_numbers(table, whole, unmatched, layout.separator)
        layout, columns = layout.model_copy(update={"separator": "\n"}), columns | inside
    named = {fold(name) for name, own in columns.items() for name in (name, *own)}
    extra = {name: [name] for name in layout.requested if fold(name) not in named}
    if extra and layout.first:
        name = next(iter(extra))
        raise InputError(
            f"first and second have no attribute {name!r}; {suggestion(name, columns)}"
        )
    columns |= extra
    if not columns and not whole:
        raise InputError(
            "no column holds 0 and 1, categories or lists of items. Name the columns under "
            "alternative, numbers, categories or bins"
        )
    refuse_past(MAX_ITEMS, len(columns), "items")

    found = [(whole, _whole(table, whole, layout))] if whole else []
    found += [(own, _attribute(table, own, name, layout)) for name, own in columns.items()]
    described = tuple(attribute for _, each in found for attribute in each.attributes)
    if repeated := [name for name, count in Counter(items_of(described)).items() if count > 1]:
        raise InputError(f"two items are named {repeated[0]!r}")
    roles = {
        table.spelt(column): each.role
        for own, each in found
        for column in own
        if table.spelt(column) in header
    }
    reasons |= {table.spelt(c): Kind.IGNORED.value for c in layout.ignore or () if table.has(c)}
    ignored = {
        name: reasons.get(name, "not named as an item or a side")
        for name in header
        if name not in roles and fold(name) not in taken
    }
    held = np.hstack([each.held for _, each in found])
    return Alternatives(described, held, roles, ignored, [n for _, e in found for n in e.notes])


def side_columns(table: Table, side: str | tuple[str, ...]) -> list[str]:
    if isinstance(side, str) and "*" in side and not table.has(side):
        return [name for name in table.header if _pattern(side).fullmatch(name)]
    return [side] if isinstance(side, str) else list(side)


def _choose(
    table: Table, layout: SubsetsLayout, taken: set[str]
) -> tuple[Columns, list[str], dict[str, str]]:
    """Also the columns that hold a whole alternative in each cell, and reasons for the rest."""
    if not (sides := layout.sides):
        if layout.items and any(map(table.has, layout.items)):
            return {name: [name] for name in layout.items}, [], {}
        names, whole, reasons = detect(table, layout, taken)
        if layout.items and not whole:
            table.cells(layout.items[0])  # Raises, with a suggestion.
        return {name: [name] for name in names}, whole, reasons
    if all(isinstance(side, str) and ("*" not in side or table.has(side)) for side in sides):
        return {}, list(map(str, sides)), {}
    if all(isinstance(side, tuple) for side in sides):
        names = list(layout.items or sides[0])
        return {name: list(own) for name, *own in zip(names, *sides, strict=True)}, [], {}
    if not all(isinstance(side, str) and side.count("*") == 1 for side in sides):
        raise InputError("first and second must both be a column, a pattern, or a list of columns")
    columns = _by_pattern(table, list(map(str, sides)), layout, taken)
    requested = set(map(fold, [*layout.requested, *(layout.items or ())]))
    numeric = [
        stem
        for stem, own in columns.items()
        if fold(stem) not in requested and _is_numeric(table, own[0])
    ]
    unused = [column for stem in numeric for column in columns.pop(stem) if table.has(column)]
    return columns, [], dict.fromkeys(map(table.spelt, unused), Kind.NUMBERS.value)


def _pattern(side: str) -> re.Pattern[str]:
    return re.compile("(.+)".join(map(re.escape, side.split("*"))), re.IGNORECASE)


def _by_pattern(table: Table, sides: list[str], layout: SubsetsLayout, taken: set[str]) -> Columns:
    skipped = taken | set(map(fold, layout.ignore or ()))
    stems: dict[str, None] = {}
    for side in sides:
        matches = [_pattern(side).fullmatch(n) for n in table.header if fold(n) not in skipped]
        if not any(matches):
            raise InputError(f"no column matches {side!r}")
        known = {*skipped, *map(fold, stems)}
        stems |= {found[1]: None for found in matches if found and fold(found[1]) not in known}
    return {stem: [side.replace("*", stem) for side in sides] for stem in layout.items or stems}


def _is_numeric(table: Table, column: str) -> bool:
    cells = table.cells(column)
    mostly = 2 * sum(map(is_number, cells)) >= len(cells)
    return mostly and table.spelt(column) not in table.nominal and kind_of(cells) is not Kind.BITS


def _whole(table: Table, columns: list[str], layout: SubsetsLayout) -> Items:
    digits = bit_strings_in([cell for column in columns for cell in table.cells(column)])
    if digits and not (layout.separator and all(cell == own for cell, own in digits.items())):
        return attributes.bit_strings(table, columns, digits, layout.items)
    return attributes.listed(table, columns, layout.items, layout.separator)


def _attribute(table: Table, columns: list[str], name: str, layout: SubsetsLayout) -> Items:
    known_as = {fold(name), *map(fold, columns)}
    for column, direction in (layout.numbers or {}).items():
        if fold(column) in known_as:
            linear = fold(column) in map(fold, layout.linear or ())
            return attributes.number(table, columns, name, direction, linear, layout.missing)
    for column, n_bins in (layout.bins or {}).items():
        if fold(column) in known_as:
            return attributes.binned(table, columns, name, n_bins, layout.missing)
    if not known_as & set(map(fold, layout.categories or ())):
        if kind_of([c for column in columns for c in table.cells(column)]) in (
            Kind.BITS,
            Kind.BLANK,
        ):
            return attributes.bits(table, columns, name, _ADVICE)
        if any(_is_numeric(table, column) for column in columns):
            return attributes.bits(
                table, columns, name, "; list it under numbers, bins or categories"
            )
    return attributes.categories(table, columns, name, layout.missing)
