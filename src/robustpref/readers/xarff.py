"""ARFF, and WEKA-LR's xarff, where an attribute of the type RANKING has cells like `L1>L3>L2`."""

import csv
import re

from robustpref.errors import InputError
from robustpref.readers.grid import Row, numbered_lines
from robustpref.readers.table import Table, table_under

_ATTRIBUTE = re.compile(r"""@attribute\s+('[^']+'|"[^"]+"|\S+)\s+(\S.*)""", re.IGNORECASE)
_RANKING = re.compile(r"ranking\s*\{(.*)\}", re.IGNORECASE)


def is_xarff(text: str) -> bool:
    lines = (line for _, line in numbered_lines(text) if not line.startswith("%"))
    return next(lines, "").lower().startswith("@relation")


def read_xarff(text: str, most_rows: int = 10**9) -> tuple[Table, dict[str, list[str]]]:
    """The table, and the labels of each attribute that is a ranking."""
    header: list[str] = []
    rankings = {}
    rows: list[Row] | None = None
    for number, line in numbered_lines(text):
        if line.startswith("%") or line.lower().startswith("@relation"):
            continue
        if rows is not None:
            if line.startswith("{"):
                raise InputError(f"line {number} is in ARFF's sparse form; save the file in full")
            if len(rows) == most_rows:
                raise InputError(f"it is past the limit of {most_rows:,} rows")
            rows.append((number, _cells(line, number)))
        elif line.lower() == "@data" and header:
            rows = []
        elif attribute := _ATTRIBUTE.fullmatch(line):
            header.append(attribute[1].strip("'\""))
            if ranking := _RANKING.fullmatch(attribute[2]):
                rankings[header[-1]] = _cells(ranking[1], number)
        else:
            raise InputError(f"line {number}: found {line[:60]!r}, expected @attribute")
    if rows is None:
        raise InputError("there is no preference to learn from: no line reads @data")
    return table_under(header, rows, ",", "line"), rankings


def _cells(line: str, number: int) -> list[str]:
    quote = '"' if '"' in line and "'" not in line.partition('"')[0] else "'"
    try:
        [cells] = csv.reader([line.replace("\t", " ")], quotechar=quote, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(f"line {number} cannot be read: {error}") from None
    return [cell.strip() for cell in cells]
