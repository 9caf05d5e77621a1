"""A row per pair of bundles: the first won, or a column names the winner, or columns count."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from robustpref.core.arrays import Ints
from robustpref.core.errors import InputError
from robustpref.core.names import fold, words_in
from robustpref.core.survey import are_constant_within
from robustpref.readers.numbers import is_number
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles.alternatives import read_alternatives, side_columns
from robustpref.readers.subsets.stated import Stated, answered, labels_in
from robustpref.readers.table import WEIGHT, Table
from robustpref.readers.winners import NAMES_THE_WINNER, read_winners
from robustpref.readers.words import BEST, WORST, names_a_count
from robustpref.subsets.data.comparisons import Comparisons

_COUNTS = {"wins": "the first one's wins", "losses": "its losses", "ties": "the ties"}


def read_comparisons(table: Table, layout: SubsetsLayout) -> Stated:
    notes: list[str] = []
    if layout.winner:
        table, notes = answered(table, layout.winner, layout)
    found = read_alternatives(table, layout)
    sides = [
        [name for name in side_columns(table, side) if table.spelt(name) in found.roles]
        for side in layout.sides
    ]
    if layout.winner:
        winners = read_winners(table, layout.winner, sides, layout.winner_codes)
        outcomes = np.eye(3, dtype=np.int64)[winners]
        roles = {table.spelt(layout.winner): "says which side won"}
    else:
        outcomes = _counts(table, layout, sides)
        notes += ["In each row, the first is the better."] * (not layout.wins)
        given = {key: getattr(layout, key) for key in _COUNTS}
        roles = {table.spelt(c): f"counts {_COUNTS[key]}" for key, c in given.items() if c}
    if counting := _count_column(table, layout, found.ignored):
        outcomes = outcomes * np.array(table.counts(counting))[:, None]
        roles[counting] = "how many times the row counts"
        notes.append(f"Each row counts as many times as column {counting!r} says.")
        found = replace(
            found, ignored={n: why for n, why in found.ignored.items() if n != counting}
        )
    if layout.winner:
        first, second, ties = outcomes.sum(axis=0)
        notes.append(f"{first + second:,} wins, {first:,} by the first side, and {ties:,} ties.")
    for side, names in zip(("first", "second"), sides, strict=True):
        roles |= {name: f"the {side} side: {found.roles[name]}" for name in map(table.spelt, names)}
    return Stated(table, Comparisons(np.tile(table.rows, 2), outcomes), found, roles, notes)


def _count_column(table: Table, layout: SubsetsLayout, unused: Collection[str]) -> str | None:
    """Whole weights are counts, which every method heeds, unless each person has one. So is a
    column named `count`, unless there are counts of wins."""
    named = [name for name in unused if names_a_count(name) and not layout.wins]
    named = [name for name in named if fold(name) not in map(fold, layout.ignore or ())]
    for name in [layout.weight or WEIGHT, *([] if layout.weight else named)]:
        if (
            name != layout.survey_weight
            and table.has(name)
            and all(map(is_number, set(table.cells(name))))
        ):
            weights, person = np.array(table.numbers(name, counting=True)), layout.respondent
            personal = person and are_constant_within(weights, labels_in(table, person))
            counting = not (weights % 1).any() and (names_a_count(name) or not personal)
            return table.spelt(name) if counting else None
    return None


def _counts(table: Table, layout: SubsetsLayout, sides: list[list[str]]) -> Ints:
    """Without any, the first won once."""
    known = set(map(fold, [*(layout.ignore or ()), *sides[0], *sides[1]]))
    for name in () if layout.wins else table.header:
        if NAMES_THE_WINNER.search(fold(name)) and fold(name) not in known:
            raise InputError(
                f"does first always win, or does column {name!r} tell? Name it under winner, wins "
                "or ignore"
            )
    if not layout.wins and _name_the_reverse(*sides):
        raise InputError(
            f"first is the better side, but its column is named {sides[0][0]!r}, and that of "
            f"second {sides[1][0]!r}. Swap first and second"
        )
    counts = [
        table.counts(column) if column else [default] * len(table.rows)
        for column, default in ((layout.wins, 1), (layout.losses, 0), (layout.ties, 0))
    ]
    return np.column_stack(counts)


def _name_the_reverse(first: list[str], second: list[str]) -> bool:
    ours, theirs = (set.intersection(*(set(words_in(n)) for n in side)) for side in (first, second))
    ours, theirs = ours - theirs, theirs - ours
    return bool(ours & WORST or (theirs & BEST and not ours & BEST and "not" not in theirs))
