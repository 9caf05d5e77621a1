"""A column per place, holding a label."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.core.options import RankingsLayout
from robustpref.labels.units import noun_of
from robustpref.readers.header_rows import questions
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings.counts import without_count
from robustpref.readers.rankings.direction import LAST, place_in_words, positions
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import blanks, judged_from
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_about_the_row, key_of, names_a_count

DESCRIPTION = "orderings, a column per place"
NOT_A_RANKING = "if this column holds no ranking, set columns or features"


def read(table: Table, columns: Sequence[str], options: RankingsLayout) -> Judged:
    ignored, notes = dict[str, str](), list[str]()
    if not options.columns:
        ignored = _foreign(table, columns, options)
        if not (given := [column for column in columns if column not in ignored]):
            raise InputError("no column is left to hold the rankings; set columns")
        columns = given if options.order else _best_first(given)
        notes += [f"Best first, by their names: {', '.join(columns)}."] * (columns != given)
    elif not options.order and _reversed(positions(columns)):
        notes.append(
            f"Warning: {columns[0]!r} counts as the best place, as it is first under columns."
        )
    if options.columns and options.layout is None:
        _refuse_places(table, columns)

    def label(cell: str) -> str:
        if not options.columns and is_number(cell) and not isinstance(key_of(cell), int):
            raise ValueError(f"a label; {NOT_A_RANKING}")
        return cell

    by_column = [table.parse(column, label, blanks(options)) for column in columns]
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


def _refuse_places(table: Table, columns: Sequence[str]) -> None:
    """Numbers, and words such as `Best` under a header that names no place, may be ranks."""
    counts = Counter(cell for column in columns for cell in table.cells(column) if cell)
    numbers = {cell for cell in counts if is_number(cell)}
    worded = {
        c for c in counts if place_in_words(c) or re.fullmatch(r"\d+ (points?|pts|stars?)", fold(c))
    }
    if not any(positions(columns)) and all(c in worded or fold(c) in MISSING for c in counts):
        kind, suspects = "words for places", worded
    elif 2 * sum(counts[cell] for cell in numbers) >= counts.total():
        kind, suspects = "numbers", numbers
    else:
        return
    for row, *cells in zip(table.rows, *map(table.cells, columns), strict=True):
        if not suspects.isdisjoint(cells):
            raise InputError(
                f"{table.unit} {row} holds {kind}, which could be each label's rank or the labels "
                "in order; set layout to ranks or orderings"
            )


def _foreign(table: Table, columns: Sequence[str], options: RankingsLayout) -> dict[str, str]:
    """A column of respondents, counts or remarks would otherwise pass for labels."""
    absent, places = blanks(options), dict(zip(columns, positions(columns), strict=True))
    held = {
        column: {key_of(without_count(cell)) for cell in set(table.cells(column))} - absent
        for column in columns
    }
    homes = Counter(value for values in held.values() for value in values)
    asked = dict(zip(columns, (question for question, _ in questions(columns)), strict=True))
    placed = sum(bool(places[column] or asked[column]) for column in columns) > 1
    texts = any(isinstance(value, str) and count > 1 for value, count in homes.items())
    # `Why first?` has no place of its own beside `First`.
    first_with = {place: column for column, place in reversed(places.items()) if place}
    own_place, ignored, doubted = set(first_with.values()), {}, []
    for column in columns:
        apart = all(homes[value] == 1 for value in held[column])
        numeric = all(map(is_number, set(table.cells(column))))
        if (is_about_the_row(column) or noun_of(column)) and (apart or placed or numeric):
            ignored[column] = "about the row, by the name"
        elif (apart or numeric) and names_a_count(column):
            ignored[column] = "a count"
        elif (
            (apart or (numeric and texts))
            and placed
            and not asked[column]
            and column not in own_place
        ):
            ignored[column] = "no place by the name, and no label of another column"
        elif apart and len(held[column]) > 1 and not places[column] and len(columns) > 1:
            doubted.append(column)
    if options.layout is None:
        _refuse_places(table, [column for column in columns if column not in ignored])
    if doubted:
        raise InputError(
            f"nothing in column {doubted[0]!r} appears in another, so it may hold no labels. Set "
            "columns to those that do, or name it under features or weight"
        )
    return ignored


def _best_first(columns: list[str]) -> list[str]:
    places = positions(columns)
    named = [place for place in places if place is not None]
    if len(set(named)) == len(columns):
        return [column for _, column in sorted(zip(named, columns, strict=True))]
    monotone = named in (sorted(set(named)), sorted(set(named), reverse=True))
    if len(named) > 1 and places[0] and places[-1] and monotone:  # As in Worst, Fair, Best.
        return columns if named[0] < named[-1] else columns[::-1]
    numbers = [int(found[-1]) for c in columns if (found := re.findall("[0-9]{1,9}", c))]
    in_order = numbers == sorted(numbers) and len(numbers) == len(columns)
    partly = len(set(named)) > 1 and (len(named) < len(columns) or named != sorted(named))
    if (len(set(numbers)) > 1 and not in_order) or partly or _reversed(places):
        raise InputError(
            f"the names {', '.join(columns)} do not all count positions in order. Set columns to "
            "those that hold the labels, best first"
        )
    return columns


def _reversed(places: Sequence[int | None]) -> bool:
    first, last = places[0], places[-1]
    if first is None or last is None:
        return len(places) > 1 and (first == LAST or last == 1)
    return first > last
