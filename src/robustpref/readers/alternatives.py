"""Which columns of a table describe its alternatives, and in which way."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError, suggestion
from robustpref.layout import SubsetsLayout
from robustpref.names import fold
from robustpref.readers import attributes
from robustpref.readers.attributes import Items
from robustpref.readers.table import Table, is_number
from robustpref.subsets.data.attributes import Attribute, items_of
from robustpref.subsets.data.limits import MAX_ITEMS, refuse_past

Columns = dict[str, list[str]]  # By attribute, its column on each side.

_MOST_CATEGORIES = 12  # In a column that nobody named.
_ABOUT_THE_ROW = re.compile(
    r"(?<![a-z])(id|name|label|notes?|comments?|remarks?|date|timestamp|respondent|participant|"
    r"subject|user|rater|judge|tier|rank|rating|score|grade|winner|choice|chosen)(?![a-z])"
)
_ADVICE = "; if this column is no item, list it under ignore"


@dataclass(frozen=True)
class Alternatives:
    attributes: tuple[Attribute, ...]
    table: Bools  # The first side's rows, and then any second side's.
    notes: tuple[str, ...]


def read_alternatives(table: Table, layout: SubsetsLayout) -> Alternatives:
    sides = [side for side in (layout.alternative, layout.first, layout.second) if side]
    requested = {name: [name] for name in [*(layout.categories or ()), *(layout.bins or ())]}
    whole: list[str] = []  # Columns that hold a whole alternative in each cell.
    if not sides and layout.items and any(map(table.has, layout.items)):
        columns = {name: [name] for name in layout.items}
    elif not sides:
        columns, whole = _detect(table, layout)
    elif all(isinstance(side, str) and ("*" not in side or table.has(side)) for side in sides):
        columns, whole = {}, list(map(str, sides))
    else:
        columns = _named(table, sides, layout)
    named = {fold(name) for name, own in columns.items() for name in (name, *own)}
    extra = {name: own for name, own in requested.items() if fold(name) not in named}
    if extra and layout.first:
        name = next(iter(extra))
        raise InputError(
            f"first and second have no attribute {name!r}; {suggestion(name, columns)}"
        )
    columns |= extra
    refuse_past(MAX_ITEMS, len(columns), "items")

    found = [_whole(table, whole, layout)] if whole else []
    found += [_attribute(table, own, name, layout) for name, own in columns.items()]
    described = tuple(attribute for each in found for attribute in each.attributes)
    items = items_of(described)
    if repeated := [name for name, count in Counter(items).items() if count > 1]:
        raise InputError(f"two items are named {repeated[0]!r}")
    used = [*whole, *(column for own in columns.values() for column in own)]
    notes = [f"Items: {', '.join(items)}.", *(note for each in found for note in each.notes)]
    notes += _ignored_notes(table, [*used, *layout.judging_columns], layout)
    held = np.hstack([each.held for each in found])
    return Alternatives(described, held, tuple(notes))


def _detect(table: Table, layout: SubsetsLayout) -> tuple[Columns, list[str]]:
    """Columns that are mostly 0 and 1 count, so that a stray cell is refused and loses no item."""
    taken = {fold(name) for name in [*layout.judging_columns, *(layout.ignore or ())]}
    requested = {fold(name) for name in [*(layout.categories or ()), *(layout.bins or ())]}
    kinds: dict[str, str] = {}
    for place, name in enumerate(table.header):
        cells = [row[place] for row in table.rows.values()]
        kind = "" if fold(name) in taken else "named" if fold(name) in requested else _kind(cells)
        if kind == "bits" and not name:
            raise InputError(f"column {place + 1} holds 0 and 1, but has no name")
        if name and not (kind in ("categories", "blank") and _ABOUT_THE_ROW.search(fold(name))):
            kinds[name] = kind or kinds.get(name, "")
    flags = [name for name, kind in kinds.items() if kind == "bits"]
    # Among columns of x and blanks, an empty one is an item that is never present.
    ticked = any(
        "" in (cells := table.cells(name)) and attributes.is_ticked(cells) for name in flags
    )
    wanted = ("bits", "categories", "named", *["blank"] * ticked)
    columns = {name: [name] for name, kind in kinds.items() if kind in wanted}
    whole = [name for name, kind in kinds.items() if kind == "whole" and not flags]
    if len(whole) > 1:
        raise InputError(f"columns {whole[0]!r} and {whole[1]!r} both list items; set alternative")
    if layout.items and not whole:
        table.cells(layout.items[0])  # Raises, with a suggestion.
    if not columns and not whole:
        raise InputError(
            "no column holds 0 and 1, categories or lists of items. Name the columns under "
            "alternative, categories or bins"
        )
    return columns, whole


def _kind(cells: list[str]) -> str:
    counts = Counter(filter(None, cells))
    filled = counts.total()
    if not filled:
        return "blank"
    if 2 * sum(count for cell, count in counts.items() if attributes.is_bit(cell)) > filled:
        return "bits"
    if attributes.is_bit_string(cells) and max(map(len, counts)) > 1:
        return "whole"
    if 2 * sum(count for cell, count in counts.items() if is_number(cell)) >= filled:
        return ""
    lists = {cell: attributes.split_list(cell) for cell in counts}
    mentions = sum(len(lists[cell]) * count for cell, count in counts.items())
    words = {fold(word) for parts in lists.values() for word in parts}
    if 4 * sum(count for cell, count in counts.items() if len(lists[cell]) > 1) >= filled:
        return "whole" if 1.5 * len(words) <= mentions else ""
    few = 2 <= len(set(map(fold, counts))) <= min(_MOST_CATEGORIES, len(cells) / 2)
    return "categories" if few and 10 * filled >= 9 * len(cells) else ""


def _named(table: Table, sides: Sequence[str | tuple[str, ...]], layout: SubsetsLayout) -> Columns:
    if all(isinstance(side, tuple) for side in sides):
        names = layout.items or sides[0]
        return {name: list(own) for name, *own in zip(names, *sides, strict=True)}
    if not all(isinstance(side, str) and side.count("*") == 1 for side in sides):
        raise InputError("first and second must both be a column, a pattern, or a list of columns")
    skipped = {fold(name) for name in [*layout.judging_columns, *(layout.ignore or ())]}
    stems: dict[str, None] = {}
    for side in map(str, sides):
        pattern = re.compile("(.+)".join(map(re.escape, side.split("*"))), re.IGNORECASE)
        matches = [pattern.fullmatch(name) for name in table.header if fold(name) not in skipped]
        if not any(matches):
            raise InputError(f"no column matches {side!r}")
        known = {*skipped, *map(fold, stems)}
        stems |= {found[1]: None for found in matches if found and fold(found[1]) not in known}
    columns = {
        stem: [str(side).replace("*", stem) for side in sides] for stem in layout.items or stems
    }
    requested = {fold(name) for name in [*(layout.categories or ()), *(layout.bins or ())]}
    return {
        stem: own
        for stem, own in columns.items()
        if layout.items or fold(stem) in requested or not _is_numeric(table.cells(own[0]))
    }


def _is_numeric(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells)) >= len(cells) and _kind(cells) != "bits"


def _whole(table: Table, columns: list[str], layout: SubsetsLayout) -> Items:
    if attributes.is_bit_string(table.cells(columns[0])) and not layout.separator:
        return attributes.bit_strings(table, columns, layout.items)
    return attributes.listed(table, columns, layout.items, layout.separator)


def _attribute(table: Table, columns: list[str], name: str, layout: SubsetsLayout) -> Items:
    known_as = {fold(name), *map(fold, columns)}
    for column, n_bins in (layout.bins or {}).items():
        if fold(column) in known_as:
            return attributes.binned(table, columns, name, n_bins)
    cells = [cell for column in columns for cell in table.cells(column)]
    if known_as & set(map(fold, layout.categories or ())):
        return attributes.categories(table, columns, name)
    if _kind(cells) in ("bits", "blank"):
        return attributes.bits(table, columns, name, _ADVICE)
    if _is_numeric(cells):
        return attributes.bits(table, columns, name, "; list numbers under bins or categories")
    return attributes.categories(table, columns, name)


def _ignored_notes(table: Table, used: Sequence[str], layout: SubsetsLayout) -> list[str]:
    ignored = {
        p: name for p, name in enumerate(table.header) if name and fold(name) not in map(fold, used)
    }
    numeric = [
        name
        for place, name in ignored.items()
        if not _ABOUT_THE_ROW.search(fold(name))
        and fold(name) not in map(fold, layout.ignore or ())
        and _is_numeric([row[place] for row in table.rows.values()])
    ]
    notes = [f"Ignored columns: {', '.join(ignored.values())}."] * bool(ignored)
    return notes + [
        f"To use numbers such as {name!r}, list them under bins." for name in numeric[:1]
    ]
