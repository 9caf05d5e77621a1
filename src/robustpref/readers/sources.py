"""A table, from a file of any supported format or from a DataFrame."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold, some
from robustpref.core.options import FileLayout
from robustpref.readers.formats.arff import Relation, is_arff, read_arff
from robustpref.readers.formats.frames import frame_rows, parquet_rows
from robustpref.readers.formats.grid import (
    PARQUET,
    WORKBOOK,
    Grid,
    Row,
    naming,
    read_bytes,
    refuse_unpacked,
)
from robustpref.readers.formats.json_lines import is_json, json_rows
from robustpref.readers.formats.text import decode, delimited
from robustpref.readers.header_rows import (
    MOST_HEADER_ROWS,
    count_header_rows,
    merge_header,
    refuse_second_header,
)
from robustpref.readers.numbers import is_number
from robustpref.readers.table import WEIGHT, Table, unnamed
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past

Source = bytes | Any  # A file's content, or a DataFrame.

HEADER_WITHIN = 30  # Rows; a title may stand above it.
_SUMS = ("total", "totals", "total:", "grand total", "sum")
_MEANS = ("average", "mean", "median")  # In the first column. Elsewhere they may be a level.


def load(given: Any, role: str) -> Source:
    """From a path or a DataFrame."""
    if hasattr(given, "columns") and hasattr(given, "iloc"):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{role} takes a path or a DataFrame, not {type(given).__name__}")
    with naming(Path(given)):
        return read_bytes(Path(given))


def named_in_refusals(given: Any) -> AbstractContextManager[None]:
    return naming(Path(given)) if isinstance(given, str | os.PathLike) else nullcontext()


def text_of(source: Source) -> str:
    """Empty unless the source is a text file."""
    is_text = isinstance(source, bytes) and not source.startswith((WORKBOOK, PARQUET))
    return decode(source) if is_text else ""


def grids(source: Source, text: str, sheet: str | None) -> list[Grid]:
    """The one table of a binary source, or else the text under each delimiter."""
    if not isinstance(source, bytes):
        rows = frame_rows(source, 0)
    elif source.startswith(PARQUET):
        rows = parquet_rows(source)
    elif source.startswith(WORKBOOK):
        from robustpref.readers.formats.workbook import sheet_rows

        rows = sheet_rows(source, sheet)
        return [Grid(lambda: rows)]
    elif is_json(text):
        rows = json_rows(text)
    else:
        return delimited(text)
    return [Grid(lambda: rows, named=True)]


def open_table(source: Source, columns: Sequence[str], layout: FileLayout) -> Table:
    """Its header is the first row that names all of `columns`."""
    if is_arff(text := text_of(source)):
        return arff_table(read_arff(text, MAX_ROWS))
    if not isinstance(source, bytes):
        refuse_past(MAX_ROWS, len(source), "rows")
    grid, start, depth = find_header(grids(source, text, layout.sheet), columns)
    most = MAX_ROWS + MOST_HEADER_ROWS
    rows = list(islice((row for row in grid if row[0] >= start), most + 1))
    if len(rows) > most or len((table := headed(grid, rows, layout, depth)).rows) > MAX_ROWS:
        raise InputError(f"it is past the limit of {MAX_ROWS:,} rows")
    refuse_totals(table)
    return table


def refuse_totals(table: Table, meant: Collection[str] = ()) -> None:
    for place, last in enumerate(column[-1] for column in table.columns):
        word = fold(last)
        sums = word in _SUMS or (word in _MEANS and not place)
        if sums and word not in map(
            fold, [*meant, *(c for own in table.columns for c in own[:-1])]
        ):
            raise InputError(
                f"{table.unit} {table.rows[-1]} reads {last!r}, so it is no judgement. Delete it"
            )


def arff_table(relation: Relation) -> Table:
    header, rows = relation.header, relation.rows
    table = table_under(header, rows, "", "line")
    table = replace(table, decimal="point", nominal=relation.nominals.keys())
    if not relation.weights:
        return table
    weights = [relation.weights.get(number, "1") for number in table.rows]
    return replace(table, header=[*header, WEIGHT], columns=[*table.columns, weights])


def find_header(
    readings: Iterable[Grid],
    columns: Sequence[str],
    label_in: Callable[[str], str] = lambda title: title,
) -> tuple[Grid, int, int]:
    """The first row that names all of `columns`, or else the fewest rows that do so together. That
    settles the delimiter. Gives the first row's number, and how many they are."""

    def missing(rows: list[Row]) -> list[str]:
        known = {fold(name) for _, cells in rows for c in cells for name in (c, label_in(c))}
        return [column for column in columns if fold(column) not in known]

    def misfit(found: tuple[Grid, list[Row]]) -> tuple[int, ...]:
        number, cells = found[1][0]
        return len(missing(found[1])), len(found[1]), -sum(map(bool, cells)), number

    starts = [(grid, list(islice(grid, 1 if grid.named else HEADER_WITHIN))) for grid in readings]
    windows = [
        (grid, rows[place : place + depth])
        for grid, rows in starts
        for depth in range(1, MOST_HEADER_ROWS + 1)
        for place in range(len(rows) - depth + 1)
    ]
    if not windows:
        raise InputError("there is no preference to learn from: the file is empty")
    grid, rows = min(windows, key=misfit)
    if absent := missing(rows):
        raise InputError(f"no column is named {absent[0]!r}; {suggestion(absent[0], rows[0][1])}")
    return grid, rows[0][0], len(rows)


def headed(
    grid: Grid,
    rows: Sequence[Row],
    layout: FileLayout,
    least_depth: int = 1,
    unit: str = "row",
    ragged: bool = False,
) -> Table:
    """`rows` start with a header, of at least `least_depth` rows."""
    if layout.start_row is None:
        if (depth := max(least_depth, count_header_rows(rows))) == 1:
            refuse_second_header(rows, unit)
    elif not (depth := sum(number < layout.start_row for number, _ in rows)):
        raise InputError(f"start_row is {layout.start_row}, but the header is {unit} {rows[0][0]}")
    above = [cells for _, cells in rows[: min(depth, MOST_HEADER_ROWS)]]
    names, titles = merge_header(above, layout.names_given)
    notes = [f"The header ends in {unit} {rows[depth - 1][0]}."] * (depth > 1)
    body = [row for row in rows[depth:] if row[1] not in above]
    # Files that were joined end to end repeat their header. But a header may look like a ranking.
    if len(body) < len(rows) - depth:
        if set(above[0]) - {""} <= {cell for _, cells in body for cell in cells}:
            body = list(rows[depth:])
        else:
            again = [number for number, cells in rows[depth:] if cells in above]
            notes.append(f"Left out, since they repeat the header: {unit}s {some(again)}.")
    table = table_under(names, body, grid.delimiter, unit, ragged)
    return replace(table, decimal=layout.decimal, titles=titles, notes=tuple(notes))


def table_under(
    header: list[str], rows: Sequence[Row], delimiter: str, unit: str, ragged: bool = False
) -> Table:
    """With `ragged`, a row may stop short. Columns with neither a name nor a cell are dropped."""
    if not rows:
        raise InputError("there is no preference to learn from: no row follows the header")
    named = max((place for place, name in enumerate(header, 1) if name), default=0)
    refuse_unpacked(n_cells=len(rows) * max(named, max(len(cells) for _, cells in rows)))
    for place, (number, cells) in enumerate(rows):
        if delimiter and _runs_on(cells, rows[place - 1][1] if place else [], delimiter, named):
            raise InputError(f"{unit} {number} has a quotation mark that runs on past its end")
        if (len(cells) < named and not ragged) or any(cells[len(header) :]):
            raise InputError(f"{unit} {number} has {len(cells)} cells, where {named} are expected")
    columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
    blank = ("",) * len(rows)
    kept = [
        (name or unnamed(place), cells or blank, place - 1)
        for place, (name, cells) in enumerate(zip_longest(header, columns, fillvalue=""), 1)
        if name or any(cells)
    ]
    names, by_column, places = map(list, zip(*kept, strict=True))
    return Table(names, by_column, [number for number, _ in rows], delimiter, unit, places=places)


def _runs_on(cells: list[str], above: list[str], delimiter: str, width: int) -> bool:
    """Whether a stray quotation mark swallowed the rows below. A note's second line may have as
    many delimiters as a row, but not its numbers or its words in the same columns."""
    if "\n" not in "".join(cells):
        return False
    known = {fold(cell) for cell in [*cells, *above] if cell}
    for line in (line for cell in cells for line in cell.split("\n")[1:]):
        parts = [part.strip() for part in line.split(delimiter)]
        numbers = [is_number(p) for p, own in zip(parts, cells, strict=False) if is_number(own)]
        if len(parts) >= width and (all(numbers) if numbers else known & set(map(fold, parts))):
            return True
    return False
