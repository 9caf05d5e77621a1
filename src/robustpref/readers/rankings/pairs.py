"""A row per pair of labels, with counts of wins, losses and perhaps ties."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.core.options import RankingsLayout
from robustpref.readers.notes import rows_named
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import spelt_alike
from robustpref.readers.table import Table
from robustpref.readers.winners import names_are_reversed

DESCRIPTION = "pairs with counts"
_COUNTS = {
    "wins": ("wins", "won"),
    "losses": ("losses", "lost"),
    "ties": ("ties", "draws", "drawn"),
}


def recognises(table: Table, columns: Sequence[str], options: RankingsLayout) -> bool:
    named = _by_name(table, columns)
    return bool(named) and any(map(is_number, set(table.cells(named[2]))))


def read(table: Table, columns: Sequence[str], options: RankingsLayout) -> Judged:
    by_name, notes = list(map(table.spelt, _by_name(table, columns))), []
    if not options.columns:
        columns = by_name
    elif by_name and by_name != columns:
        notes.append(
            f"Warning: {columns[2]!r} counts the first one's wins, as it is third under columns."
        )
    if len(columns) not in (4, 5):
        raise InputError("for pairs, set columns to: first, second, wins, losses and perhaps ties")
    counts = [table.counts(column) for column in columns[2:]]
    roles = ["counts the first one's wins", "counts its losses", "counts the ties"]
    judged = _from_outcomes(table, columns[:2], counts)
    # One method against several rivals looks the same, so this cannot be refused.
    if not options.columns and len(table.rows) > 1 and not share_a_label(table, columns[:2]):
        notes.append(
            f"Warning: {columns[0]!r} and {columns[1]!r} have no label in common. Check that they "
            "are a pair's two sides."
        )
    return replace(
        judged,
        notes=[*notes, *judged.notes],
        roles={**judged.roles, **dict(zip(columns[2:], roles, strict=False))},
    )


def _from_outcomes(table: Table, sides: Sequence[str], counts: Sequence[Sequence[float]]) -> Judged:
    """`counts` has each row's wins for the first side, then its losses, and perhaps the ties."""

    both = zip(*(table.parse(side, a_label) for side in sides), strict=True)
    pairs = spelt_alike([[[first], [second]] for first, second in both])
    outcomes = [pairs, [pair[::-1] for pair in pairs], [[a + b] for a, b in pairs]]
    counted = [
        (ordering, count, row, side)
        for orderings, own, side in zip(outcomes, counts, (1, -1, 1), strict=False)
        for ordering, count, row, (a, b) in zip(orderings, own, table.rows, pairs, strict=True)
        if count and a != b
    ]
    ties = sum(count for ordering, count, *_ in counted if len(ordering) == 1)
    alone = [row for row, (a, b) in zip(table.rows, pairs, strict=True) if a == b]
    notes = outcome_notes(sum(count for _, count, *_ in counted) - ties, ties, table.unit, alone)
    orderings, weights, rows, winners = map(list, zip(*counted, strict=True))
    labels = list({group[0] for pair in pairs for group in pair if pair[0] != pair[1]})
    roles = dict(zip(sides, ["the first label", "the second label"], strict=True))
    return Judged(orderings, weights, rows, labels, notes, roles, sides=winners)


def a_label(cell: str) -> str:
    if not cell:
        raise ValueError("a label")
    return cell


def outcome_notes(wins: float, ties: float, unit: str, alone: Sequence[int]) -> list[str]:
    """`alone` has the rows that set a label against itself."""
    if not wins + ties:
        raise InputError("there is no preference to learn from: nothing beats anything else")
    notes = [f"{wins:,.12g} win{'s' * int(wins != 1)} and {ties:,.12g} tie{'s' * int(ties != 1)}."]
    notes[0] += " A tie counts as half a win each way." * bool(ties)
    if alone:
        where = rows_named(unit, alone)
        notes.append(f"{len(alone):,} left out, with a label against itself: {where}.")
    return notes


def the_sides(table: Table, columns: Sequence[str]) -> list[str]:
    """The two columns of labels among those, or none. `b` is second, wherever it stands."""
    texts = {c: {fold(x) for x in set(table.cells(c)) if x and not is_number(x)} for c in columns}
    named = [column for column in columns if texts[column]]
    found = [(a, b) for a, b in combinations(named, 2) if len(named) == 2 or texts[a] & texts[b]]
    if len(columns) != 2 and len(found) != 1:
        return []
    first, second = columns if len(columns) == 2 else found[0]
    return [second, first] if names_are_reversed(first, second) else [first, second]


def labels_in(table: Table, column: str) -> set[str]:
    return {fold(cell) for cell in set(table.cells(column)) if cell}


def share_a_label(table: Table, sides: Sequence[str]) -> bool:
    return bool(labels_in(table, sides[0]) & labels_in(table, sides[1]))


def _by_name(table: Table, columns: Sequence[str]) -> list[str]:
    """The two sides and the counts, if the names leave no doubt."""
    marked = [c for c in columns if fold(c).removeprefix("winner_") in map(fold, {*columns} - {c})]
    if len(marked) == 2:  # As in model_a, model_b, winner_model_a, winner_model_b, winner_tie.
        sides = [column[len("winner_") :] for column in marked]
        return [*sides, *marked, *(c for c in columns if fold(c) == "winner_tie")]
    counts = [[c for c in columns if fold(c) in names] for names in _COUNTS.values()]
    sides = [column for column in columns if not any(column in own for own in counts)]
    sides = the_sides(table, sides)
    clear = len(sides) == 2 and [len(own) for own in counts] in ([1, 1, 0], [1, 1, 1])
    return [*sides, *(own[0] for own in counts if own)] if clear else []
