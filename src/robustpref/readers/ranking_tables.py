"""The four ways in which a table's columns hold rankings."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from robustpref.errors import InputError, suggestion
from robustpref.names import fold
from robustpref.readers.headers import BEATS, COUNTED, MISSING
from robustpref.readers.judged import Judged, Ordering
from robustpref.readers.table import Table, is_number, to_count, to_number

_NOT_A_LABEL = "if this column holds no ranking, set columns or features"
_WORDS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ORDINALS = {word: place for place, word in enumerate((*_WORDS, "tenth"), 1)} | {"last": 10**9}
_WHOLE = re.compile(r"([+-]?[0-9]{1,15})([.,]0+)?")


def from_ranks(table: Table, columns: Sequence[str], missing: Sequence[str] | None) -> Judged:
    """A column per label, holding its position."""
    blanks, n = _blanks(missing), len(columns)
    rows = list(zip(*map(table.cells, columns), strict=True))
    zeros = [sum(_key(cell) == 0 for cell in row) for row in rows]
    if missing is None and min(zeros) == 1:
        raise InputError(
            f"{table.unit} {[*table.rows][zeros.index(1)]} has a 0, as every one does, so ranks "
            "may count from 0. Set missing to 0 if that means unranked, or else to an empty value"
        )

    def rank(cell: str) -> float | None:
        if _key(cell) in blanks:
            return None
        if not is_number(cell) or not (to_number(cell) == 0 or 1 <= to_number(cell) <= n):
            raise ValueError(f"a rank from 1 to {n}; {_NOT_A_LABEL}")
        return to_number(cell)

    labels = _typed(columns)
    orderings = []
    for ranks in zip(*(table.parse(column, rank) for column in columns), strict=True):
        placed = sorted((rank, k) for k, rank in enumerate(ranks) if rank is not None)
        orderings.append(
            [[labels[k] for _, k in tie] for _, tie in groupby(placed, lambda p: p[0])]
        )
    notes = ["A rank of 0 means unranked."] if any(zeros) and 0 in blanks else []
    return Judged(orderings, [1] * len(rows), labels, notes)


def from_orderings(
    table: Table, columns: Sequence[str], missing: Sequence[str] | None, guessed: bool
) -> Judged:
    """A column per position, holding a label. `guessed`: the user did not name the columns."""

    def label(cell: str) -> str:
        if guessed and is_number(cell) and not _WHOLE.fullmatch(cell):
            raise ValueError(f"a label; {_NOT_A_LABEL}")
        return cell

    blanks, by_column = _blanks(missing), [table.parse(column, label) for column in columns]
    orderings, padding = [], set()
    for number, cells in zip(table.rows, zip(*by_column, strict=True), strict=True):
        listed = [cell for cell in cells if cell]
        kept = [cell for cell in listed if _key(cell) not in blanks]
        if missing is None and (early := [c for c in listed[: len(kept)] if _key(c) in blanks]):
            raise InputError(
                f"{table.unit} {number} has {early[0]} before a label. Set missing to {early[0]} "
                "if that marks a gap, or to an empty value if it is a label"
            )
        padding |= set(listed) - set(kept)
        orderings.append([[cell] for cell in kept])
    if guessed:
        _refuse_out_of_place(columns)
        _refuse_foreign(columns, [[k for k in map(_key, c) if k not in blanks] for c in by_column])
    notes = [f"Padding, not labels: {', '.join(sorted(padding))}."] if padding else []
    return Judged(_named(table, orderings), [1] * len(orderings), None, notes)


def from_strings(table: Table, column: str, declared: Sequence[str] | None = None) -> Judged:
    """One column of `a>b=c`, where a cell may start with a count, as in `12: a>b`."""

    def parse(cell: str) -> tuple[int, Ordering]:
        count, text = 1, cell
        if found := COUNTED.fullmatch(cell):
            count, text = int(found[1]), found[2]
        if fold(text) in ("", *MISSING):
            return count, []
        groups = [[name.strip() for name in tie.split("=")] for tie in BEATS.split(text)]
        names = [name for group in groups for name in group]
        if "<" in text or not all(names):
            raise ValueError("labels joined by > and =, best first")
        if declared and (unknown := [name for name in names if name not in declared]):
            raise ValueError(
                f"declared labels; for {unknown[0]!r}, {suggestion(unknown[0], declared)}"
            )
        return count, groups

    counts, orderings = zip(*table.parse(column, parse), strict=True)
    return Judged(_named(table, orderings, declared), counts, declared, [])


def from_pairs(table: Table, columns: Sequence[str]) -> Judged:
    """Two columns of labels, then the first's wins, its losses and perhaps the ties."""
    if len(columns) not in (4, 5):
        raise InputError("for pairs, set columns to: first, second, wins, losses and perhaps ties")

    def label(cell: str) -> str:
        if not cell:
            raise ValueError("a label")
        return cell

    sides = zip(table.parse(columns[0], label), table.parse(columns[1], label), strict=True)
    pairs = _named(table, [[[first], [second]] for first, second in sides])
    outcomes = [pairs, [pair[::-1] for pair in pairs], [[a + b] for a, b in pairs]]
    counted = [
        (ordering, count)
        for column, orderings in zip(columns[2:], outcomes, strict=False)
        for ordering, count in zip(orderings, table.parse(column, to_count), strict=True)
        if count
    ]
    labels = list({group[0] for pair in pairs for group in pair})
    return Judged([o for o, _ in counted], [count for _, count in counted], labels, [])


def _blanks(missing: Sequence[str] | None) -> set[str | int]:
    return {"", *map(_key, ("0", *MISSING) if missing is None else missing)}


def _key(cell: str) -> str | int:
    """Equal for two spellings of one label."""
    return int(whole[1]) if (whole := _WHOLE.fullmatch(cell)) else fold(cell)


def _typed(names: Sequence[str]) -> list[Any]:
    keys = list(map(_key, names))
    return list(keys if all(isinstance(key, int) for key in keys) else names)


def _named(
    table: Table, orderings: Sequence[Ordering], declared: Sequence[str] | None = None
) -> list[Ordering]:
    """Each label in its commonest spelling, or as an integer if they all are."""
    spellings = Counter(name for ordering in orderings for group in ordering for name in group)
    first = {_key(name): name for name, _ in reversed(spellings.most_common())}
    typed = dict(zip(first, _typed(list(first.values())), strict=True))
    names = {name: name if declared else typed[_key(name)] for name in spellings}
    named = [[[names[name] for name in group] for group in ordering] for ordering in orderings]
    for number, ordering in zip(table.rows, named, strict=True):
        listed = [name for group in ordering for name in group]
        if len(set(listed)) < len(listed):
            twice = Counter(listed).most_common(1)[0][0]
            raise InputError(f"{table.unit} {number} lists {twice!r} twice")
    return named


def _refuse_out_of_place(columns: Sequence[str]) -> None:
    """Where the names count positions, each must count one, and in order."""

    def position(name: str) -> float | None:
        words = re.findall(r"[0-9]{1,9}|[a-z]+", fold(name))
        found = [int(word) if word.isdigit() else _ORDINALS.get(word) for word in words]
        return next((place for place in reversed(found) if place is not None), None)

    positions = list(map(position, columns))
    counted = [place for place in positions if place is not None]
    if len(set(counted)) > 1 and positions != sorted(counted):
        raise InputError(
            f"the names {', '.join(columns)} do not all count positions in order. Set columns to "
            "those that hold the labels, best first"
        )


def _refuse_foreign(columns: Sequence[str], values: Sequence[Sequence[str | int]]) -> None:
    """A column of respondents or counts would otherwise pass for labels."""
    homes = Counter(value for column in values for value in set(column))
    for column, held in zip(columns, values, strict=True):
        if len(set(held)) > 1 and all(homes[value] == 1 for value in held):
            raise InputError(
                f"nothing in column {column!r} appears in another, so it may hold no labels. "
                "Set columns to those that do"
            )
