"""A ranking in one cell or line, as `a>b=c`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold
from robustpref.core.options import RankingsLayout
from robustpref.readers.rankings.headers import BEATS, is_string
from robustpref.readers.rankings.judged import Judged, Ordering
from robustpref.readers.rankings.labels import first_mentions, judged_from
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_about_the_row, key_of

DESCRIPTION = "strings such as a>b=c"


def recognises(table: Table, columns: Sequence[str], options: RankingsLayout) -> bool:
    return bool(_with_strings(table, columns))


def read(table: Table, columns: Sequence[str], options: RankingsLayout) -> Judged:
    """Without a header, a second column may be the rest of a ranking that a delimiter split."""
    found = _with_strings(table, columns) or columns
    if len(found) > 1 or (len(columns) > 1 and table.header[0] == "1"):
        cells = table.cells(columns[1])
        number = next((n for n, cell in zip(table.rows, cells, strict=True) if cell), table.rows[0])
        raise InputError(
            f"{table.unit} {number} has several cells. Set columns to the one with the ranking, "
            "and weight to any with counts; or put quotation marks around a ranking whose labels "
            f"hold {table.delimiter or ','!r}"
        )
    judged = judged_from(table, _parsed(table, found[0], options), options)
    return replace(judged, roles={found[0]: "the ranking"})


def read_declared(table: Table, column: str, labels: Sequence[str]) -> Judged:
    """Of labels that the format lists."""
    orderings, notes = first_mentions(table, _parsed(table, column, RankingsLayout(), labels))
    ones = [1] * len(orderings)
    return Judged(orderings, ones, table.rows, labels, notes, {column: "the ranking"})


def _with_strings(table: Table, columns: Sequence[str]) -> list[str]:
    """A remark may hold a `>` too, and so may a label or an answer such as `>50`."""
    found = []
    for column in (c for c in columns if len(columns) == 1 or not is_about_the_row(c)):
        counts = Counter(filter(None, table.cells(column)))
        n_strings = sum(count for cell, count in counts.items() if is_string(cell))
        alone = len(columns) == 1 or table.header[0] == "1"
        found += [column] * (n_strings > (0 if alone else counts.total() / 5))
    return found


def _parsed(
    table: Table, column: str, options: RankingsLayout, declared: Sequence[str] = ()
) -> list[Ordering]:
    codes = set(map(key_of, options.missing or ()))

    def parse(cell: str) -> Ordering:
        if fold(re.sub(r"^[0-9]+\s*:(\s|$)", "", cell)) in ("", *MISSING):
            return []
        places = BEATS.split(cell)
        groups = [[name.strip() for name in re.split(r"(?<!\(n)(?<!\(n )=", tie)] for tie in places]
        names = [name for group in groups for name in group]
        if "<" in cell or not all(names):
            raise ValueError("labels joined by > and =, best first")
        if declared and (unknown := [name for name in names if name not in declared]):
            raise ValueError(
                f"declared labels; for {unknown[0]!r}, {suggestion(unknown[0], declared)}"
            )
        kept = ([name for name in group if key_of(name) not in codes] for group in groups)
        return list(filter(None, kept))

    return table.parse(column, parse, {*MISSING, *codes})
