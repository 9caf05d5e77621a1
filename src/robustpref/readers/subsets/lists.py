"""A bundle in one cell: a list of its items, or a 0 or 1 for each item."""

import re
from collections.abc import Sequence
from dataclasses import replace

from robustpref.core.names import NOTHING, fold, split_names, unquoted
from robustpref.readers.table import Column, Table

# A plus parts two items only if it stands between them: `x+` is a name.
SEPARATORS = {
    ";": ";",
    "|": r"\|",
    ",": ",",
    r"\n": "\n",
    " + ": r"(?<=\s)\+(?=\s)|(?<=[\w\"])\+(?=[\w\"])",
}
_ANY = "|".join(SEPARATORS.values())
# No separator stands within brackets, or within a number such as $2,500 or 1,5 l.
_NUMBER = r"[$€£¥]\s?\d+(?:,\d+)+|(?<![\w,])\d+(?:,\d+)+(?=\s?[%€$£a-zA-Z])|\b\d+(?:,0\d\d)+\b"
_UNBROKEN = rf"\([^()]{{0,200}}\)|{_NUMBER}|."
_BARE = "x"  # An item with a direction has no number.
_DIGITS = {"0": "0", "1": "1", "0.0": "0", "1.0": "1", "0.": "0", "1.": "1"}
_DIGITS |= {"false": "0", "true": "1"}


class Exact(str):
    """A name in the form that the package writes, whose case and spacing are meant."""


def split_list(cell: str, separator: str = _ANY) -> list[str]:
    text = unbracketed(cell)
    parts = [] if fold(text) in NOTHING else split_names(text, separator, _UNBROKEN)
    ours = cell.startswith("{")
    return [Exact(unquoted(p)) if ours and p[0] == '"' else unquoted(p) for p in parts]


def pattern_of(separator: str) -> str:
    return SEPARATORS.get(separator) or re.escape(separator)


def digits_in(cell: str) -> str:
    """Of `010`, or of a vector such as `[0, 1, 0]`. What is no digit becomes a question mark."""
    if not cell.strip("01"):
        return cell
    parts = re.split(r"\s*[,;|]\s*|\s+", unbracketed(cell).lower())
    return "".join(_DIGITS.get(part, "?") for part in parts)


def lift_numbers(
    table: Table, columns: Sequence[str], names: Sequence[str], separator: str
) -> tuple[Table, dict[str, list[str]]]:
    """Move parts such as `price=7.5` out of those lists, into new columns, which are given by name.
    What is left of each list has a line per item."""
    wanted = set(map(fold, names))

    def parted(cell: str) -> tuple[str, dict[str, str]]:
        rest, found = list[str](), list[tuple[str, str]]()
        for part in split_names(unbracketed(cell), pattern_of(separator), _UNBROKEN):
            name, sign, value = unquoted(part).partition("=")
            if fold(name) in wanted:
                found.append((fold(name), value.strip() if sign else _BARE))
            else:
                rest.append(part)
        if len(dict(found)) < len(found):
            raise ValueError("each number once")
        lines = "\n".join(rest)
        return f"{{{lines}}}" if cell.startswith("{") else lines, dict(found)

    found = {table.spelt(column): table.parse(column, parted) for column in columns}
    new = {column: Column.of([rest for rest, _ in own]) for column, own in found.items()}
    held = {name for own in found.values() for _, values in own for name in values}
    homes = {name: [f"({name} in {c})" for c in found] for name in names if fold(name) in held}
    origins = dict(table.origins)
    for name, own in homes.items():
        for home, column in zip(own, found, strict=True):
            new[home] = Column.of([values.get(fold(name), "") for _, values in found[column]])
            origins[home] = Column.of([column] * len(table))
    return replace(table.adding(new, without=found), origins=origins), homes


def unbracketed(cell: str) -> str:
    enclosed = cell[:1] + cell[-1:] in ("{}", "[]") or re.fullmatch(r"\([^()]*,[^()]*\)", cell)
    return cell[1:-1].strip() if enclosed else cell
