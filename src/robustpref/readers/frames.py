"""A DataFrame or a Parquet file as rows of text, so that they are read like any other table."""

import io
from typing import Any

import numpy as np

from robustpref.errors import InputError

Rows = list[tuple[int, list[str]]]


def frame_rows(frame: Any, first_number: int) -> Rows:
    """The header, and then each row that holds anything."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = [_texts(frame.iloc[:, place]) for place in range(frame.shape[1])]
    lines = [[str(name).strip() for name in frame.columns], *map(list, zip(*columns, strict=True))]
    return [(number, cells) for number, cells in enumerate(lines, first_number - 1) if any(cells)]


def parquet_rows(content: bytes, most_bytes: int, most_cells: int) -> Rows:
    """Numbered as in a spreadsheet. The sizes are checked before anything is unpacked."""
    import pyarrow as pa
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(io.BytesIO(content))
        if about.num_rows * about.num_columns > most_cells:
            raise InputError(f"the file is past the limit of {most_cells:,} cells")
        if (
            sum(about.row_group(g).total_byte_size for g in range(about.num_row_groups))
            > most_bytes
        ):
            raise InputError(f"unzipped, it is past the limit of {most_bytes >> 20} MB")
        # As a dictionary, a long text that many rows share is held once.
        file = parquet.ParquetFile(io.BytesIO(content), read_dictionary=about.schema.names)
        return frame_rows(file.read().to_pandas(), 2)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError):
        raise InputError("this is a damaged Parquet file; save it again, or as CSV") from None


def _texts(column: Any) -> list[str]:
    try:
        codes, values = column.factorize()
    except TypeError:  # Lists of items.
        codes, values = column.map(_text, na_action="ignore").factorize()
    texts = [*map(_text, values), ""]  # The code of a missing value is −1.
    return [texts[code] for code in codes.tolist()]


def _text(value: Any) -> str:
    if isinstance(value, list | tuple | set | frozenset) or np.ndim(value):
        return "; ".join(sorted(map(_text, value)))
    return str(value).strip().removesuffix(".0") if isinstance(value, float) else str(value).strip()
