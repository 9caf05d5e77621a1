"""Tables too long to hold as text. The start is read like any table, to find the columns; and then
only those are read to the end, in batches."""

import os
from abc import ABC, abstractmethod
from codecs import BOM_UTF16_LE
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.core.arrays import Ints
from robustpref.core.errors import InputError
from robustpref.readers.formats import json_lines
from robustpref.readers.formats.frames import (
    DAMAGED_PARQUET,
    column_name,
    frame_columns,
    frame_rows,
)
from robustpref.readers.formats.grid import PARQUET, WORKBOOK, Grid
from robustpref.readers.formats.text import decoded, delimited

MAX_STREAMED_BYTES = 8 * 2**30
LONG_BYTES, LONG_ROWS = 2**20, 20_000  # From here on, a table is streamed.
_START_BYTES, _START_ROWS = 2**18, 2_000
_BATCH = 50_000

Batch = tuple[Ints, list[Any]]  # The rows' numbers, and the texts of each wanted column.


class Stream(ABC):
    text = ""  # The start of a text file.

    @abstractmethod
    def start(self) -> list[Grid]: ...

    @abstractmethod
    def is_longer_than(self, rows: int) -> bool:
        """Quickly."""

    @abstractmethod
    def batches(self, wanted: Mapping[str, int], delimiter: str, first_row: int) -> Iterator[Batch]:
        """`wanted` has each column's name and place."""


def stream_of(given: Any) -> Stream | None:
    """Unless the source is short, or of a format that can only be read whole."""
    if hasattr(given, "iloc"):
        return _Frame(given) if len(given) > LONG_ROWS and hasattr(given, "columns") else None
    if not isinstance(given, str | os.PathLike) or not os.access(given, os.R_OK):
        return None
    if not (path := Path(given)).is_file():  # A pipe can be read only once.
        return None
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
    if start.startswith(PARQUET):
        parquet = _Parquet(path)
        return parquet if parquet.is_longer_than(LONG_ROWS) or _is_long(path) else None
    if not _is_long(path) or start.startswith(WORKBOOK) or not (end := start.rfind(b"\n") + 1):
        return None
    text, encoding = decoded(start[: end + start.startswith(BOM_UTF16_LE)])
    if json_lines.is_one_list(text):
        return None
    return (_JsonLines if json_lines.is_json(text) else _Delimited)(path, text, encoding)


def _is_long(path: Path) -> bool:
    return path.stat().st_size > LONG_BYTES


class _Text(Stream):
    def __init__(self, path: Path, text: str, encoding: str) -> None:
        self._path, self.text, self._encoding = path, text, encoding

    def is_longer_than(self, rows: int) -> bool:
        if self._path.stat().st_size > MAX_STREAMED_BYTES:
            raise InputError(f"it is past the limit of {MAX_STREAMED_BYTES >> 30} GB")
        with self._path.open("rb") as file:
            for block in iter(partial(file.read, 2**22), b""):
                if (rows := rows - block.count(b"\n")) < -1:
                    return True
        return False


class _Delimited(_Text):
    def start(self) -> list[Grid]:
        """Without the last row, which may have been cut within a quoted cell."""
        return [replace(g, rows=partial(lambda g: list(g)[:-1], g)) for g in delimited(self.text)]

    def batches(self, wanted: Mapping[str, int], delimiter: str, first_row: int) -> Iterator[Batch]:
        import pyarrow as pa
        from pyarrow import compute, csv

        [grid] = (grid for grid in delimited(self.text) if grid.delimiter == delimiter)
        width = next(len(cells) for number, cells in grid if number == first_row)
        names, misfits = [str(place) for place in wanted.values()], []

        def misfit(row: Any) -> str:
            misfits.append(row)
            return "error" if row.text.strip(f"{delimiter} \t\x1a") else "skip"

        reading = csv.ReadOptions(
            column_names=list(map(str, range(width))),
            skip_rows_after_names=first_row - 1,
            encoding=self._encoding,
            block_size=2**22,
            use_threads=False,  # Or else a misfit's number is unknown.
        )
        parsing = csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=misfit,
        )
        types = dict.fromkeys(names, pa.string())
        converting = csv.ConvertOptions(column_types=types, include_columns=list(types))
        try:
            for batch in csv.open_csv(self._path, reading, parsing, converting):
                skipped = [row.number for row in misfits]
                rows = np.arange(first_row, first_row + len(batch) + len(skipped))
                rows = rows[~np.isin(rows, skipped)][: len(batch)]
                first_row = rows[-1] + 1 if len(rows) else first_row
                # Arrow keeps the quotation marks of a cell that begins with a space.
                unquote = partial(
                    compute.replace_substring_regex, pattern='^ +"(.*)"$', replacement=r"\1"
                )
                yield rows, [unquote(batch[name]) for name in names]
        except (pa.ArrowException, UnicodeError) as error:
            if misfits and "columns" in str(error):
                row = misfits[-1]
                hint = ". Delete the spaces before its quotation marks" * (
                    f'{delimiter} "' in row.text
                )
                raise InputError(
                    f"line {row.number} has {row.actual_columns} cells, where {width} are expected"
                    + hint
                ) from None
            raise InputError(
                "it has a quotation mark that never closes, or is not in UTF-8 throughout; save it "
                "as CSV in UTF-8"
            ) from None


class _JsonLines(_Text):
    def start(self) -> list[Grid]:
        rows = json_lines.json_rows(self.text)
        return [Grid(lambda: rows, named=True)]

    def batches(self, wanted: Mapping[str, int], delimiter: str, first_row: int) -> Iterator[Batch]:
        lines = json_lines.records(self.text.split("\n"))
        keys = _holding(wanted, list(dict.fromkeys(key for _, record in lines for key in record)))
        encoding = self._encoding.replace("utf_8", "utf_8_sig")
        try:
            with self._path.open(encoding=encoding) as file:
                found = ((row, *map(own.get, keys)) for row, own in json_lines.records(file))
                while part := list(islice(found, _BATCH)):
                    rows, *values = zip(*part, strict=True)
                    columns = json_lines.json_columns(dict(zip(keys, values, strict=True)))
                    yield np.array(rows), _named(columns, wanted, len(rows))
        except UnicodeError:
            raise InputError("it is not in UTF-8 throughout; save it so") from None


class _Frame(Stream):
    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def start(self) -> list[Grid]:
        rows = frame_rows(self._frame.iloc[:_START_ROWS], 0)
        return [Grid(lambda: rows, named=True)]

    def is_longer_than(self, rows: int) -> bool:
        return len(self._frame) > rows

    def batches(self, wanted: Mapping[str, int], delimiter: str, first_row: int) -> Iterator[Batch]:
        for start in range(0, len(self._frame), _BATCH):
            part = self._frame.iloc[start : start + _BATCH]
            columns = frame_columns(part[_holding(wanted, list(part.columns))])
            yield start + np.arange(len(part)), _named(columns, wanted, len(part))


class _Parquet(Stream):
    def __init__(self, path: Path) -> None:
        from pyarrow import parquet

        with _undamaged():
            self._file = parquet.ParquetFile(path)

    def start(self) -> list[Grid]:
        rows = frame_rows(next(self._frames(_START_ROWS, None)), 2)
        return [Grid(lambda: rows, named=True)]

    def is_longer_than(self, rows: int) -> bool:
        return bool(self._file.metadata.num_rows > rows)

    def batches(self, wanted: Mapping[str, int], delimiter: str, first_row: int) -> Iterator[Batch]:
        start = 2
        for part in self._frames(_BATCH, _holding(wanted, self._file.schema_arrow.names)):
            yield start + np.arange(len(part)), _named(frame_columns(part), wanted, len(part))
            start += len(part)

    def _frames(self, size: int, columns: list[str] | None) -> Iterator[Any]:
        with _undamaged():
            for batch in self._file.iter_batches(size, columns=columns):
                yield batch.to_pandas(integer_object_nulls=True, ignore_metadata=True)


@contextmanager
def _undamaged() -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise InputError(DAMAGED_PARQUET) from None


def _holding(wanted: Mapping[str, int], keys: Sequence[Any]) -> list[Any]:
    """The keys of the wanted columns. `room.view` may be a field of `room`."""
    return [k for k in keys if any(f"{name}.".startswith(f"{column_name(k)}.") for name in wanted)]


def _named(
    columns: list[tuple[str, list[str]]], wanted: Mapping[str, int], size: int
) -> list[list[str]]:
    found = dict(columns)
    return [found.get(name, [""] * size) for name in wanted]
