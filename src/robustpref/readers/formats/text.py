"""Text, and its rows under each delimiter that it may have."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from math import inf

from charset_normalizer import from_bytes

from robustpref.core.errors import InputError
from robustpref.readers.formats.grid import Grid, Row

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DELIMITERS = ",;\t|"
_MAX_COLUMNS = 20_000


def decode(content: bytes) -> str:
    return decoded(content)[0]


def decoded(content: bytes) -> tuple[str, str]:
    """The text, and its encoding."""
    # A table is no prose, so the library's own ranking would garble some short UTF-8 files.
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False
    )
    best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None or "\0" in (text := str(best)):
        raise InputError(
            "this is an old workbook, another binary file, or text in an unknown encoding; save it "
            "as XLSX, or as CSV in UTF-8"
        )
    return text.rstrip("\x1a"), best.encoding


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that hold anything, stripped."""
    lines = enumerate(map(str.strip, io.StringIO(text, newline=None)), 1)
    return ((number, line) for number, line in lines if line)


def delimited(text: str) -> list[Grid]:
    return [Grid(partial(_records, text, delimiter), delimiter) for delimiter in _DELIMITERS]


def _records(text: str, delimiter: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = last = 0
    try:
        for number, record in enumerate(reader, 1):
            if len(record) > _MAX_COLUMNS:
                raise InputError(f"row {number} is past the limit of {_MAX_COLUMNS:,} columns")
            if any(cells := [cell.strip() for cell in record]):
                yield number, cells if reader.line_num == (last := last + 1) else _multiline(record)
            last = reader.line_num
    except csv.Error as error:
        raise InputError(f"row {number + 1} cannot be read: {error}") from None


def _multiline(record: list[str]) -> list[str]:
    """A break straight after a quotation mark stays: the mark may be a stray one, as for ditto."""
    return [cell.rstrip() if cell.startswith("\n") else cell.strip() for cell in record]
