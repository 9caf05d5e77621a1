"""Delimited text, however a spreadsheet saved it. Cells stay text until a column is asked for."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isfinite
from typing import TypeVar

from robustpref.errors import InputError, suggestion

T = TypeVar("T")

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # Rows; a title may stand above it.
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: dict[int, list[str]]  # By the row number that a spreadsheet shows.
    delimiter: str

    def cells(self, column: str) -> list[str]:
        places = [i for i, name in enumerate(self.header) if fold(name) == fold(column)]
        if len(places) > 1:  # Case tells them apart, or nothing does.
            places = [i for i in places if self.header[i] == column]
        if len(places) != 1:
            raise InputError(f"more than one column is named {column!r}")
        return [row[places[0]] for row in self.rows.values()]

    def parse(self, column: str, convert: Callable[[str], T]) -> list[T]:
        """Convert each cell. `convert` raises ValueError with what it expected."""
        values = []
        for row, cell in zip(self.rows, self.cells(column), strict=True):
            try:
                values.append(convert(cell))
            except ValueError as expected:
                found = repr(cell) if cell else "an empty cell"
                raise InputError(
                    f"row {row}, column {column!r}: found {found}, expected {expected}"
                ) from None
        return values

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
    text = cell.replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(text) or not isfinite(float(text)):
        raise ValueError("a number")
    return float(text)


def to_count(cell: str) -> int:
    if _MAYBE_THOUSANDS.fullmatch(cell):
        raise ValueError("a count without a thousands separator")
    if not (count := to_number(cell)).is_integer() or not 0 <= count <= 10**9:
        raise ValueError("a count: a whole number from 0 to a billion")
    return int(count)


def fold(name: str) -> str:
    """A name without the differences of case and spacing that nobody means."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_table(content: bytes, columns: Sequence[str]) -> Table:
    """The header is the first row that names all of `columns`, which also settles the delimiter."""
    text = _decode(content)
    delimiter, header_row, header = _find_header(text, columns)
    named = max(i for i, name in enumerate(header, 1) if name)
    rows = {}
    for number, cells in _records(text, delimiter):
        if number <= header_row:
            continue
        if len(cells) < named or any(cells[len(header) :]):
            raise InputError(f"row {number} has {len(cells)} cells, but the header has {named}")
        run_on = (line for cell in cells for line in cell.split("\n")[1:])
        if any(line.count(delimiter) >= named - 1 for line in run_on):
            raise InputError(f"row {number} has a quotation mark that runs on into the next rows")
        rows[number] = cells + [""] * (len(header) - len(cells))
    if not rows:
        raise InputError("there is no preference to learn from: no row follows the header")
    return Table(header, rows, delimiter)


def _decode(content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")):
        raise InputError("this is a workbook or another binary file; save it as CSV")
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if utf16 else ["utf-8-sig", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.rstrip("\x1a")
    raise InputError("the encoding is not recognised; save the file as CSV in UTF-8")


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, with their numbers."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, record in enumerate(reader, 1):
            if any(cells := [cell.strip() for cell in record]):
                yield number, cells
    except csv.Error as error:
        raise InputError(f"row {number + 1} cannot be read: {error}") from None


def _find_header(text: str, columns: Sequence[str]) -> tuple[str, int, list[str]]:
    def missing(cells: list[str]) -> list[str]:
        return [column for column in columns if fold(column) not in map(fold, cells)]

    rows = [
        (delimiter, number, cells)
        for delimiter in _DELIMITERS
        for number, cells in islice(_records(text, delimiter), _HEADER_WITHIN)
    ]
    if not rows:
        raise InputError("there is no preference to learn from: the file is empty")
    best = min(rows, key=lambda row: (len(missing(row[2])), -sum(map(bool, row[2])), row[1]))
    if absent := missing(best[2]):
        raise InputError(f"no column is named {absent[0]!r}; {suggestion(absent[0], best[2])}")
    return best
