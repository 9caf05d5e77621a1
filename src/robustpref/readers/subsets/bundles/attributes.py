"""Columns as items. Each function reads one attribute, from its column on every side in turn."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from statistics import mode
from typing import NamedTuple, TypeVar

import numpy as np

from robustpref.core.arrays import Bools, Floats, Rows
from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import DIRECTIONS, fold, some
from robustpref.readers.notes import twin_notes
from robustpref.readers.numbers import is_number, to_amount
from robustpref.readers.subsets.bundles.lists import Exact, separator_in, split_list
from robustpref.readers.table import Table
from robustpref.readers.words import is_absent, is_bit, is_present, key_of
from robustpref.subsets.data.attributes import LARGEST_NUMBER, Attribute, Category, Number, flags
from robustpref.subsets.data.limits import MAX_ITEMS

T = TypeVar("T")
Missing = tuple[str, ...] | None  # As the user gave it.

_CODES = (-9, -98, -99, -999, -9999)  # For "no answer". A positive one may well be a price.
_NEVER_MISSING = (
    "An attribute cannot be missing, so delete the row or list the column under ignore. If this is "
    "a value, set missing to an empty one"
)


class Items(NamedTuple):
    attributes: tuple[Attribute, ...]
    held: Rows
    role: str  # How its columns were read.
    notes: Sequence[str] = ()


def is_ticked(cells: Sequence[str]) -> bool:
    """A column that marks what is present, and leaves the rest blank."""
    return not any(map(is_absent, set(cells)))


def bits(table: Table, columns: Sequence[str], name: str, advice: str) -> Items:
    ticked = is_ticked(_cells(table, columns))

    def convert(cell: str) -> bool:
        if not cell and not ticked:
            raise ValueError(f"0 or 1, as in the rest of the column{advice}")
        if cell and not is_bit(cell):
            raise ValueError(f"0 or 1, yes or no, or x or a blank{advice}")
        return is_present(cell)

    held = np.array(_parse(table, columns, convert))[:, None]
    return Items(flags([name]), held, f"an item, present in {held.sum():,} of {len(held):,}")


def categories(table: Table, columns: Sequence[str], name: str, missing: Missing) -> Items:
    """An item for each value. Numbers that may have thousands separators keep their spelling."""
    cells = _cells(table, columns)
    if all(is_number(c) and not ("," in c and to_amount(c).doubtful) for c in set(cells)):
        numbers, codes = np.unique(_numbers(table, columns, missing), return_inverse=True)
        return _exclusive(name, [f"{number:.12g}" for number in numbers], codes, "a category")
    spellings = _spellings(cells)
    order = sorted(spellings.keys() - {""})
    places = {value: place for place, value in enumerate(order)}

    codes_given = set(map(key_of, missing or ())) - {0}

    def convert(cell: str) -> int:
        if key_of(cell) in codes_given or (key_of(cell) in _CODES and missing != ()):
            raise ValueError(f"a value like the others. {_NEVER_MISSING}")
        if not cell:
            raise ValueError("a value, such as 'none'; or list this column under ignore")
        return places[fold(cell)]

    codes = np.array(_parse(table, columns, convert))
    values = [spellings[value] for value in order]
    notes = twin_notes(dict(zip(values, np.bincount(codes).tolist(), strict=True)))
    return _exclusive(name, values, codes, "a category")._replace(notes=notes)


def binned(table: Table, columns: Sequence[str], name: str, n_bins: int, missing: Missing) -> Items:
    """An item for each of some ranges that hold about as many rows."""
    numbers = _numbers(table, columns, missing)
    tops = np.quantile(numbers, np.arange(1, n_bins) / n_bins, method="inverted_cdf")
    tops = np.minimum(tops, numbers[numbers < numbers.max()].max(initial=numbers.min()))
    _, codes = np.unique(np.searchsorted(tops, numbers), return_inverse=True)
    ends = [(numbers[codes == b].min(), numbers[codes == b].max()) for b in range(codes.max() + 1)]
    labels = ["..".join(dict.fromkeys(f"{end:.12g}" for end in pair)) for pair in ends]
    return _exclusive(name, labels, codes, "numbers, in ranges")


def number(
    table: Table, columns: Sequence[str], name: str, direction: str, linear: bool, missing: Missing
) -> Items:
    cells = set(_cells(table, columns)) - {""}
    better = {"higher": "more is better", "lower": "less is better", "any": "with no direction"}[
        direction
    ]
    if cells and all(map(is_bit, cells)):
        item = bits(table, columns, name, "")
        attribute = Number(name, DIRECTIONS[direction], linear, binary=True)
        return Items((attribute,), item.held.astype(float), f"{item.role}; {better}")
    values = _numbers(table, columns, missing)
    role = f"a number from {values.min():.12g} to {values.max():.12g}; {better}"
    role += ", in a straight line" * linear
    return Items((Number(name, DIRECTIONS[direction], linear),), values[:, None] + 0, role)


def bit_strings(
    table: Table, columns: Sequence[str], digits: Mapping[str, str], items: Sequence[str] | None
) -> Items:
    width = len(items) if items else mode(len(digits[cell]) for cell in _cells(table, columns))
    _refuse_many(width, columns[0])

    def convert(cell: str) -> list[bool]:
        if not cell or len(digits[cell]) != width or digits[cell].strip("01"):
            raise ValueError(f"{width} digits, each 0 or 1 (a spreadsheet may drop leading zeros)")
        return [digit == "1" for digit in digits[cell]]

    names = tuple(items or (f"item{i}" for i in range(width)))
    held = np.array(_parse(table, columns, convert))
    return Items(flags(names), held, f"a 0 or 1 for each of {width} items")


def listed(
    table: Table, columns: Sequence[str], items: Sequence[str] | None, separator: str | None
) -> Items:
    """Cells such as `wifi, pool`."""
    pattern = re.escape(separator) if separator else separator_in(table, columns)
    cells = _cells(table, columns)
    parts = {cell: split_list(cell, pattern) for cell in dict.fromkeys(cells)}
    spellings = _spellings([p for cell in cells for p in parts[cell] if not isinstance(p, Exact)])
    spellings |= {fold(name): name for name in items or ()}

    def name_of(part: str) -> str:
        exact = part in items if items else isinstance(part, Exact)
        return str(part) if exact else spellings.get(fold(part), part)

    named = {cell: list(map(name_of, own)) for cell, own in parts.items()}
    mentions = Counter(name for cell in cells for name in named[cell])
    names = tuple(items or sorted(mentions, key=lambda name: (fold(name), name)))
    _refuse_many(len(names), columns[0])
    places = {name: place for place, name in enumerate(names)}

    def convert(cell: str) -> Bools:
        if unknown := [name for name in named[cell] if name not in places]:
            raise ValueError(f"only what is under items; {suggestion(unknown[0], names)}")
        held = np.zeros(len(names), dtype=bool)
        held[[places[name] for name in named[cell]]] = True
        return held

    held = np.array(_parse(table, columns, convert))
    role = f"lists of items: {some(names)}"
    return Items(flags(names), held, role, () if items else twin_notes(mentions))


def _numbers(table: Table, columns: Sequence[str], missing: Missing) -> Floats:
    found = [np.array(table.numbers(column)) for column in columns]
    for column, numbers in zip(columns, found, strict=True):
        if (huge := np.abs(numbers) > LARGEST_NUMBER).any():
            table.refuse(column, int(huge.argmax()), f"a number up to {LARGEST_NUMBER:g}")
        coded = np.isin(numbers, _CODES)
        if coded.any() and (numbers[~coded] >= 0).all() and missing != ():
            table.refuse(column, int(coded.argmax()), f"a number like the others. {_NEVER_MISSING}")
    return np.concatenate(found)


def _spellings(words: Sequence[str]) -> dict[str, str]:
    """The commonest way to write each."""
    ranked = sorted(Counter(words).items(), key=lambda counted: (counted[1], counted[0]))
    return {fold(word): " ".join(word.split()) for word, _ in ranked}


def _exclusive(name: str, values: Sequence[str], codes: np.ndarray, kind: str) -> Items:
    _refuse_many(len(values), name)
    held = codes[:, None] == np.arange(len(values))
    return Items((Category(name, tuple(values)),), held, f"{kind}: {some(list(map(repr, values)))}")


def _refuse_many(n_items: int, column: str) -> None:
    if n_items > MAX_ITEMS:
        raise InputError(
            f"column {column!r} gives {n_items:,} items, past the limit of {MAX_ITEMS}"
        )


def _cells(table: Table, columns: Sequence[str]) -> list[str]:
    return [cell for column in columns for cell in table.cells(column)]


def _parse(table: Table, columns: Sequence[str], convert: Callable[[str], T]) -> list[T]:
    return [value for column in columns for value in table.parse(column, convert)]
