"""The columns that describe the bundles, whatever the judgements on them.

Each kind of attribute has a function, which reads it from its column on every side in turn.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints, Rows
from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import DIRECTIONS, fold, key_of, some
from robustpref.readers.cells import is_absent, is_bit, is_number, is_present, to_amount, to_bit
from robustpref.readers.notes import twin_notes
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.lists import Exact, digits_in, lift_numbers, pattern_of, split_list
from robustpref.readers.table import Column, Table
from robustpref.subsets.data.attributes import (
    LARGEST_NUMBER,
    Attribute,
    Category,
    Number,
    flags,
    items_of,
)
from robustpref.subsets.data.limits import MAX_ITEMS, refuse_past

Columns = dict[str, list[str]]  # By attribute, its column on each side.
Missing = tuple[str, ...] | None  # As the user gave it.

_CODES = (-9, -98, -99, -999, -9999)  # For "no answer". A positive one may well be a price.
_NEVER_MISSING = (
    "An attribute cannot be missing, so delete the row or list the column under ignore. If this is "
    "a value, set missing to an empty one"
)
_IF_NO_ITEM = "if this column is no item, list it under ignore, numbers, bins or categories"
_NOT_SHOWN = "Not shown where blank in all of a task's options, and taken to be equal there"
_BETTER = {"higher": "more is better", "lower": "less is better", "any": "with no direction"}


class Items(NamedTuple):
    attributes: tuple[Attribute, ...]
    held: Rows  # The first side's rows, and then any second side's.
    role: str = ""  # How its columns were read.
    notes: Sequence[str] = ()


def read_items(
    table: Table, layout: SubsetsLayout, tasks: Ints | None
) -> tuple[Items, dict[str, str]]:
    """And the roles of their columns. `tasks` has each row's, if rows were offered together."""
    (columns, whole), header = columns_of(table, layout), table.header
    inside = [name for name in layout.numbers or () if name not in table]
    if whole and layout.separator and inside:
        table, homes = lift_numbers(table, whole, inside, layout.separator)
        layout, columns = layout.but(separator=r"\n"), columns | homes
    named = {fold(name) for name, own in columns.items() for name in (name, *own)}
    extra = [name for name in layout.requested if fold(name) not in named]
    if extra and layout.first:
        hint = suggestion(extra[0], columns)
        raise InputError(f"first and second have no attribute {extra[0]!r}; {hint}")
    columns |= {name: [name] for name in (sorted(extra, key=table.place) if whole else extra)}
    refuse_past(MAX_ITEMS, len(columns), "items")
    read_whole = _listed if layout.separator else _bit_strings
    found, unshown = [(whole, read_whole(table, whole, layout))] if whole else [], []
    for name, own in columns.items():
        hidden = not_shown(table, own, tasks)
        unshown += [name] if hidden.any() else []
        found.append((own, _attribute(_held_level(table, own, hidden), own, name, layout)))
    attributes = tuple(attribute for _, each in found for attribute in each.attributes)
    if repeated := [name for name, count in Counter(items_of(attributes)).items() if count > 1]:
        raise InputError(f"two items are named {repeated[0]!r}")
    notes = [note for _, each in found for note in each.notes]
    notes += [f"{_NOT_SHOWN}: {', '.join(unshown)}."] if unshown else []
    roles = {c: each.role for own, each in found for c in map(table.spelt, own) if c in header}
    return Items(attributes, np.hstack([each.held for _, each in found]), notes=notes), roles


def columns_of(table: Table, layout: SubsetsLayout) -> tuple[Columns, list[str]]:
    """Also those that hold a whole bundle in each cell."""
    if not (sides := layout.sides):
        return {name: [name] for name in layout.items or ()}, []
    if all(isinstance(side, str) and ("*" not in side or side in table) for side in sides):
        return {}, list(map(str, sides))
    if all(isinstance(side, tuple) for side in sides):
        names = layout.items or sides[0]
        return {name: own for name, *own in zip(names, *sides, strict=True)}, []
    if not all(isinstance(side, str) and side.count("*") == 1 for side in sides):
        raise InputError("first and second must both be a column, a pattern, or a list of columns")
    skipped, stems = layout.no_bundles, dict[str, str]()
    for side in map(str, sides):
        form = re.compile(re.escape(side).replace(r"\*", "(.+)"), re.IGNORECASE)
        found = [match[1] for match in map(form.fullmatch, table.others(skipped)) if match]
        if not found:
            raise InputError(f"no column matches {side!r}")
        stems |= {fold(stem): stems.get(fold(stem), stem) for stem in found}
    names = layout.items or tuple(stems[key] for key in stems if key not in map(fold, skipped))
    return {name: [str(side).replace("*", name) for side in sides] for name in names}, []


def is_ticked(cells: Column) -> bool:
    """A column that marks what is present, and leaves the rest blank."""
    return not any(map(is_absent, cells.values))


def not_shown(table: Table, columns: Sequence[str], tasks: Ints | None) -> Bools:
    """The rows of the tasks or pairs in which no option has this attribute."""
    cells, shown = table.cells(columns), np.any([table[name].filled for name in columns], axis=0)
    if (tasks is None and len(columns) == 1) or all(map(is_present, cells.values)):
        return np.zeros(len(table), bool)
    return ~shown if tasks is None else np.bincount(tasks, shown)[tasks] == 0


def _held_level(table: Table, columns: Sequence[str], hidden: Bools) -> Table:
    """What all options share cannot decide between them, so the first level may stand for it."""
    if not hidden.any():
        return table
    level, names = min(table.cells(columns).values, key=fold), map(table.spelt, columns)
    filled = {name: Column.of(np.where(hidden, level, table[name].map(str))) for name in names}
    return table.adding(filled, without=filled)


def _attribute(table: Table, columns: list[str], name: str, layout: SubsetsLayout) -> Items:
    known_as = {fold(name), *map(fold, columns)}
    for column, direction in (layout.numbers or {}).items():
        if fold(column) in known_as:
            linear = fold(column) in map(fold, layout.linear or ())
            return _number(table, columns, name, direction, linear, layout.missing)
    for column, n_bins in (layout.bins or {}).items():
        if fold(column) in known_as:
            return _binned(table, columns, name, n_bins, layout.missing)
    if known_as & set(map(fold, layout.categories or ())):
        return _category(table, columns, name, layout.missing)
    held = bits(table, columns, f"; {_IF_NO_ITEM}")
    role = f"an item, present in {held.sum():,} of {len(held):,}"
    return Items(flags([name]), held[:, None], role)


def bits(table: Table, columns: Sequence[str], advice: str = "") -> Bools:
    ticked = is_ticked(table.cells(columns))

    def convert(cell: str) -> bool:
        if not (is_bit(cell) if cell else ticked):
            others = "yes or no, or x or a blank" if cell else "as in the rest of the column"
            raise ValueError(f"0 or 1, {others}{advice}")
        return to_bit(cell)

    return _parse(table, columns, convert, bool)


def _category(table: Table, columns: Sequence[str], name: str, missing: Missing) -> Items:
    """An item for each value. Numbers that may have thousands separators keep their spelling."""
    cells = table.cells(columns)
    if all(is_number(c) and not ("," in c and to_amount(c).doubtful) for c in cells.counts):
        numbers, codes = np.unique(_numbers(table, columns, missing), return_inverse=True)
        return _exclusive(name, [f"{number:.12g}" for number in numbers], codes, "a category")
    spellings, given = _spellings(cells.counts), set(map(key_of, missing or ())) - {0}
    places = {value: place for place, value in enumerate(sorted(spellings.keys() - {""}))}

    def convert(cell: str) -> int:
        if not cell:
            raise ValueError("a value, such as 'none'; or list this column under ignore")
        if key_of(cell) in given or (key_of(cell) in _CODES and missing != ()):
            raise ValueError(f"a value like the others. {_NEVER_MISSING}")
        return places[fold(cell)]

    codes, values = _parse(table, columns, convert, int), [spellings[value] for value in places]
    notes = twin_notes(dict(zip(values, np.bincount(codes).tolist(), strict=True)))
    return _exclusive(name, values, codes, "a category")._replace(notes=notes)


def _binned(table: Table, columns: list[str], name: str, n_bins: int, missing: Missing) -> Items:
    """An item for each of some ranges that hold about as many rows."""
    numbers = _numbers(table, columns, missing)
    tops = np.quantile(numbers, np.arange(1, n_bins) / n_bins, method="inverted_cdf")
    tops = np.minimum(tops, numbers[numbers < numbers.max()].max(initial=numbers.min()))
    _, codes = np.unique(np.searchsorted(tops, numbers), return_inverse=True)
    ends = [(numbers[codes == b].min(), numbers[codes == b].max()) for b in range(codes.max() + 1)]
    labels = ["..".join(dict.fromkeys(f"{end:.12g}" for end in pair)) for pair in ends]
    return _exclusive(name, labels, codes, "numbers, in ranges")


def _number(
    table: Table, columns: Sequence[str], name: str, direction: str, linear: bool, missing: Missing
) -> Items:
    number, cells = Number(name, DIRECTIONS[direction], linear), table.cells(columns).values
    if cells and all(map(is_bit, cells)):
        values, number = bits(table, columns).astype(float), replace(number, binary=True)
        role = f"an item, present in {values.sum():,.0f} of {len(values):,}; {_BETTER[direction]}"
    else:
        values = _numbers(table, columns, missing) + 0
        role = f"a number from {values.min():.12g} to {values.max():.12g}; {_BETTER[direction]}"
    return Items((number,), values[:, None], f"{role}, in a straight line" if linear else role)


def _bit_strings(table: Table, columns: Sequence[str], layout: SubsetsLayout) -> Items:
    width = len(layout.items or ()) or mode(map(len, table.cells(columns).map(digits_in)))
    _refuse_many(width, columns[0])

    def convert(cell: str) -> list[bool]:
        if not cell or len(digits := digits_in(cell)) != width or digits.strip("01"):
            raise ValueError(f"{width} digits, each 0 or 1 (a spreadsheet may drop leading zeros)")
        return [digit == "1" for digit in digits]

    names = layout.items or [f"item{place}" for place in range(width)]
    held = _parse(table, columns, convert, (bool, (width,)))
    return Items(flags(names), held, f"a 0 or 1 for each of {width} items")


def _listed(table: Table, columns: Sequence[str], layout: SubsetsLayout) -> Items:
    """Cells such as `wifi, pool`."""
    counts, items = table.cells(columns).counts, layout.items
    parts = {cell: split_list(cell, pattern_of(str(layout.separator))) for cell in counts}
    typed = Counter(p for cell in counts.elements() for p in parts[cell] if type(p) is not Exact)
    spellings = _spellings(typed) | {fold(name): name for name in items or ()}

    def name_of(part: str) -> str:
        exact = part in items if items else isinstance(part, Exact)
        return str(part) if exact else spellings.get(fold(part), part)

    named = {cell: list(map(name_of, own)) for cell, own in parts.items()}
    mentions = Counter(name for cell in counts.elements() for name in named[cell])
    names = tuple(items or sorted(mentions, key=lambda name: (fold(name), name)))
    _refuse_many(len(names), columns[0])

    def convert(cell: str) -> list[bool]:
        if unknown := [name for name in named[cell] if name not in names]:
            raise ValueError(f"only what is under items; {suggestion(unknown[0], names)}")
        return [name in named[cell] for name in names]

    held = np.array(_parse(table, columns, convert, object).tolist(), bool)
    notes = () if items else twin_notes(mentions)
    return Items(flags(names), held, f"lists of items: {some(names)}", notes)


def _numbers(table: Table, columns: Sequence[str], missing: Missing) -> Floats:
    found = [table.numbers(column) for column in columns]
    for column, numbers in zip(columns, found, strict=True):
        table.require(column, abs(numbers) <= LARGEST_NUMBER, f"a number up to {LARGEST_NUMBER:g}")
        if (numbers[plain := ~np.isin(numbers, _CODES)] >= 0).all() and missing != ():
            table.require(column, plain, f"a number like the others. {_NEVER_MISSING}")
    return np.concatenate(found)


def _spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The commonest way to write each."""
    return {fold(w): " ".join(w.split()) for w in sorted(counts, key=lambda w: (counts[w], w))}


def _exclusive(name: str, values: Sequence[str], codes: np.ndarray, kind: str) -> Items:
    _refuse_many(len(values), name)
    held = codes[:, None] == np.arange(len(values))
    return Items((Category(name, tuple(values)),), held, f"{kind}: {some(list(map(repr, values)))}")


def _refuse_many(size: int, column: str) -> None:
    if size > MAX_ITEMS:
        raise InputError(f"column {column!r} gives {size:,} items, past the limit of {MAX_ITEMS}")


def _parse(table: Table, columns: Sequence[str], convert: Callable[[str], Any], dtype: Any) -> Any:
    return np.concatenate([table.parse(column, convert, dtype) for column in columns])
