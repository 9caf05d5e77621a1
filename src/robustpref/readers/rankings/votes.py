"""A row per vote: two labels, and a column that says which won."""

from collections.abc import Sequence
from dataclasses import replace

from robustpref.errors import InputError
from robustpref.names import fold
from robustpref.options import RankingsLayout
from robustpref.readers.rankings.direction import positions
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.pairs import from_outcomes, the_sides
from robustpref.readers.table import Table
from robustpref.readers.winners import read_winners
from robustpref.readers.words import key_of

DESCRIPTION = "votes between two labels"
_WINNER = ("winner", "result", "outcome", "preferred", "choice", "chosen", "vote", "answer")


def recognises(table: Table, columns: Sequence[str], options: RankingsLayout) -> bool:
    """`Winner, Runner-up, Third` are places."""
    found = _found(table, columns)
    if not found or not set(positions(found[:2])) <= {None, 1, 2}:
        return False
    return _is_no_place(table, found)


def read(table: Table, columns: Sequence[str], options: RankingsLayout) -> Judged:
    if len(columns := columns if options.columns else _found(table, columns)) != 3:
        raise InputError("for votes, set columns to: first, second, winner")
    *sides, winner = columns
    codes = set(map(key_of, options.missing or ()))
    answered = [
        place for place, cell in enumerate(table.cells(winner)) if key_of(cell) not in codes
    ]
    notes = [f"{n:,} without an answer left out." for n in [len(table.rows) - len(answered)] if n]
    table = table.take(answered)
    winners = read_winners(table, winner, [[side] for side in sides], options.winner_codes)
    judged = from_outcomes(table, sides, [[int(won == k) for won in winners] for k in range(3)])
    roles = {**judged.roles, winner: "says which won"}
    return replace(judged, notes=[*judged.notes, *notes], roles=roles)


def _found(table: Table, columns: Sequence[str]) -> list[str]:
    """The winner by its name, and the one pair of other columns that have labels in common."""
    winners = [column for column in columns if fold(column) in _WINNER]
    others = [column for column in columns if column not in winners]
    sides = the_sides(table, others) if len(winners) == 1 else []
    return [*sides, *winners] if sides else []


def _is_no_place(table: Table, columns: Sequence[str]) -> bool:
    """As a place, the winner would be a third label in its row, and one of the others' labels."""
    first, second, winner = ([fold(cell) for cell in table.cells(column)] for column in columns)
    labels = {*first, *second}
    third = [w in labels and w not in pair for w, *pair in zip(winner, first, second, strict=True)]
    return 2 * sum(third) < len(third)
