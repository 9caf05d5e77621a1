"""A ranking in one cell, as a list: `tea;juice;coffee`, which is how forms export it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from robustpref.core.errors import InputError
from robustpref.core.names import fold, some, split_names, unquoted
from robustpref.core.options import RankingsLayout
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import blanks, judged_from
from robustpref.readers.table import Table
from robustpref.readers.words import is_about_the_row, key_of

DESCRIPTION = "lists in one cell"
_SEPARATORS = (
    ";#",
    ";",
    r"\|",
    "\n",
    ",",
    " / ",
)  # A comma beside any of the others is part of a label.


def recognises(table: Table, columns: Sequence[str], options: RankingsLayout) -> bool:
    """Ticked boxes are exported in the same way, but always in one order. And `Smith, J` in a
    column per place comes again in the other columns."""
    found = _with_lists(table, columns)
    others = {cell for column in columns if column not in found[:1] for cell in table.cells(column)}
    apart = found and others.isdisjoint(filter(None, table.cells(found[0])))
    return bool(
        apart
        or (len(columns) == 1 and any(len(own) > 1 for own in _lists(table, columns[0]).values()))
    )


def read(table: Table, columns: Sequence[str], options: RankingsLayout) -> Judged:
    others = [column for column in columns if not is_about_the_row(column)]
    if len(found := _with_lists(table, columns) or others or columns) > 1:
        raise InputError(f"columns {some(found)} could each hold the ranking; set columns to one")
    lists, absent = _lists(table, column := found[0]), blanks(options)
    if options.layout is None and all(is_number(label) for own in lists.values() for label in own):
        raise InputError(
            f"column {column!r} lists numbers, which could be each label's rank or the labels in "
            "order. Set layout to lists if they are labels; ranks need a column each"
        )
    if options.layout is None and not _with_lists(table, [column]):
        raise InputError(
            f"the lists in column {column!r} all keep one order, as ticked boxes do. Set layout to "
            "lists if they are rankings"
        )
    if _hold_ranks({label for own in lists.values() for label in own}):
        raise InputError(f"column {column!r} gives labels with their ranks; give each a column")
    orderings = table.parse(
        column, lambda cell: [[name] for name in lists[cell] if key_of(name) not in absent], absent
    )
    return replace(judged_from(table, orderings, options), roles={column: "the ranking, as a list"})


def _with_lists(table: Table, columns: Sequence[str]) -> list[str]:
    """Those in which some two labels come in both orders."""
    found = []
    for column in columns:
        lists = [list(map(fold, own)) for own in _lists(table, column).values()]
        steps = {
            step for own in lists for step in [*pairwise(own), *zip(own, own[2:], strict=False)]
        }
        steps |= {(own[0], own[-1]) for own in lists if own}
        numbers = all(is_number(cell) for cell in table.cells(column) if cell)
        if not numbers and any(a != b and (b, a) in steps for a, b in steps):
            found.append(column)
    return found


def _lists(table: Table, column: str) -> dict[str, list[str]]:
    texts = {
        cell: cell[1:-1] if re.fullmatch(r"\[.*\]|\{.*\}|\('.*'\)", cell) else cell
        for cell in set(table.cells(column))
    }
    used = (s for s in _SEPARATORS if any(re.search(s, text) for text in texts.values()))
    if (separator := next(used, None)) is None:
        return {cell: [text] * bool(text) for cell, text in texts.items()}
    return {
        cell: _unnumbered(list(map(unquoted, split_names(text, separator, r"\([^()]{0,200}\)|."))))
        for cell, text in texts.items()
    }


def _hold_ranks(labels: set[str]) -> bool:
    """As `tea: 1` and `tea: 2` do."""
    found = [re.fullmatch(r"(.*?)\s*[:=(]\s*\d{1,2}\)?", label) for label in labels]
    return all(found) and len({match[1] for match in found if match}) < len(found)


def _unnumbered(names: list[str]) -> list[str]:
    """As in `1. tea, 2. juice`."""
    found = [re.fullmatch(rf"#?{place}[.):]\s*(\D.*)", name) for place, name in enumerate(names, 1)]
    return [match[1] for match in found if match] if all(found) else names
