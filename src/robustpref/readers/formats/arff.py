"""ARFF, and WEKA-LR's xarff, where an attribute of the type RANKING has cells like `L1>L3>L2`.

Neither SciPy's reader nor liac-arff takes that type, a row's weight or a comment after a row.
"""

import re
from dataclasses import dataclass, field

from robustpref.core.errors import InputError, quoted
from robustpref.readers.formats.grid import Row, refuse_unpacked
from robustpref.readers.formats.text import numbered_lines
from robustpref.readers.words import NO_VALUE

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_UP_TO_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_STRING})|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_STRING}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_LISTED = re.compile(r"(ranking)?\s*\{(.*)\}", re.IGNORECASE)
_WEIGHTED = re.compile(r"(.*[^,\s])[,\s]+\{\s*([\d.]+(?:[eE][+-]?\d+)?)\s*\}")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass
class Relation:
    header: list[str] = field(default_factory=list)
    nominals: dict[str, list[str]] = field(default_factory=dict)  # With their values...
    rankings: dict[str, list[str]] = field(default_factory=dict)  # ...and with their labels.
    rows: list[Row] = field(default_factory=list)
    weights: dict[int, str] = field(default_factory=dict)  # By line, where one is given.


def is_arff(text: str) -> bool:
    lines = (line for _, line in numbered_lines(text) if not line.startswith("%"))
    return next(lines, "").lower().startswith("@relation")


def read_arff(text: str, most_rows: int = 10**9) -> Relation:
    relation, in_data = Relation(), False
    for number, whole in numbered_lines(text):
        line = _UP_TO_COMMENT.findall(whole)[0].strip() if "%" in whole else whole
        if not line or (not in_data and line.lower().startswith("@relation")):
            continue
        if in_data:
            if len(relation.rows) == most_rows:
                raise InputError(f"it is past the limit of {most_rows:,} rows")
            refuse_unpacked(n_cells=len(relation.rows) * len(relation.header))
            if line.endswith("}") and (weighted := _WEIGHTED.fullmatch(line)):
                line, relation.weights[number] = weighted.groups()
            relation.rows.append((number, _row(line, number, relation)))
        elif line.lower() == "@data" and relation.header:
            in_data = True
        elif attribute := _ATTRIBUTE.fullmatch(line):
            relation.header.append(name := _value(attribute[1]))
            if listed := _LISTED.fullmatch(attribute[2]):
                (relation.rankings if listed[1] else relation.nominals)[name] = _values(listed[2])
        else:
            raise InputError(f"line {number}: found {quoted(line)}, expected @attribute")
    if not in_data:
        raise InputError("there is no preference to learn from: no line reads @data")
    return relation


def _row(line: str, number: int, relation: Relation) -> list[str]:
    """Spaces part values too, unless commas and tabs are enough."""
    if not line.startswith("{"):
        cells = _values(line)
        return _values(line, r",\s") if len(cells) < len(relation.header) else cells
    # The sparse form lists places and values. The rest are 0, or a nominal's first value.
    cells = [(relation.nominals.get(name) or ["0"])[0] for name in relation.header]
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
