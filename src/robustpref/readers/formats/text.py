"""Bytes as text, and text as rows under a delimiter."""

import csv
import io
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
from bs4 import UnicodeDammit

from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.readers.cells import is_number
from robustpref.readers.formats import batches
from robustpref.readers.formats.batches import ROWS, Limits, Row, Source, batch_of, refuse_size
from robustpref.readers.table import Table

Opener = Callable[[], IO[bytes]]

_ENCODINGS = ["utf-8", "windows-1252"]
_ROWS_AT_ONCE = 256  # With more of them alive, Python's garbage collector doubles the time.
_NOT_UTF8 = "The file is not UTF-8, so it was read as Windows-1252. If that is wrong, set encoding."
_UNKNOWN = (
    "this is a binary file, or text in an unknown encoding. Save it as XLSX or as CSV in UTF-8, or "
    "set encoding, as in --encoding shift_jis"
)


def open_text(opener: Opener, given: str | None, limits: Limits) -> Source:
    """One quick pass measures the file and finds its encoding, so that both hold for all of it."""
    encoding, n_bytes, n_lines, unbroken = given or "utf-8", 0, 1, 0
    with opener() as stream:
        while n_lines <= limits.n_lines and (block := _whole_letters(stream)):
            if not given and encoding == "utf-8" and not block.isascii():
                found = UnicodeDammit(block, user_encodings=_ENCODINGS).original_encoding or ""
                if not (found in _ENCODINGS or found.startswith("utf")):
                    raise InputError(_UNKNOWN)
                encoding = found
            breaks = block.count(b"\n") or block.count(b"\r")
            n_bytes, n_lines = n_bytes + len(block), n_lines + breaks
            refuse_size(n_bytes, most=limits.n_bytes)
            refuse_size(unbroken := 0 if breaks else unbroken + len(block), how="a line of ")

    def text() -> Any:
        stream = io.TextIOWrapper(opener(), encoding)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream

    with text() as lines:
        if "\0" in lines.read(10_000):
            raise InputError(_UNKNOWN)

    source = Source(partial(_rows, text), partial(_batches, text), n_bytes, n_lines, text=text)
    return replace(source, notes=(_NOT_UTF8,) if encoding == _ENCODINGS[1] else ())


def _whole_letters(stream: IO[bytes]) -> bytes:
    """A block that ends within no letter of UTF-8 or UTF-16."""
    block = bytearray(stream.read(size := batches.BATCH_BYTES))
    while block[-1:] >= b"\x80" and len(block) < 2 * size and (more := stream.read(2)):
        block += more
    return bytes(block)


def numbered_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Those that hold anything, stripped."""
    stripped = (line.strip().rstrip("\x1a") for line in lines)
    return ((number, line) for number, line in enumerate(stripped, 1) if line)


def _records(lines: Iterable[str], delimiter: str) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), batches.MAX_BYTES))
    if delimiter == " ":
        lines = (f"{line.expandtabs(1).strip()}\n" for line in lines)
    # The last record is empty, unless a quotation mark never closed.
    return csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)


def _rows(text: Callable[[], Any], delimiter: str) -> Iterator[Row]:
    with text() as lines:
        try:
            for number, record in enumerate(_records(lines, delimiter), 1):
                if any(cells := [cell.rstrip("\x1a").strip() for cell in record]):
                    yield number, cells
        except csv.Error:  # It may be the wrong delimiter. Otherwise `_batches` names the row.
            return


def _batches(text: Callable[[], Any], delimiter: str, omitted: Collection[str]) -> Iterator[Table]:
    pieces, done, given, size, last = list[pa.Array](), 0, 0, 0, list[str]()
    with text() as lines:
        reader = _records(lines, delimiter)
        while True:
            rows, line = list[list[str]](), reader.line_num
            try:
                rows.extend(islice(reader, _ROWS_AT_ONCE))
            except csv.Error:
                raise _run_on(done + len(rows) + 1) from None
            if reader.line_num - line > len(rows) and (place := _stray(rows, delimiter)):
                raise _run_on(done + place)
            if not rows and last:
                raise _run_on(done)
            if rows:
                pieces.append(pa.array(rows, ROWS))
                done, size, last = done + len(rows), size + pieces[-1].nbytes, rows[-1]
            if pieces and (size > batches.BATCH_BYTES or not rows):
                yield batch_of(pa.concat_arrays(pieces), np.arange(given, done) + 1, omitted)
                pieces, given, size = [], done, 0
            if not rows:
                return


def _run_on(row: int) -> InputError:
    return InputError(f"row {row} has a quotation mark that runs on past its end")


def _stray(rows: list[list[str]], delimiter: str) -> int:
    """The first of the rows, from 1, in which a quotation mark swallowed others, or else 0. A line
    of a remark may have as many delimiters as a row, but not the cells that its columns have."""
    known: list[set[str]] = []
    for number, cells in enumerate(rows, 1):
        lines = [line.split(delimiter) for line in delimiter.join(cells).split("\n", 8) if line]
        if len(cells) < 2 or len(lines) < 2 or min(map(len, lines[:2])) < len(cells):
            continue
        known = known or [
            {fold(c) for row in rows for c in row[k : k + 1] if len(c) < 200}
            for k in range(max(map(len, rows)))
        ]
        start = next(place for place, cell in enumerate(cells) if "\n" in cell)
        swallowed = lines[1] if lines[2:] else lines[1][:start] + lines[0][start:]
        alike = [
            fold(part) in words or (is_number(part.strip()) and is_number(own.strip()))
            for part, own, words in zip(swallowed, cells, known, strict=False)
            if "\n" not in own and (part.strip() or own.strip())
        ]
        regular = len(lines) > 2 and {len(line) for line in lines[:8]} == {len(cells)}
        if regular or 3 * sum(alike) >= 2 * len(alike) > 0:
            return number
    return 0
