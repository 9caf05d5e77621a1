"""Where a table of rankings starts, when its header may be absent and its names unknown."""

import re
from collections.abc import Sequence
from itertools import islice

from robustpref.errors import InputError
from robustpref.names import fold
from robustpref.readers.grid import Grid, Row, grids
from robustpref.readers.table import HEADER_WITHIN, Table, find_header, is_number, table_under

MISSING = ("na", "n/a", "#n/a", "nan", "null", "?", "-")
SEPARATORS = re.compile("[>≻=]")
BEATS = re.compile("[>≻]")
COUNTED = re.compile(r"([0-9]{1,12})\s*:\s+(.*)")


def open_table(
    content: bytes, layout: str | None, names: Sequence[str], header: bool | None, sheet: str | None
) -> tuple[Table, int | None]:
    """The table, and its header's row. Without one, the columns are named 1, 2, and so on."""
    readings = grids(content, sheet)
    if header is not False and not all(map(str.isdigit, names)):
        grid, (start, _) = find_header(readings, names)
        rows, header = [row for row in grid if row[0] >= start], True
    else:
        grid = max(readings, key=_splitting)
        rows = list(grid)
        if not rows:
            raise InputError("there is no preference to learn from: the file is empty")
        rows = _without_title(rows)
    unit = "line" if grid.delimiter else "row"
    if header is None:
        header = _is_header(rows, layout, unit)
    ragged = layout not in ("ranks", "pairs") and not is_kebi(rows)
    if header:
        named = [name or _unnamed(place, rows[1:]) for place, name in enumerate(rows[0][1])]
        return table_under(named, rows[1:], grid.delimiter, unit, ragged), rows[0][0]
    width = max(max(i for i, cell in enumerate(cells, 1) if cell) for _, cells in rows)
    numbers = [str(place + 1) for place in range(width)]
    return table_under(numbers, rows, grid.delimiter, unit, ragged), None


def is_kebi(rows: Sequence[Row]) -> bool:
    """KEBI's files have a row of types under the header."""
    return len(rows) > 1 and is_type_row(rows[1][1])


def is_type_row(cells: Sequence[str]) -> bool:
    return set(map(fold, filter(None, cells))) <= {"double", "numeric"}


def _unnamed(place: int, rows: Sequence[Row]) -> str:
    used = any(any(cells[place : place + 1]) for _, cells in rows)
    return f"(column {place + 1})" if used else ""


def _splitting(grid: Grid) -> tuple[int, bool]:
    """How many rows a delimiter splits. On a draw, the commas are decimal or within names."""
    split = sum(len(cells) > 1 for _, cells in islice(grid, HEADER_WITHIN))
    return split, grid.delimiter != "," if split else grid.delimiter == ","


def _words(rows: Sequence[Row]) -> set[str]:
    cells = {cell for _, row in rows for cell in row}
    return {fold(part) for cell in cells for part in SEPARATORS.split(cell)} - {""}


def _without_title(rows: list[Row]) -> list[Row]:
    """A title is one cell of text, and neither a ranking nor a label."""
    for start, (_, cells) in enumerate(rows[:-1][:HEADER_WITHIN]):
        [title, *others] = filter(None, cells)
        if others or is_number(title) or BEATS.search(title) or COUNTED.fullmatch(title):
            return rows[start:]
        if _words(rows[start : start + 1]) & _words(rows[start + 1 :]):
            return rows[start:]
    return rows[-1:] if len(rows) <= HEADER_WITHIN else rows


def _is_header(rows: list[Row], layout: str | None, unit: str) -> bool:
    number, cells = rows[0]
    cells = [cell for cell in cells if cell and fold(cell) not in MISSING]
    numbers = [cell for cell in cells if is_number(cell)]
    counts_up = len(numbers) > 1 and numbers == [str(k + 1) for k in range(len(numbers))]
    ranking = any(BEATS.search(cell) or COUNTED.fullmatch(cell) for cell in cells)
    if ranking or (numbers == cells and not counts_up):
        return False
    if layout in ("ranks", "pairs"):
        if not numbers:
            return True
    elif not _words(rows[:1]) & _words(rows[1:]):
        if (counts_up or not numbers) and len(rows) > 1:
            return True
    elif not counts_up or layout is None:
        return False
    raise InputError(f"{unit} {number} could be a header or a ranking; set header to yes or no")
