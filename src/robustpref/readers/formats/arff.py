"""ARFF, and WEKA-LR's xarff, where an attribute of the type RANKING has cells like `L1>L3>L2`.

Neither SciPy's reader nor liac-arff takes that type, a row's weight or a comment after a row.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from robustpref.core.errors import InputError, quoted
from robustpref.readers.cells import NO_VALUE
from robustpref.readers.formats.batches import Row, Source, of_rows, of_tables, refuse_size
from robustpref.readers.formats.text import numbered_lines
from robustpref.readers.table import NOTHING, WEIGHT, Column, miscounted

START = re.compile(r"\s*(%.*\n\s*)*@relation", re.IGNORECASE)
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_UP_TO_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_STRING})|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_STRING}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_LISTED = re.compile(r"(ranking)?\s*\{(.*)\}", re.IGNORECASE)
_WEIGHTED = re.compile(r"(.*[^,\s])[,\s]+\{\s*([\d.]+(?:[eE][+-]?\d+)?)\s*\}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def open_arff(lines: Iterable[str]) -> Source:
    values, ranked = dict[str, list[str]](), dict[str, list[str]]()  # Those that are declared.
    header, rows, weights, in_data = list[str](), list[Row](), dict[int, str](), False
    for number, whole in numbered_lines(lines):
        line = _UP_TO_COMMENT.findall(whole)[0].strip() if "%" in whole else whole
        if not line or (not in_data and line.lower().startswith("@relation")):
            continue
        if in_data:
            refuse_size(n_cells=len(rows) * len(header))
            if line.endswith("}") and (weighted := _WEIGHTED.fullmatch(line)):
                line, weights[number] = weighted.groups()
            rows.append((number, cells := _row(line, number, header, values)))
            if len(cells) < len(header) or any(cells[len(header) :]):
                raise miscounted(f"line {number}", len(cells), len(header))
        elif line.lower() == "@data" and header:
            in_data = True
        elif attribute := _ATTRIBUTE.fullmatch(line):
            header.append(name := _value(attribute[1]))
            if listed := _LISTED.fullmatch(attribute[2]):
                (ranked if listed[1] else values)[name] = _values(listed[2])
        else:
            raise InputError(f"line {number}: found {quoted(line)}, expected @attribute")
    if not rows:
        raise InputError(f"{NOTHING}: no row follows a line that reads @data")
    [table] = of_rows([(number, cells[: len(header)]) for number, cells in rows])
    table = replace(table, header=header, sizes=None, unit="line", decimal="point")
    table = replace(table, nominal=[*values], ranked=ranked)
    if weights:
        table = table.adding({WEIGHT: Column.of([weights.get(number, "1") for number, _ in rows])})
    return of_tables(lambda _: [table], 0, len(rows), -1)


def _row(line: str, number: int, header: list[str], nominals: dict[str, list[str]]) -> list[str]:
    """Spaces part values too, unless commas and tabs are enough."""
    if not line.startswith("{"):
        cells = _values(line)
        return _values(line, r",\s") if len(cells) < len(header) else cells
    # The sparse form lists places and values. The rest are 0, or a nominal's first value.
    cells = [(nominals.get(name) or ["0"])[0] for name in header]
    listed = _values(line[1:].removesuffix("}"), r",\s")
    places = {str(place): place for place in range(len(cells))}
    if len(listed) % 2 or not line.endswith("}") or not places.keys() >= set(listed[::2]):
        raise InputError(f"line {number}: found {quoted(line)}, expected {{place value, …}}")
    for place, value in zip(listed[::2], listed[1::2], strict=True):
        cells[places[place]] = value
    return cells


def _values(text: str, separators: str = r",\t") -> list[str]:
    token = rf"\s*({_STRING}|[^{separators}]*)\s*(,?)"
    return [_value(value.strip()) for value, comma in re.findall(token, text) if value or comma]


def _value(token: str) -> str:
    if token[:1] in ("'", '"') and re.fullmatch(_STRING, token):
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1]).strip()
    return NO_VALUE if token == "?" else token
