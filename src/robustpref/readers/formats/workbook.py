"""One sheet of an XLSX workbook, as its reader sees it: merged cells filled, formulas by value."""

import io
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from robustpref.core.errors import InputError, suggestion
from robustpref.readers.formats.grid import MAX_CELLS, Row, refuse_unpacked

Cells = dict[int, dict[int, str]]  # By row and column, from 1. Only those that hold anything.


class _Sheet(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's public readers pad each row to its last cell, and the one that streams hides
    merged cells and which values come from formulas."""

    def __init__(self, book: Any, sheet: Any) -> None:
        dates = book.epoch, book._date_formats, book._timedelta_formats
        super().__init__(sheet._get_source(), sheet._shared_strings, True, *dates)
        self.formulas: list[dict[str, Any]] = []

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell = super().parse_cell(element)
        if element.find(FORMULA_TAG) is not None:
            self.formulas.append(cell)
        return cell

    def filled(self) -> Iterator[tuple[int, dict[int, str]]]:
        for number, row in self.parse():
            texts = {c["column"]: str(c["value"]).strip() for c in row if c["value"] is not None}
            if texts := {column: text for column, text in texts.items() if text}:
                yield number, texts


def sheet_rows(content: bytes, name: str | None) -> list[Row]:
    try:
        with (
            ZipFile(io.BytesIO(content)) as archive,
            warnings.catch_warnings(action="ignore"),  # About styles and extensions, never values.
        ):
            refuse_unpacked(sum(entry.file_size for entry in archive.infolist()))
            sheet = _choose(load_workbook(io.BytesIO(content), read_only=True), name)
            cells = dict(sheet.filled())
            _refuse_uncomputed(sheet.formulas, archive)
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise InputError("this is a damaged workbook, or not XLSX; save it as CSV") from None
    width, row = max(((max(row), -number) for number, row in cells.items()), default=(0, 0))
    if width * len(cells) > MAX_CELLS:
        raise InputError(
            f"the cell {_name(-row, width)} stretches the table past the limit of {MAX_CELLS:,} "
            "cells. If it is a stray one, delete it"
        )
    rows = {number: _padded(row, width) for number, row in cells.items()}
    _fill_merged(rows, cells, sheet.merged_cells.mergeCell if sheet.merged_cells else [])
    return list(rows.items())


def _choose(book: Any, name: str | None) -> _Sheet:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is None:
        filled = [title for title, sheet in sheets.items() if any(_Sheet(book, sheet).filled())]
        if len(filled) > 1:
            raise InputError(f"the workbook has several sheets: {', '.join(filled)}. Set sheet")
        [name, *_] = filled or sheets
    if name not in sheets:
        raise InputError(f"no sheet is named {name!r}; {suggestion(name, sheets)}")
    return _Sheet(book, sheets[name])


def _refuse_uncomputed(formulas: list[dict[str, Any]], archive: ZipFile) -> None:
    """A program that cannot compute leaves no value, or writes 0 and asks for a recalculation.
    A formula that gives "" has no value either, but has the type of text."""
    lacking = [cell for cell in formulas if cell["value"] is None and cell["data_type"] != "str"]
    zeros = formulas and all(cell["value"] == 0 for cell in formulas)
    if zeros and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml"):
        lacking = formulas
    if lacking:
        row, column = lacking[0]["row"], lacking[0]["column"]
        raise InputError(
            f"row {row} has a formula without a value, in {_name(row, column)}; open the workbook "
            "in a spreadsheet, and save it"
        )


def _fill_merged(rows: dict[int, list[str]], cells: Cells, ranges: list[Any]) -> None:
    """A title stays one cell: it has its row to itself."""
    numbers, size = sorted(rows), 0
    for merged in ranges:
        top, columns = cells.get(merged.min_row, {}), slice(merged.min_col - 1, merged.max_col)
        if merged.min_col in top and len(top) > 1:
            first = bisect_left(numbers, merged.min_row)
            for number in numbers[first : bisect_right(numbers, merged.max_row)]:
                width = len(rows[number][columns])
                refuse_unpacked(n_cells=(size := size + width))  # Ranges could overlap.
                rows[number][columns] = [top[merged.min_col]] * width


def _padded(row: dict[int, str], width: int) -> list[str]:
    cells = [""] * width
    for column, text in row.items():
        cells[column - 1] = text
    return cells


def _name(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"
