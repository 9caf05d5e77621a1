"""Files of scored alternatives, and of pairwise comparisons with counts."""

import re
from collections.abc import Sequence
from statistics import mode

import numpy as np

from robustpref.arrays import Bools, Ints
from robustpref.errors import InputError
from robustpref.readers.table import Table, fold, read_table, to_count
from robustpref.subsets.alternatives import describe
from robustpref.subsets.preferences import Preferences

Notes = tuple[str, ...]
# One name is a column of bit strings. A list of names is a 0/1 column per item.
Side = str | Sequence[str]

_PRESENT = re.compile(r"1([.,]0)?|yes|true", re.IGNORECASE)
_ABSENT = re.compile(r"0([.,]0)?|no|false", re.IGNORECASE)


def read_scores(
    content: bytes,
    *,
    score: str,
    best: str,
    alternative: Side | None = None,
    items: Sequence[str] | None = None,
    sheet: str | None = None,
) -> Preferences:
    """Without `alternative`, the item columns are `items`, or else all that hold 0 and 1."""
    side = alternative or items
    table = read_table(content, [score, *_columns(side or [])], sheet)
    side = side or _bit_columns(table, besides=score)
    names, alternatives = _alternatives(table, side, items)
    scores = np.array(table.numbers(score)) * (1 if best == "highest" else -1)
    rows = np.array(list(table.rows))
    extremes = [
        f"{end} is row {rows[i]}: {describe(alternatives[i], names)}, at {table.cells(score)[i]}."
        for end, i in (("Best", scores.argmax()), ("Worst", scores.argmin()))
    ]
    notes = (*_column_notes(table, names, [score, *_columns(side)]), *extremes)
    return Preferences(
        names, "scores", alternatives, rows, values=scores, negated=best != "highest", reading=notes
    )


def read_comparisons(
    content: bytes,
    *,
    first: Side,
    second: Side,
    wins: str | None = None,
    losses: str | None = None,
    ties: str | None = None,
    items: Sequence[str] | None = None,
    sheet: str | None = None,
) -> Preferences:
    """Counts are from the first alternative's side. Without any, it won once."""
    used = [*_columns(first), *_columns(second), *filter(None, (wins, losses, ties))]
    table = read_table(content, used, sheet)
    names, firsts = _alternatives(table, first, items)
    _, seconds = _alternatives(table, second, names)
    outcomes = np.column_stack(
        [_counts(table, wins, 1), _counts(table, losses, 0), _counts(table, ties, 0)]
    )
    both, rows = np.vstack([firsts, seconds]), np.tile(list(table.rows), 2)
    return Preferences(
        names, "pairs", both, rows, outcomes, reading=_column_notes(table, names, used)
    )


def _columns(side: Side) -> list[str]:
    return [side] if isinstance(side, str) else list(side)


def _alternatives(
    table: Table, side: Side, items: Sequence[str] | None
) -> tuple[tuple[str, ...], Bools]:
    if not isinstance(side, str):
        return tuple(items or side), np.column_stack([table.parse(name, _bit) for name in side])
    width = len(items) if items else mode(map(len, table.cells(side)))

    def bits(cell: str) -> list[bool]:
        if not cell or len(cell) != width or cell.strip("01"):
            raise ValueError(f"{width} digits, each 0 or 1 (a spreadsheet may drop leading zeros)")
        return [digit == "1" for digit in cell]

    return tuple(items or (f"item{i}" for i in range(width))), np.array(table.parse(side, bits))


def _bit(cell: str) -> bool:
    if not _is_bit(cell):
        raise ValueError("0 or 1; if this column is no item, list the ones that are under items")
    return bool(_PRESENT.fullmatch(cell))


def _is_bit(cell: str) -> bool:
    return bool(_PRESENT.fullmatch(cell) or _ABSENT.fullmatch(cell))


def _bit_columns(table: Table, besides: str) -> list[str]:
    """The columns that are mostly 0 and 1, so that a stray cell is refused and loses no item."""
    found = []
    for place, name in enumerate(table.header):
        filled = [row[place] for row in table.rows.values() if row[place]]
        if fold(name) != fold(besides) and 2 * sum(map(_is_bit, filled)) > len(filled):
            if not name:
                raise InputError(f"column {place + 1} holds 0 and 1, but has no name")
            found.append(name)
    if not found:
        raise InputError("no column holds 0 and 1; name a column of bit strings under alternative")
    return found


def _counts(table: Table, column: str | None, default: int) -> Ints:
    return np.array(table.parse(column, to_count) if column else [default] * len(table.rows))


def _column_notes(table: Table, items: Sequence[str], used: Sequence[str]) -> Notes:
    ignored = [name for name in table.header if name and fold(name) not in map(fold, used)]
    lists = {"Items": items, "Ignored columns": ignored}
    return tuple(f"{title}: {', '.join(names)}." for title, names in lists.items() if names)
