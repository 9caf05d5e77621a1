"""A column per place, holding a label."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from robustpref.errors import InputError
from robustpref.options import RankingsLayout
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings.counts import without_count
from robustpref.readers.rankings.direction import LAST, position
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import blanks, judged_from
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_about_the_row, key_of

DESCRIPTION = "orderings, a column per place"
NOT_A_RANKING = "if this column holds no ranking, set columns or features"


def read(table: Table, columns: Sequence[str], options: RankingsLayout) -> Judged:
    ignored, notes = dict[str, str](), list[str]()
    if not options.columns:
        ignored = _foreign(table, columns, options)
        given = [column for column in columns if column not in ignored]
        columns = given if options.order else _best_first(given)
        notes += [f"Best first, by their names: {', '.join(columns)}."] * (columns != given)
    elif not options.order and _against_their_names(columns):
        notes.append(
            f"Warning: {columns[0]!r} counts as the best place, as it is first under columns."
        )
    if options.layout is None:
        _refuse_numbers(table, columns, options)

    def label(cell: str) -> str:
        if not options.columns and is_number(cell) and not isinstance(key_of(cell), int):
            raise ValueError(f"a label; {NOT_A_RANKING}")
        return cell

    by_column = [table.parse(column, label, MISSING) for column in columns]
    absent, orderings, padding = blanks(options), [], set[str]()
    gaps = {cell for cells in by_column for cell in set(cells) if key_of(cell) in absent}
    for number, cells in zip(table.rows, zip(*by_column, strict=True), strict=True):
        listed = list(filter(None, cells))
        kept = [cell for cell in listed if cell not in gaps]
        if options.missing is None and (early := [c for c in listed[: len(kept)] if c in gaps]):
            raise InputError(
                f"{table.unit} {number} has {early[0]} before a label. Set missing to {early[0]} "
                "if that marks a gap, or to an empty value if it is a label"
            )
        padding |= gaps.intersection(listed)
        orderings.append([[cell] for cell in kept])
    notes += [f"Padding, not labels: {', '.join(sorted(padding))}."] * bool(padding)
    judged = judged_from(table, orderings, options)
    places = columns[::-1] if options.order == "worst_first" else columns
    roles = {column: f"the label in place {place}" for place, column in enumerate(places, 1)}
    return replace(judged, notes=[*notes, *judged.notes], roles=roles, ignored=ignored)


def _refuse_numbers(table: Table, columns: Sequence[str], options: RankingsLayout) -> None:
    """Among names, a number is a label or a code, which is checked like any other."""
    counts = Counter(cell for column in columns for cell in table.cells(column) if cell)
    numbers = {cell for cell in counts if is_number(cell)}
    if 2 * sum(counts[cell] for cell in numbers) >= counts.total() / 2 and numbers:
        place = min(p for c in columns for p, cell in enumerate(table.cells(c)) if cell in numbers)
        raise InputError(
            f"{table.unit} {table.rows[place]} holds numbers, which could be each label's rank or "
            "the labels in order; set layout to ranks or orderings"
        )


def _foreign(table: Table, columns: Sequence[str], options: RankingsLayout) -> dict[str, str]:
    """A column of respondents, counts or remarks would otherwise pass for labels."""
    absent = blanks(options)
    held = {
        column: {key_of(without_count(cell)) for cell in set(table.cells(column))} - absent
        for column in columns
    }
    homes = Counter(value for values in held.values() for value in values)
    placed = sum(position(column) is not None for column in columns) > 1
    ignored = {}
    for column in (column for column in columns if position(column) is None):
        apart = all(homes[value] == 1 for value in held[column])
        if is_about_the_row(column) and (
            apart or placed or all(map(is_number, table.cells(column)))
        ):
            ignored[column] = "about the row, by the name"
        elif apart and placed:
            ignored[column] = "no place by the name, and no label of another column"
        elif apart and len(held[column]) > 1 and len(columns) > 1:
            if options.layout is None:
                _refuse_numbers(table, columns, options)
            raise InputError(
                f"nothing in column {column!r} appears in another, so it may hold no labels. "
                "Set columns to those that do, or name it under features"
            )
    return ignored


def _best_first(columns: list[str]) -> list[str]:
    places = list(map(position, columns))
    named = [place for place in places if place is not None]
    if len(set(named)) == len(columns):
        return sorted(columns, key=lambda column: position(column) or 0)
    ends = places[0], places[-1]
    monotone = named in (sorted(set(named)), sorted(set(named), reverse=True))
    if len(named) > 1 and None not in ends and monotone:  # As in Worst, Fair, Best.
        return columns if named[0] < named[-1] else columns[::-1]
    numbers = [int(found[-1]) for c in columns if (found := re.findall("[0-9]{1,9}", c))]
    miscounted = len(set(numbers)) > 1 and (
        numbers != sorted(numbers) or len(numbers) < len(columns)
    )
    if miscounted or len(set(named)) > 1 or _against_their_names(columns):
        raise InputError(
            f"the names {', '.join(columns)} do not all count positions in order. Set columns to "
            "those that hold the labels, best first"
        )
    return columns


def _against_their_names(columns: Sequence[str]) -> bool:
    first, last = position(columns[0]), position(columns[-1])
    if first is None or last is None:
        return len(columns) > 1 and (first == LAST or last == 1)
    return first > last
