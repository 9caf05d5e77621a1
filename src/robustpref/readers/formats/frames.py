"""A DataFrame, and the formats that a library reads into one: Parquet, SPSS and Stata."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import IO, Any

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.names import fold, in_quotes
from robustpref.readers.cells import NO_ANSWER
from robustpref.readers.formats.batches import Source, of_tables, refuse_size
from robustpref.readers.formats.text import Opener
from robustpref.readers.table import Column, Table

_NESTED = (list, tuple, np.ndarray, Set, Mapping)
_FIRST_ROWS, _ROWS_AT_ONCE = 2_000, 200_000


def open_frame(frame: Any, first_row: int = 0) -> Source:
    def batches(omitted: Collection[str]) -> Iterator[Table]:
        rows = range(first_row, first_row + len(frame))
        for start, end in pairwise([0, *range(_FIRST_ROWS, len(frame), _ROWS_AT_ONCE), len(frame)]):
            yield table_of(frame.iloc[start:end], rows[start:end], omitted)

    return of_tables(batches, 0, len(frame), first_row - 1)


def open_parquet(opener: Opener) -> Source:
    from pyarrow import parquet

    with _undamaged("Parquet"), opener() as stream:
        about = parquet.read_metadata(stream)
        n_bytes = sum(about.row_group(k).total_byte_size for k in range(about.num_row_groups))
        # As a dictionary, a long text that many rows share is held once.
        plain = [column.path for column in about.schema if column.path == column.name]
    size = min(max(about.num_rows * 2**24 // max(n_bytes, 1), 100), _ROWS_AT_ONCE)

    def batches(omitted: Collection[str]) -> Iterator[Table]:
        with _undamaged("Parquet"), opener() as stream:
            start = 2  # As in a spreadsheet.
            for batch in parquet.ParquetFile(stream, read_dictionary=plain).iter_batches(size):
                kept = [name for name in batch.schema.names if name not in omitted]
                batch = batch.select(kept) if omitted else batch
                frame = batch.to_pandas(integer_object_nulls=True)
                yield table_of(frame, range(start, start := start + len(frame)))

    return of_tables(batches, n_bytes, about.num_rows, 1)


def open_labelled(stream: IO[bytes], kind: str) -> Source:
    """SPSS or Stata. A variable's own label is a second row of the header."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    with _undamaged(kind):
        about = read(stream, metadataonly=True)[1]
        refuse_size(n_cells=(about.number_rows or 0) * about.number_columns)
        stream.seek(0)
        frame, about = read(stream)
    for name, labels in about.variable_value_labels.items():
        # A scale that is labelled only at its ends stays one of numbers.
        whole = set(frame[name].dropna()) <= labels.keys()
        used = {k: text for k, text in labels.items() if whole or NO_ANSWER.fullmatch(fold(text))}
        frame[name] = frame[name].astype(object).replace(used)
    source, titles = open_frame(frame, 2), [title or "" for title in about.column_labels]

    def batches(_: str, omitted: Collection[str]) -> Iterator[Table]:
        return (replace(batch, above=[titles]) for batch in source.batches("", ()))

    return replace(source, batches=batches) if any(titles) else source


def table_of(frame: Any, rows: Sequence[int], omitted: Collection[str] = ()) -> Table:
    """An index with a name is a column."""
    levels = [
        (name, frame.index.get_level_values(place).to_series())
        for place, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    found = [each for key, own in [*levels, *frame.items()] for each in _flat(key, own, omitted)]
    return Table([name for name, _ in found], [own for _, own in found], np.asarray(rows))


def _flat(key: Any, column: Any, omitted: Collection[str]) -> Iterator[tuple[str, Column]]:
    """A struct gives a column for each field, named as in `room.view`."""
    if (name := " ".join(map(_text, key) if isinstance(key, tuple) else [_text(key)])) in omitted:
        return
    mixed = column.dtype.kind == "O" and column.dtype not in ("str", "category")
    values = column.tolist() if mixed else []
    if not any(issubclass(kind, _NESTED) for kind in set(map(type, values))):
        codes, distinct = column.factorize()
        yield name, Column.coded(codes, list(map(_text, distinct)))
    elif records := [value for value in values if isinstance(value, Mapping)]:
        for part in dict.fromkeys(part for record in records for part in record):
            field = [value.get(part) if isinstance(value, Mapping) else None for value in values]
            yield from _flat(f"{name}.{part}", type(column)(field, dtype=object), omitted)
    else:
        yield name, Column.of(column.map(_text, na_action="ignore").fillna("").tolist())


def _text(value: Any) -> str:
    if isinstance(value, _NESTED):
        parts = [in_quotes(_text(part)) for part in value if part is not None]
        return "; ".join(sorted(parts) if isinstance(value, Set) else parts)
    text = str(value).strip().encode(errors="replace").decode()  # JSON may hold half a letter.
    return text.removesuffix(".0") if isinstance(value, float | np.floating) else text


@contextmanager
def _undamaged(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # The libraries have no one error for a damaged file.
        raise InputError(f"this is a damaged {kind} file; save it again, or as CSV") from None
