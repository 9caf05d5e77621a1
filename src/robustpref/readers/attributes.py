"""Columns as items. Each function reads one attribute, from its column on every side in turn."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from statistics import mode
from typing import NamedTuple, TypeVar

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError, suggestion
from robustpref.names import fold
from robustpref.readers.table import Table, is_number
from robustpref.subsets.data.attributes import Attribute, Category, flags
from robustpref.subsets.data.limits import MAX_ITEMS

T = TypeVar("T")

_PRESENT = re.compile(r"1([.,]0+)?|y|yes|true|x|[×✓✔✗☑]", re.IGNORECASE)
_ABSENT = re.compile(r"0([.,]0+)?|n|no|false|☐", re.IGNORECASE)
# A plus parts two items only if it stands between them: `x+` is a name.
SEPARATORS = {";": ";", "|": r"\|", ",": ",", "\n": "\n", "+": r"(?<=\s)\+(?=\s)|(?<=\w)\+(?=\w)"}
_NOTHING = ("", "-", "none", "nothing")


class Items(NamedTuple):
    attributes: tuple[Attribute, ...]
    held: Bools
    notes: tuple[str, ...] = ()


def is_bit(cell: str) -> bool:
    return bool(_PRESENT.fullmatch(cell) or _ABSENT.fullmatch(cell))


def is_ticked(cells: Sequence[str]) -> bool:
    """A column that marks what is present, and leaves the rest blank."""
    return not any(map(_ABSENT.fullmatch, set(cells)))


def bits(table: Table, columns: Sequence[str], name: str, advice: str) -> Items:
    ticked = is_ticked(_cells(table, columns))

    def convert(cell: str) -> bool:
        if not cell and not ticked:
            raise ValueError(f"0 or 1, as in the rest of the column{advice}")
        if cell and not is_bit(cell):
            raise ValueError(f"0 or 1, yes or no, or x or a blank{advice}")
        return bool(_PRESENT.fullmatch(cell))

    return Items(flags([name]), np.array(_parse(table, columns, convert))[:, None])


def categories(table: Table, columns: Sequence[str], name: str) -> Items:
    """An item for each value."""
    cells = _cells(table, columns)
    if all(map(is_number, set(cells))):
        numbers = [number for column in columns for number in table.numbers(column)]
        values, codes = np.unique(numbers, return_inverse=True)
        return _exclusive(name, [f"{value:.12g}" for value in values], codes)
    spellings = _spellings(cells)
    order = sorted(spellings.keys() - {""})
    places = {value: place for place, value in enumerate(order)}

    def convert(cell: str) -> int:
        if not cell:
            raise ValueError("a value, such as 'none'; or list this column under ignore")
        return places[fold(cell)]

    codes = np.array(_parse(table, columns, convert))
    found = _exclusive(name, [spellings[value] for value in order], codes)
    return found._replace(notes=_likely_slips(cells))


def binned(table: Table, columns: Sequence[str], name: str, n_bins: int) -> Items:
    """An item for each of some ranges that hold about as many rows."""
    numbers = np.array([number for column in columns for number in table.numbers(column)])
    tops = np.quantile(numbers, np.arange(1, n_bins) / n_bins, method="inverted_cdf")
    tops = np.minimum(tops, numbers[numbers < numbers.max()].max(initial=numbers.min()))
    _, codes = np.unique(np.searchsorted(tops, numbers), return_inverse=True)
    ends = [(numbers[codes == b].min(), numbers[codes == b].max()) for b in range(codes.max() + 1)]
    labels = ["..".join(dict.fromkeys(f"{end:.12g}" for end in pair)) for pair in ends]
    return _exclusive(name, labels, codes)


def is_bit_string(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(cell) and not cell.strip("01") for cell in cells) > len(cells)


def bit_strings(table: Table, columns: Sequence[str], items: Sequence[str] | None) -> Items:
    width = len(items) if items else mode(map(len, _cells(table, columns)))
    _refuse_many(width, columns[0])

    def convert(cell: str) -> list[bool]:
        if not cell or len(cell) != width or cell.strip("01"):
            raise ValueError(f"{width} digits, each 0 or 1 (a spreadsheet may drop leading zeros)")
        return [digit == "1" for digit in cell]

    names = tuple(items or (f"item{i}" for i in range(width)))
    return Items(flags(names), np.array(_parse(table, columns, convert)))


def listed(
    table: Table, columns: Sequence[str], items: Sequence[str] | None, separator: str | None
) -> Items:
    """Cells such as `wifi, pool`."""
    pattern = re.escape(separator) if separator else _separator(table, columns)
    cells = _cells(table, columns)
    parts = {cell: split_list(cell, pattern) for cell in set(cells)}
    mentions = [part for cell in cells for part in parts[cell]]
    spellings = _spellings(mentions)
    names = tuple(items or (spellings[key] for key in sorted(spellings)))
    _refuse_many(len(names), columns[0])
    places = {fold(name): place for place, name in enumerate(names)}

    def convert(cell: str) -> Bools:
        held = np.zeros(len(names), dtype=bool)
        for part in parts[cell]:
            if fold(part) not in places:
                raise ValueError(f"only what is under items; {suggestion(part, names)}")
            held[places[fold(part)]] = True
        return held

    held = np.array(_parse(table, columns, convert))
    return Items(flags(names), held, notes=() if items else _likely_slips(mentions))


def split_list(cell: str, pattern: str = "|".join(SEPARATORS.values())) -> list[str]:
    if cell[:1] + cell[-1:] in ("{}", "[]"):
        cell = cell[1:-1].strip()
    parts = [] if fold(cell) in _NOTHING else re.split(pattern, cell)
    return [part.strip() for part in parts if part.strip()]


def _separator(table: Table, columns: Sequence[str]) -> str:
    seen: dict[str, str] = {}
    for column in columns:
        for row, cell in zip(table.rows, table.cells(column), strict=True):
            for mark, pattern in SEPARATORS.items():
                if mark in cell and mark not in seen and re.search(pattern, cell):
                    seen[mark] = f"{table.unit} {row}, column {column!r} has {mark!r}"
    if len(seen) > 1 and "+" in seen:  # It is part of a name, unless it joins other names.
        others = "|".join(SEPARATORS[mark] for mark in seen if mark != "+")
        cells = set(_cells(table, columns))
        names = {fold(part) for cell in cells for part in split_list(cell, others)}
        if not any(len(parts) > 1 and names.issuperset(parts) for parts in map(split_list, names)):
            del seen["+"]
    if len(seen) > 1:
        raise InputError(f"{' and '.join(seen.values())}. Set separator to the one between items")
    return SEPARATORS[next(iter(seen), ";")]


def _spellings(words: Sequence[str]) -> dict[str, str]:
    """The commonest way to write each."""
    ranked = sorted(Counter(words).items(), key=lambda counted: (counted[1], counted[0]))
    return {fold(word): " ".join(word.split()) for word, _ in ranked}


def _likely_slips(words: Sequence[str]) -> tuple[str, ...]:
    counts = Counter[str]()
    for word, count in Counter(words).items():
        counts[fold(word)] += count
    common = [word for word, count in counts.items() if count > 3]
    return tuple(
        f"{word!r} occurs once, and was kept apart from {near[0]!r}."
        for word, count in counts.items()
        if count == 1 and (near := get_close_matches(word, common, n=1, cutoff=0.8))
    )


def _exclusive(name: str, values: Sequence[str], codes: np.ndarray) -> Items:
    _refuse_many(len(values), name)
    return Items((Category(name, tuple(values)),), codes[:, None] == np.arange(len(values)))


def _refuse_many(n_items: int, column: str) -> None:
    if n_items > MAX_ITEMS:
        raise InputError(
            f"column {column!r} gives {n_items:,} items, past the limit of {MAX_ITEMS}"
        )


def _cells(table: Table, columns: Sequence[str]) -> list[str]:
    return [cell for column in columns for cell in table.cells(column)]


def _parse(table: Table, columns: Sequence[str], convert: Callable[[str], T]) -> list[T]:
    return [value for column in columns for value in table.parse(column, convert)]
