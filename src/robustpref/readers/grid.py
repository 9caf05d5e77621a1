"""A file's bytes as rows of text cells, from delimited text, a workbook or Parquet."""

import codecs
import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from robustpref.errors import InputError, suggestion
from robustpref.readers.frames import parquet_rows

Row = tuple[int, list[str]]  # With the number that a spreadsheet shows.

MAX_BYTES = 50 * 2**20  # Also after unzipping.
_MAX_CELLS = 20_000_000
_MAX_COLUMNS = 20_000
_DELIMITERS = ",;\t|"
_WORKBOOK, _PARQUET = b"PK\x03\x04", b"PAR1"


@dataclass(frozen=True)
class Grid:
    """One way to read a file. Iterating gives the rows that hold anything."""

    source: str | list[Row]
    delimiter: str = ""  # Empty unless the source is text.

    def __iter__(self) -> Iterator[Row]:
        if isinstance(self.source, str):
            return _records(self.source, self.delimiter)
        return iter(self.source)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"it is past the limit of {MAX_BYTES >> 20} MB")
    return content


def is_binary(content: bytes) -> bool:
    return content.startswith((_WORKBOOK, _PARQUET))


def grids(content: bytes, sheet: str | None = None) -> list[Grid]:
    """A workbook's one sheet, a Parquet file's table, or the text under each delimiter."""
    if content.startswith(_WORKBOOK):
        return [Grid(_sheet_rows(content, sheet))]
    if content.startswith(_PARQUET):
        return [Grid(parquet_rows(content, MAX_BYTES, _MAX_CELLS))]
    text = decode(content)
    return [Grid(text, delimiter) for delimiter in _DELIMITERS]


def decode(content: bytes) -> str:
    if content.startswith((b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise InputError("this is an old workbook or another binary file; save it as CSV or XLSX")
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if utf16 else ["utf-8-sig", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.rstrip("\x1a")
    raise InputError("the encoding is not recognised; save the file as CSV in UTF-8")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that hold anything, stripped."""
    lines = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
    return ((number, line) for number, line in lines if line)


def _records(text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, record in enumerate(reader, 1):
            if len(record) > _MAX_COLUMNS:
                raise InputError(f"row {number} is past the limit of {_MAX_COLUMNS:,} columns")
            if any(cells := [cell.strip() for cell in record]):
                yield number, cells
    except csv.Error as error:
        raise InputError(f"row {number + 1} cannot be read: {error}") from None


def _sheet_rows(content: bytes, sheet: str | None) -> list[Row]:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise InputError(f"unzipped, it is past the limit of {MAX_BYTES >> 20} MB")
        values, written = (_sheets(content, data_only) for data_only in (True, False))
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise InputError("this is a damaged workbook, or not XLSX; save it as CSV") from None
    filled = [name for name, rows in written.items() if rows] or [*written]
    if sheet is None and len(filled) > 1:
        raise InputError(f"the workbook has several sheets: {', '.join(filled)}. Set sheet")
    if (sheet := sheet or filled[0]) not in values:
        raise InputError(f"no sheet is named {sheet!r}; {suggestion(sheet, values)}")
    cells = values[sheet]
    # A formula may well give an empty cell, but if none has a value, none was ever computed.
    formulas = [
        (number, place)
        for number, row in written[sheet].items()
        for place, cell in enumerate(row)
        if cell.startswith("=")
    ]
    if formulas and not any(cells[number][place] for number, place in formulas if number in cells):
        raise InputError(
            f"row {formulas[0][0]} has a formula without a value; open the workbook and save it"
        )
    width = max(map(len, cells.values()), default=0)
    return [(number, row + [""] * (width - len(row))) for number, row in cells.items()]


def _sheets(content: bytes, data_only: bool) -> dict[str, dict[int, list[str]]]:
    from openpyxl import load_workbook

    sheets: dict[str, dict[int, list[str]]] = {}
    size = 0
    with warnings.catch_warnings(action="ignore"):  # About styles and extensions, never values.
        for sheet in load_workbook(io.BytesIO(content), True, data_only=data_only).worksheets:
            sheet.reset_dimensions()  # Some programs state them wrongly.
            rows = sheets[sheet.title] = {}
            for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if (size := size + len(row)) > _MAX_CELLS:
                    raise InputError(f"the workbook is past the limit of {_MAX_CELLS:,} cells")
                if any(cells := ["" if cell is None else str(cell).strip() for cell in row]):
                    rows[number] = cells
    return sheets
