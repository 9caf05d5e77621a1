"""A column that says which of two sides won: by a code, by the points, or by naming the winner."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.names import fold, key_of
from robustpref.readers.cells import is_number, to_number
from robustpref.readers.table import Table

Sides = Sequence[Sequence[str]]  # Each one's columns.

FIRST, SECOND, TIE = 1.0, 0.0, 0.5  # The first side's share of the win.
_POINTS = r"(1/2|½|\d{1,3}(?:[.,]5|½)?)"
_RESULT = re.compile(
    rf"{_POINTS} ?[-–—:] ?{_POINTS}( ?\(.*\)| a\.?e\.?t\.?| [os][to])?", re.IGNORECASE
)


def first_shares(table: Table, column: str, sides: Sides, codes: Sequence[str] | None) -> Floats:
    """`codes` has the words for the first side, the second and a tie. Between two that are numbers
    lie shares of a win. Without any for the sides, a cell names the winner or has the points."""
    first, second, tie = (*(codes or ("", "")), "")[:3]
    known = {
        key_of(word): share
        for share, words in ((TIE, tie), (SECOND, second), (FIRST, first))
        for word in words.split("|")
        if word
    }
    ends = [to_number(code) for code in (second, first) if is_number(code)]
    graded = len(set(ends)) == 2 and not (is_number(tie) and 2 * to_number(tie) != sum(ends))

    def share(cell: str) -> float:
        if key_of(cell) not in known and graded and is_number(cell):
            part = (to_number(cell) - ends[0]) / (ends[1] - ends[0])
            return part if 0 <= part <= 1 else np.nan
        return known.get(key_of(cell), np.nan)

    shares = table.parse(column, share, float)
    if not (first or second):
        for found in (repeated(table, column, sides), table[column].map(by_points, float)):
            shares = np.where(np.isnan(shares), found, shares)
    table.require(
        column,
        ~np.isnan(shares),
        "a side, such as first, left, A or 1; the winner itself; or tie. Set winner_codes to the "
        "words for the first side, the second and a tie, with | between several for one; or list "
        "it under missing",
    )
    return shares


def by_points(cell: str) -> float:
    """From a result such as `2-4` or `½–½`. NaN for anything else."""
    if not (found := _RESULT.fullmatch(cell)):
        return np.nan
    ours, theirs = (to_number(re.sub("1/2|½", ".5", points)) for points in found.group(1, 2))
    return FIRST if ours > theirs else SECOND if ours < theirs else TIE


def repeated(table: Table, column: str, sides: Sides) -> Floats:
    """Where a cell holds what one side does, however either lists it. NaN elsewhere."""
    if max(map(len, sides)) > 1:
        return np.full(len(table), np.nan)
    contents: dict[tuple[str, ...], int] = {}

    def content(cell: str) -> int:
        parts = map(fold, re.split("[,;|+]", cell.strip("{}")))
        key = tuple(sorted(re.sub(r"^(\d+)\.0$", r"\1", part) for part in parts))
        return contents.setdefault(key, len(contents))

    winner, first, second = (table[c].map(content, np.int32) for c in (column, *chain(*sides)))
    shares = np.select([winner == first, winner == second], [FIRST, SECOND], np.nan)
    return np.where(table[column].filled, shares, np.nan)
