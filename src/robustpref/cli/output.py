"""What the commands print, and where they may write."""

import csv
import io
import json
import os
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from unicodedata import combining, east_asian_width

from robustpref.errors import InputError
from robustpref.files import save_bytes, save_text
from robustpref.names import defused, printable

COLUMNS = 100
_OTHER_FORMATS = (
    ".xls",
    ".xlsm",
    ".xlsb",
    ".ods",
    ".parquet",
    ".arff",
    ".json",
    ".html",
    ".pdf",
    ".gz",
    ".zip",
)


def emit(as_json: bool, result: object, lines: Iterable[str]) -> None:
    print(json.dumps(result, allow_nan=False) if as_json else "\n".join(map(printable, lines)))


def width(text: str) -> int:
    """In a terminal's columns."""
    return sum(0 if combining(c) else 1 + (east_asian_width(c) in "WF") for c in text)


def fitted(text: str, columns: int) -> str:
    """Padded to that width, or cut in the middle, since names often differ only at their ends."""
    text = whole = printable(text)
    for kept in range(min(len(whole), columns) - 1, -1, -1):
        if width(text) > columns:
            text = f"{whole[: kept - kept // 2]}…{whole[len(whole) - kept // 2 :]}"
    return text + " " * (columns - width(text))


def wrapped(texts: Iterable[str]) -> Iterator[str]:
    for text in map(printable, texts):
        for room in range(COLUMNS, 0, -2):  # Wide letters take two columns.
            lines = textwrap.wrap(text, room, break_on_hyphens=False) or [""]
            if max(map(width, lines)) <= COLUMNS:
                yield from lines
                break


def check_table_name(path: Path | None) -> None:
    if path and path.suffix.lower() in _OTHER_FORMATS:
        raise InputError(f"cannot write {path}: a table's name must end in .csv, .tsv or .xlsx")


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In the format that its name gives, or else as CSV."""
    if path.suffix.lower() == ".xlsx":
        save_bytes(path, _workbook([header, *rows]))
    else:
        stream, delimiter = io.StringIO(), "\t" if path.suffix.lower() in (".tsv", ".tab") else ","
        writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
        writer.writerows(map(defused, row) for row in [header, *rows])
        save_text(path, stream.getvalue())


def _workbook(rows: Iterable[Sequence[object]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils.exceptions import IllegalCharacterError

    book, stream = Workbook(), io.BytesIO()
    try:
        for row in rows:
            book.active.append(list(map(defused, row)))
    except IllegalCharacterError:
        raise InputError(
            "a name has a control character, which XLSX cannot hold; use CSV"
        ) from None
    book.save(stream)
    return stream.getvalue()


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Before any long work, and so that no result replaces what it was made from."""
    taken = [os.path.realpath(path) for path in inputs]
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken:
            raise InputError(f"{path} would be overwritten, though it is in use. Give another name")
        folder = next(parent for parent in path.absolute().parents if os.path.exists(parent))  # noqa: PTH110
        if os.path.isdir(path) or not folder.is_dir() or not os.access(folder, os.W_OK):  # noqa: PTH112
            raise InputError(f"cannot write {path}: it is a folder, or its folder is not writable")
        taken.append(os.path.realpath(path))


def aligned(cells: list[tuple[str, str, str]]) -> Iterator[str]:
    """Rows of a name, a value and a remark."""
    left, right = (max((len(row[column]) for row in cells), default=0) for column in (0, 1))
    return (f"  {name:{left}}  {value:>{right}}  {span}" for name, value, span in cells)
