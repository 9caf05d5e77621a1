"""Where a table of rankings starts, when its header may be absent and its names unknown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.core.options import RankingsLayout
from robustpref.readers.formats.grid import Grid, Row
from robustpref.readers.header_rows import count_header_rows, title_parts
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings.counts import without_count
from robustpref.readers.rankings.vote_columns import paired_sides
from robustpref.readers.sources import (
    HEADER_WITHIN,
    find_header,
    headed,
    refuse_totals,
    table_under,
)
from robustpref.readers.table import Table
from robustpref.readers.winners import NAMES_THE_WINNER
from robustpref.readers.words import MISSING, ordinal

BEATS = re.compile("[>≻]")
_STRING = re.compile(r"\S\s*[>≻]|\w\s*<\s*[^\W\d]")


@dataclass(frozen=True)
class Found:
    table: Table
    header_row: int | None  # Without a header, the columns are named 1, 2, and so on.
    above: list[str]  # The text of the title and the header.
    kebi: bool = False


def is_string(cell: str) -> bool:
    """Whether it is written as `a>b`, or the wrong way round. `<NA>` and `<b>Rank</b>` are not."""
    return bool(_STRING.search(re.sub(r"</?\w+>", "", cell)))


def _is_ranking(cell: str) -> bool:
    return is_string(cell) or bool(re.match(r"[0-9]{1,12}\s*:\s", cell))


def find_table(readings: Sequence[Grid], options: RankingsLayout) -> Found:
    names, header, depth = options.names_given, options.header, 1
    if header is not False and not all(map(str.isdigit, names)):
        grid, start, depth = find_header(readings, names, lambda title: title_parts(title)[-1])
        whole, header = list(grid), True
        rows = [row for row in whole if row[0] >= start]
    else:
        grid = max(readings, key=_splitting)
        if not (whole := list(grid)):
            raise InputError("there is no preference to learn from: the file is empty")
        rows = whole if grid.named else _without_title(whole, options.start_row)
    unit = "line" if grid.delimiter else "row"
    if grid.named and header is None:
        header = True
    elif options.start_row is not None and header is None:
        header = rows[0][0] < options.start_row
    elif header is None:
        header = _is_header(rows, options.layout, unit)
    kebi = header and len(rows) > 1 and _is_type_row(rows[1][1])
    ragged = options.layout not in ("ranks", "pairs", "votes") and not kebi
    if header:
        table = headed(grid, [rows[0], *rows[1 + kebi :]], options, depth, unit, ragged)
    else:
        first = options.start_row or 0
        table = _numbered(
            [row for row in rows[grid.named :] if row[0] >= first], grid, unit, ragged
        )
    refuse_totals(table, options.labels or ())
    above = [
        cell for number, cells in whole[:HEADER_WITHIN] if number < table.rows[0] for cell in cells
    ]
    return Found(
        replace(table, decimal=options.decimal), rows[0][0] if header else None, above, kebi
    )


def _numbered(rows: list[Row], grid: Grid, unit: str, ragged: bool) -> Table:
    widths = (max(place for place, cell in enumerate(cells, 1) if cell) for _, cells in rows)
    numbers = [str(place + 1) for place in range(max(widths, default=0))]
    return table_under(numbers, rows, grid.delimiter, unit, ragged)


def _is_type_row(cells: Sequence[str]) -> bool:
    """KEBI's files have one under the header."""
    return set(map(fold, filter(None, cells))) <= {"double", "numeric"}


def _splitting(grid: Grid) -> tuple[int, bool]:
    """How many rows a delimiter splits. On a draw, the commas are decimal or within names."""
    rows = [cells for _, cells in islice(grid, HEADER_WITHIN)]
    split = sum(len(cells) > 1 for cells in rows)
    return split, grid.delimiter != "," if split else grid.delimiter == ","


def _words(rows: Sequence[Row]) -> set[str]:
    cells = {cell for _, row in rows for cell in row}
    parts = {part.strip() for cell in cells for part in re.split("[>≻=;|]", cell)}
    return {fold(word) for part in parts for word in (part, without_count(part))} - {""}


def _without_title(rows: list[Row], start_row: int | None) -> list[Row]:
    """A title is text that is neither a ranking nor a label. It has one cell, or else ends short
    of the table, and the row below has something under each of its cells."""
    later = _words(rows[HEADER_WITHIN:])
    for start, (number, cells) in enumerate(rows[:-1][:HEADER_WITHIN]):
        filled = [place for place, cell in enumerate(cells) if cell]
        below = next((row for _, row in rows[start + 1 :] if sum(map(bool, row)) > 1), [])
        covered = all(any(below[place : place + 1]) for place in filled)
        wider = any(any(row[filled[-1] + 1 :]) for _, row in rows[start + 1 : HEADER_WITHIN])
        narrow = len(filled) == 1 or (covered and wider)
        narrow |= len(filled) > 1 and all(len(row) == 1 for _, row in rows[start + 1 :])
        if not narrow or is_number(cells[filled[0]]) or any(map(_is_ranking, cells)):
            return rows[start:]
        shared = _words(rows[start : start + 1]) & (later | _words(rows[start + 1 : HEADER_WITHIN]))
        if shared or (start_row is not None and number >= start_row):
            return rows[start:]
    return rows[-1:] if len(rows) <= HEADER_WITHIN else rows


def _is_header(rows: list[Row], layout: str | None, unit: str) -> bool:
    number, cells = rows[0]
    cells = [cell for cell in cells if cell and fold(cell) not in MISSING]
    numbers = [cell for cell in cells if is_number(cell)]
    counts_up = len(numbers) > 1 and numbers == [str(k + 1) for k in range(len(numbers))]
    if any(map(_is_ranking, cells)) or (numbers == cells and not counts_up):
        return False
    # Files that were joined end to end repeat their header now and then.
    others = [row for row in rows[1:] if row[1] != rows[0][1]]
    others = others if others[:1] == rows[1:2] and 4 * len(others) > 3 * len(rows) else rows[1:]
    if not numbers and count_header_rows(rows) > 1:
        return True
    if _names_two_sides(rows[0][1], [row for row in rows if row[1] != rows[0][1]]):
        return True
    if layout in ("ranks", "pairs", "votes"):
        if not numbers:
            return layout != "ranks" or not all(map(ordinal, cells))
    elif not _words(rows[:1]) & _words(others) or _names_a_winner(cells, rows[1:]):
        if (counts_up or not numbers) and len(rows) > 1:
            return True
    elif not counts_up or layout is None:
        return False
    raise InputError(f"{unit} {number} could be a header or a ranking; set header to yes or no")


def _names_two_sides(cells: list[str], rows: list[Row]) -> bool:
    """As left and right do, if neither is ever a label. `a` and `b` are too likely to be."""
    for pair in paired_sides([cell for cell in cells if len(cell) > 1]):
        places = [cells.index(name) for name in pair]
        below = {
            fold(cell) for _, row in rows for place in places for cell in row[place : place + 1]
        }
        if len(cells) > 2 and rows and below.isdisjoint(map(fold, cells)):
            return True
    return False


def _names_a_winner(cells: list[str], rows: list[Row]) -> bool:
    """A column of winners repeats the names of the two sides' columns."""
    return any(
        NAMES_THE_WINNER.search(fold(cell)) for cell in set(cells) - {c for _, r in rows for c in r}
    )
