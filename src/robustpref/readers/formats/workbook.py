"""One sheet of an XLSX workbook, as its reader sees it: merged cells filled, formulas by value."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape

from robustpref.core.errors import InputError, suggestion
from robustpref.readers.formats.batches import MAX_CELLS, Source, of_rows, refuse_size

# openpyxl streams only cells. To give the merged ranges it would first make every cell in them.
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")


def open_workbook(stream: IO[bytes], name: str | None) -> Source:
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, never values.
            (reader := ExcelReader(stream, read_only=True, data_only=True)).read()
            sheet = _choose(reader.wb, name)
            parts = {own.name: part.target for own, part in reader.parser.find_sheets()}
            xml, cells = reader.archive.read(parts[sheet.title]), list(_cells(sheet))
            if _FORMULA.search(xml):
                formulas = load_workbook(stream, read_only=True)[sheet.title]
                _refuse_uncomputed(cells, formulas, reader.archive.read("xl/workbook.xml"))
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise InputError("this is a damaged workbook, or not XLSX; save it as CSV") from None
    filled = [(cell, text) for cell in cells if (text := _text(cell))]
    width = max((cell.column for cell, _ in filled), default=0)
    numbers = sorted({cell.row for cell, _ in filled})
    if width * len(numbers) > MAX_CELLS:
        raise _stretched(next(cell for cell, _ in filled if cell.column == width))
    rows = {number: [""] * width for number in numbers}
    for cell, text in filled:
        rows[cell.row][cell.column - 1] = text
    _fill_merged(rows, [range_boundaries(area.decode()) for area in _MERGED.findall(xml)])
    return Source(lambda _: iter(rows.items()), lambda *_: of_rows([*rows.items()]))


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # A sheet may misstate its size.
    size = 0
    for row in sheet.iter_rows():
        if (size := size + len(row)) > MAX_CELLS:  # Each row comes padded up to its last cell.
            raise _stretched(row[-1])
        yield from (cell for cell in row if cell.value is not None or cell.data_type == "str")


def _text(cell: Any) -> str:
    return "" if cell.value is None else unescape(str(cell.value)).replace("\r\n", "\n").strip()


def _stretched(cell: Any) -> InputError:
    return InputError(
        f"the cell {get_column_letter(cell.column)}{cell.row} stretches the table past the limit "
        f"of {MAX_CELLS:,} cells. If it is a stray one, delete it"
    )


def _choose(book: Any, name: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is None:
        filled = [title for title, sheet in sheets.items() if any(map(_text, _cells(sheet)))]
        shown = [title for title in filled if sheets[title].sheet_state == "visible"] or filled
        if len(shown) > 1:
            raise InputError(f"the workbook has several sheets: {', '.join(shown)}. Set sheet")
        [name, *_] = shown or sheets
    if name not in sheets:
        raise InputError(f"no sheet is named {name!r}; {suggestion(name, sheets)}")
    return sheets[name]


def _refuse_uncomputed(cells: list[Any], sheet: Any, settings: bytes) -> None:
    """A program that cannot compute leaves no value, or writes 0 and asks for a recalculation."""
    values = {(cell.row, cell.column): cell.value for cell in cells}
    formulas = [cell for cell in _cells(sheet) if cell.data_type == "f"]
    zeros = all(values.get((cell.row, cell.column)) == 0 for cell in formulas)
    for cell in formulas:
        if (cell.row, cell.column) not in values or (zeros and b'fullCalcOnLoad="1"' in settings):
            raise InputError(
                f"row {cell.row} has a formula without a value, in {cell.coordinate}; open the "
                "workbook in a spreadsheet, and save it"
            )


def _fill_merged(rows: dict[int, list[str]], ranges: list[Any]) -> None:
    """A title stays one cell: it has its row to itself."""
    numbers, size = list(rows), 0
    crowded = {number for number, cells in rows.items() if sum(map(bool, cells)) > 1}
    for left, top, right, bottom in ranges:
        if top in crowded and any(value := rows[top][left - 1 : left]):
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                width = len(rows[number][left - 1 : right])
                refuse_size(n_cells=(size := size + width))  # Ranges could overlap.
                rows[number][left - 1 : right] = value * width
