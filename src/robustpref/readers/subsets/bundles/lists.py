"""A bundle in one cell: a list of its items, or a 0 or 1 for each item."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from robustpref.core.errors import InputError
from robustpref.core.names import NOTHING, QUOTED, fold, split_names, unquoted
from robustpref.readers.table import Table

# A plus parts two items only if it stands between them: `x+` is a name.
SEPARATORS = {
    ";": ";",
    "|": r"\|",
    ",": ",",
    "\n": "\n",
    "+": r"(?<=\s)\+(?=\s)|(?<=[\w\"])\+(?=[\w\"])",
}
_ANY = "|".join(SEPARATORS.values())
# No separator stands within brackets, or within a number such as $2,500 or 1,5 l.
_NUMBER = r"[$€£¥]\s?\d+(?:,\d+)+|(?<![\w,])\d+(?:,\d+)+(?=\s?[%€$£a-zA-Z])|\b\d+(?:,0\d\d)+\b"
_UNBROKEN = rf"\([^()]{{0,200}}\)|{_NUMBER}|."
_QUOTED_PART = re.compile(rf"(?:^|(?<=[,;|+\n]))\s*(?:{QUOTED})")
_BARE = "x"  # An item with a direction has no number.
_DIGITS = {"0": "0", "1": "1", "0.0": "0", "1.0": "1", "0.": "0", "1.": "1"}
_DIGITS |= {"false": "0", "true": "1"}


class Exact(str):
    """A name in the form that the package writes, whose case and spacing are meant."""


def split_list(cell: str, separator: str = _ANY) -> list[str]:
    text = _unbracketed(cell)
    parts = [] if fold(text) in NOTHING else split_names(text, separator, _UNBROKEN)
    ours = cell.startswith("{")
    return [Exact(unquoted(p)) if ours and p[0] == '"' else unquoted(p) for p in parts]


def separator_in(table: Table, columns: Sequence[str]) -> str:
    """As a pattern."""
    seen: dict[str, str] = {}
    for column in columns:
        for cell in dict.fromkeys(cells := table.cells(column)):
            bare = _QUOTED_PART.sub("q", _unbracketed(cell))
            for mark, pattern in SEPARATORS.items():
                if mark in bare and mark not in seen and split_list(bare, pattern) != [bare]:
                    seen[mark] = f"{table.where(column, cells.index(cell))} has {mark!r}"
    if len(seen) > 1 and "+" in seen:  # It is part of a name, unless it joins other names.
        others = "|".join(SEPARATORS[mark] for mark in seen if mark != "+")
        distinct = {cell for column in columns for cell in table.cells(column)}
        names = {fold(part) for cell in distinct for part in split_list(cell, others)}
        if not any(len(parts) > 1 and names.issuperset(parts) for parts in map(split_list, names)):
            del seen["+"]
    if len(seen) > 1:
        raise InputError(f"{' and '.join(seen.values())}. Set separator to the one between items")
    return SEPARATORS[next(iter(seen), ";")]


def lift_numbers(
    table: Table, columns: Sequence[str], names: Sequence[str], separator: str | None
) -> tuple[Table, dict[str, list[str]]]:
    """Move parts such as `price=7.5` out of those lists, into new columns, which are given by name.
    What is left of each list has a line per item."""
    pattern = re.escape(separator) if separator else separator_in(table, columns)
    wanted, new = set(map(fold, names)), dict[str, Sequence[str]]()
    homes = {name: [f"({name} in {column})" for column in columns] for name in names}
    for side, column in enumerate(columns):
        rests, values = [], []
        for place, cell in enumerate(table.cells(column)):
            parts = [
                (p, *unquoted(p).partition("="))
                for p in split_names(_unbracketed(cell), pattern, _UNBROKEN)
            ]
            rest = "\n".join(part for part, name, _, _ in parts if fold(name) not in wanted)
            rests.append(f"{{{rest}}}" if cell.startswith("{") else rest)
            found = [
                (fold(n), v.strip() if sign else _BARE)
                for _, n, sign, v in parts
                if fold(n) in wanted
            ]
            if len(dict(found)) < len(found):
                table.refuse(column, place, "each number once")
            values.append(dict(found))
        new[table.spelt(column)] = rests
        new |= {
            own[side]: [each.get(fold(name), "") for each in values] for name, own in homes.items()
        }
    homes = {name: own for name, own in homes.items() if any(any(new[c]) for c in own)}
    cells = [new.get(name, own) for name, own in zip(table.header, table.columns, strict=True)]
    added = {
        c: [table.spelt(column)] * len(table.rows)
        for own in homes.values()
        for c, column in zip(own, columns, strict=True)
    }
    lifted = replace(
        table,
        header=[*table.header, *added],
        columns=[*cells, *map(new.__getitem__, added)],
        origins={**table.origins, **added},
    )
    return lifted, homes


def are_phrases(cells: Collection[str]) -> bool:
    """Whether the commas in these distinct cells are part of their text, as in `Town, centre`.

    The items of a list combine freely. Pieces of phrases keep their place, and outnumber them.
    """
    places = defaultdict(set)
    for cell in cells:
        if (parts := split_list(cell)) != split_list(cell, ",") or cell != _unbracketed(cell):
            return False
        for place, part in enumerate(parts):
            places[fold(part)].add((place, len(parts) > 1))
    fixed = all(len(own) == 1 for own in places.values())
    return fixed and len(places) > len(set(map(fold, cells)))


def bit_strings_in(cells: Sequence[str]) -> Mapping[str, str] | None:
    """Each cell as its digits, if the column holds `010`, or vectors such as `[0, 1, 0]`."""
    counts = Counter(cells)
    if 2 * sum(n for cell, n in counts.items() if cell and not cell.strip("01")) > len(cells):
        return {cell: cell for cell in counts}
    digits, lengths = {}, Counter[int]()
    for cell, count in counts.items():
        parts = re.split(r"\s*[,;|]\s*|\s+", _unbracketed(cell).lower())
        digits[cell] = "".join(_DIGITS.get(part, "?") for part in parts)
        lengths[len(parts) if "?" not in digits[cell] else 0] += count
    [(length, count)] = lengths.most_common(1)
    return digits if length > 1 and 4 * count > 3 * len(cells) else None


def _unbracketed(cell: str) -> str:
    ends = cell[:1] + cell[-1:]
    return (
        cell[1:-1].strip()
        if ends in ("{}", "[]") or re.fullmatch(r"\([^()]*,[^()]*\)", cell)
        else cell
    )
