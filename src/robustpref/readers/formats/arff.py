"""ARFF, and WEKA-LR's xarff, where an attribute of the type RANKING has cells like `L1>L3>L2`.

Neither SciPy's reader nor liac-arff takes that type, a row's weight or a comment after a row.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice, starmap

from robustpref.core.errors import InputError, quoted
from robustpref.readers.cells import NO_VALUE
from robustpref.readers.formats.batches import Row, Source, of_rows, of_tables
from robustpref.readers.formats.text import numbered_lines
from robustpref.readers.table import NOTHING, WEIGHT, Table, miscounted

START = re.compile(r"\s*(%.*\n\s*)*@relation", re.IGNORECASE)
_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_UP_TO_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_STRING})|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_STRING}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_LISTED = re.compile(r"(ranking)?\s*\{(.*)\}", re.IGNORECASE)
_WEIGHTED = re.compile(r"(.*[^,\s])[,\s]+\{\s*([\d.]+(?:[eE][+-]?\d+)?)\s*\}")
_HAS_WEIGHT = re.compile(r"[, \t]\{ *[\d.]+(?:[eE][+-]?\d+)? *\}[ \t]*(%|$)")
_CELLS_AT_ONCE = 100_000
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def open_arff(source: Source) -> Source:
    lines, header = source.start().split("\n"), list[str]()
    types, ranked = dict[str, list[str]](), dict[str, list[str]]()  # The values that are declared.
    for start, line in _without_comments(lines, 0):
        if line.lower() == "@data" and header:
            break
        if attribute := _ATTRIBUTE.fullmatch(line):
            header.append(name := _value(attribute[1]))
            if listed := _LISTED.fullmatch(attribute[2]):
                (ranked if listed[1] else types)[name] = _values(listed[2])
        elif not line.lower().startswith("@relation"):
            raise InputError(f"line {start}: found {quoted(line)}, expected @attribute")
    if not next(_without_comments(lines, start), None):
        raise InputError(f"{NOTHING}: no row follows a line that reads @data")
    weighted = any(_HAS_WEIGHT.search(line) for line in islice(lines, start, None) if "}" in line)

    def row(number: int, line: str) -> Row:
        found = weighted and line.endswith("}") and _WEIGHTED.fullmatch(line)
        cells = _row(found[1] if found else line, number, header, types)
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise miscounted(f"line {number}", len(cells), len(header))
        return number, [*cells[: len(header)], *([found[2] if found else "1"] if weighted else [])]

    def batches(_: Collection[str]) -> Iterator[Table]:
        rows, names = starmap(row, _without_comments(lines, start)), [*header, WEIGHT]
        while part := [*islice(rows, max(_CELLS_AT_ONCE // len(header), 1))]:
            [table] = of_rows(part)
            table = replace(table, header=names[: len(table.header)], sizes=None, unit="line")
            yield replace(table, decimal="point", nominal=[*types], ranked=ranked)

    return of_tables(batches, source.n_bytes, source.n_rows, -1)


def _without_comments(lines: list[str], after: int) -> Iterator[tuple[int, str]]:
    for number, whole in numbered_lines(islice(lines, after, None)):
        if line := _UP_TO_COMMENT.findall(whole)[0].strip() if "%" in whole else whole:
            yield after + number, line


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
