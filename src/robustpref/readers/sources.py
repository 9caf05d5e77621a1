"""A table with a header, from a file of any supported format or from a DataFrame."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from robustpref.errors import InputError
from robustpref.names import fold
from robustpref.readers.frames import frame_rows
from robustpref.readers.grid import Grid, decode, grids, is_binary
from robustpref.readers.table import Table, find_header, table_under
from robustpref.readers.xarff import is_xarff, read_xarff
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past

_SUMS = ("total", "totals", "total:", "grand total", "sum")


def open_table(source: bytes | Any, columns: Sequence[str], sheet: str | None = None) -> Table:
    """Its header is the first row that names all of `columns`."""
    if not isinstance(source, bytes):
        refuse_past(MAX_ROWS, len(source), "rows")
        readings = [Grid(frame_rows(source, 0))]
    elif not is_binary(source) and is_xarff(text := decode(source)):
        return read_xarff(text, MAX_ROWS)[0]
    else:
        readings = grids(source, sheet)
    grid, (start, header) = find_header(readings, columns)
    rows = list(islice((row for row in grid if row[0] > start), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InputError(f"it is past the limit of {MAX_ROWS:,} rows")
    table = table_under(header, rows, grid.delimiter)
    for place, cell in enumerate(rows[-1][1]):
        if fold(cell) in _SUMS and not any(
            row[place : place + 1] == [cell] for _, row in rows[:-1]
        ):
            raise InputError(f"row {rows[-1][0]} reads {cell!r}, so it is no judgement. Delete it")
    return table
