"""A header and its rows, however a spreadsheet saved them. Cells stay text until asked for."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import isfinite
from typing import TypeVar

from robustpref.errors import InputError, suggestion
from robustpref.names import fold
from robustpref.readers.grid import Grid, Row

T = TypeVar("T")

HEADER_WITHIN = 30  # Rows; a title may stand above it.
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_SIGNS = str.maketrans(",−", ".-")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: dict[int, list[str]]  # By the row number that a spreadsheet shows.
    delimiter: str
    unit: str = "row"  # What messages call one.

    def has(self, column: str) -> bool:
        return fold(column) in map(fold, self.header)

    def without(self, rows: Iterable[int]) -> "Table":
        unwanted = set(rows)
        if not (kept := {row: cells for row, cells in self.rows.items() if row not in unwanted}):
            raise InputError("there is no preference to learn from: no row is left")
        return replace(self, rows=kept)

    def cells(self, column: str) -> list[str]:
        places = [i for i, name in enumerate(self.header) if fold(name) == fold(column)]
        if not places:
            raise InputError(f"no column is named {column!r}; {suggestion(column, self.header)}")
        if len(places) > 1:  # Case tells them apart, or nothing does.
            places = [i for i in places if self.header[i] == column]
        if len(places) != 1:
            raise InputError(f"more than one column is named {column!r}")
        return [row[places[0]] for row in self.rows.values()]

    def parse(self, column: str, convert: Callable[[str], T]) -> list[T]:
        """Convert each cell. `convert` raises ValueError with what it expected."""
        cells, values = self.cells(column), dict[str, T]()
        for row, cell in zip(self.rows, cells, strict=True):
            try:
                if cell not in values:
                    values[cell] = convert(cell)
            except ValueError as expected:
                found = repr(cell) if cell else "an empty cell"
                raise InputError(
                    f"{self.unit} {row}, column {column!r}: found {found}, expected {expected}"
                ) from None
        return [values[cell] for cell in cells]

    def numbers(self, column: str) -> list[float]:
        """The column decides its own decimal mark, unless the mark could group thousands."""
        cells = self.cells(column)
        mark = "," if any("," in cell for cell in cells) else "."
        marked = [cell for cell in cells if mark in cell]
        usual = mark == "." and self.delimiter != ";"
        doubtful = not usual and all(map(_MAYBE_THOUSANDS.fullmatch, marked))

        def convert(cell: str) -> float:
            if mark == "," and "." in cell:
                raise ValueError("one decimal mark in the column, and no thousands separator")
            # If every cell has the mark, both readings give the same order.
            if doubtful and mark in cell and len(marked) < len(cells):
                raise ValueError(f"a number whose {mark!r} cannot be a thousands separator")
            return to_number(cell)

        return self.parse(column, convert)


def to_number(cell: str) -> float:
    if not is_number(cell) or not isfinite(number := float(cell.translate(_SIGNS))):
        raise ValueError("a number")
    return number


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.translate(_SIGNS)))


def to_count(cell: str) -> int:
    if _MAYBE_THOUSANDS.fullmatch(cell):
        raise ValueError("a count without a thousands separator")
    if not (count := to_number(cell)).is_integer() or not 0 <= count <= 10**9:
        raise ValueError("a count: a whole number from 0 to a billion")
    return int(count)


def find_header(readings: Iterable[Grid], columns: Sequence[str]) -> tuple[Grid, Row]:
    """The first row that names all of `columns`, which also settles the delimiter."""

    def missing(cells: list[str]) -> list[str]:
        return [column for column in columns if fold(column) not in map(fold, cells)]

    def misfit(found: tuple[Grid, Row]) -> tuple[int, int, int]:
        number, cells = found[1]
        return len(missing(cells)), -sum(map(bool, cells)), number

    rows = [(grid, row) for grid in readings for row in islice(grid, HEADER_WITHIN)]
    if not rows:
        raise InputError("there is no preference to learn from: the file is empty")
    grid, (number, cells) = min(rows, key=misfit)
    if absent := missing(cells):
        raise InputError(f"no column is named {absent[0]!r}; {suggestion(absent[0], cells)}")
    return grid, (number, cells)


def table_under(
    header: list[str], rows: Iterable[Row], delimiter: str, unit: str = "row", ragged: bool = False
) -> Table:
    """With `ragged`, a row may stop short."""
    named = max(i for i, name in enumerate(header, 1) if name)
    padded = {}
    for number, cells in rows:
        if (len(cells) < named and not ragged) or any(cells[len(header) :]):
            raise InputError(f"{unit} {number} has {len(cells)} cells, where {named} are expected")
        run_on = (line for cell in cells if "\n" in cell for line in cell.split("\n")[1:])
        if delimiter and any(line.count(delimiter) >= named - 1 for line in run_on):
            raise InputError(f"{unit} {number} has a quotation mark that runs on past its end")
        padded[number] = cells[: len(header)] + [""] * (len(header) - len(cells))
    if not padded:
        raise InputError("there is no preference to learn from: no row follows the header")
    return Table(header, padded, delimiter, unit)
