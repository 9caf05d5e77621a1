"""A DataFrame or a Parquet file as rows of text, so that they are read like any other table."""

import io
from collections.abc import Iterator, Mapping, Set
from typing import Any

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.names import in_quotes
from robustpref.readers.formats.grid import Row, refuse_unpacked

_NESTED = (list, tuple, np.ndarray, Set, Mapping)
DAMAGED_PARQUET = "this is a damaged Parquet file; save it again, or as CSV"


def frame_rows(frame: Any, first_number: int) -> list[Row]:
    """The header, and then each row that holds anything."""
    columns = frame_columns(frame)
    lines = [[name for name, _ in columns], *zip(*(cells for _, cells in columns), strict=True)]
    numbered = enumerate(lines, first_number - 1)
    return [(number, list(cells)) for number, cells in numbered if any(cells)]


def frame_columns(frame: Any) -> list[tuple[str, list[str]]]:
    """Each with its name. An index with a name is a column."""
    levels = [
        (name, frame.index.get_level_values(place).to_series())
        for place, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    return [each for name, column in [*levels, *frame.items()] for each in _flat(name, column)]


def parquet_rows(content: bytes) -> list[Row]:
    """Numbered as in a spreadsheet. The sizes are checked before anything is unpacked."""
    import pyarrow as pa
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(io.BytesIO(content))
        groups = list(map(about.row_group, range(about.num_row_groups)))
        chunks = [group.column(c) for group in groups for c in range(about.num_columns)]
        refuse_unpacked(
            sum(group.total_byte_size for group in groups), sum(c.num_values for c in chunks)
        )
        # As a dictionary, a long text that many rows share is held once.
        plain = [column.path for column in about.schema if column.path == column.name]
        file = parquet.ParquetFile(io.BytesIO(content), read_dictionary=plain)
        return frame_rows(file.read().to_pandas(integer_object_nulls=True), 2)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise InputError(DAMAGED_PARQUET) from None


def column_name(key: Any) -> str:
    return " ".join(map(str, key) if isinstance(key, tuple) else [str(key)]).strip()


def _flat(name: Any, column: Any) -> Iterator[tuple[str, list[str]]]:
    """A struct gives a column for each field, named as in `room.view`."""
    name = column_name(name)
    values = column.tolist() if column.dtype.kind == "O" and column.dtype != "str" else []
    if not any(issubclass(kind, _NESTED) for kind in set(map(type, values))):
        codes, distinct = column.factorize()
        texts = [*map(_text, distinct), ""]  # The code of a missing value is −1.
        yield name, np.array(texts, object)[codes].tolist()
    elif records := [value for value in values if isinstance(value, Mapping)]:
        for key in dict.fromkeys(key for record in records for key in record):
            field = [value.get(key) if isinstance(value, Mapping) else None for value in values]
            yield from _flat(f"{name}.{key}", type(column)(field, dtype=object))
    else:
        absent = column.isna().tolist()
        yield name, ["" if gone else _text(v) for v, gone in zip(values, absent, strict=True)]


def _text(value: Any) -> str:
    if isinstance(value, _NESTED):
        parts = [in_quotes(_text(part)) for part in value if part is not None]
        return "; ".join(sorted(parts) if isinstance(value, Set) else parts)
    text = str(value).strip()
    return text.removesuffix(".0") if isinstance(value, float | np.floating) else text
