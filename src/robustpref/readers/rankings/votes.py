"""Contests between two labels: a row per vote, a row per pair with its counts, or a matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from robustpref.core.arrays import Bools, Floats
from robustpref.core.errors import InputError
from robustpref.core.names import key_of, some
from robustpref.readers.cells import MISSING, to_bit
from robustpref.readers.rankings.judged import Judged, Votes, coded_labels
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import NOTHING, Column, Table
from robustpref.readers.winners import FIRST, TIE, first_shares

_SIDES = ["the first label", "the second label"]


def read_votes(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    """The two sides, and then the winner's column or each side's points. Without, the first won."""
    table.require_cells(columns)
    sides, deciding, (table, notes) = columns[:2], columns[2:], _contests(table, columns, layout)
    shares, roles = np.full(len(table), FIRST), ["won", "lost"]
    if len(deciding) == 2:
        leads = np.sign(table.numbers(deciding[0]) - table.numbers(deciding[1]))
        shares = TIE + (-leads if layout.best == "lowest" else leads) / 2
        roles = [*_SIDES, *(f"the points of {side!r}; the {layout.best} wins" for side in sides)]
    elif deciding:
        shares = first_shares(table, deciding[0], [[side] for side in sides], layout.winner_codes)
        roles = [*_SIDES, "says which won"]
    if layout.tied:
        shares[table.parse(layout.tied, to_bit, bool)] = TIE
    if size := np.count_nonzero(2 * shares % 1):
        notes.append(f"{size:,} votes are shares of a win, and count in part for each side.")
        won = np.column_stack([shares, 1 - shares]) * (shares != TIE)[:, None]
        judged = _counted(table, sides, np.column_stack([won, shares == TIE]))
    else:
        labels, (first, second) = coded_labels([table[side] for side in sides])
        votes = Votes(first, second, (2 * shares - 1).astype(np.int8), bool(deciding))
        judged = Judged(table, votes, labels)
    return replace(judged, roles=dict(zip(columns, roles, strict=True)), notes=notes)


def read_pairs(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    table.require_cells(columns)
    table, notes = _contests(table, columns[:2], layout)
    judged = _counted(table, columns[:2], np.column_stack([table.counts(c) for c in columns[2:]]))
    roles = [*_SIDES, "counts the first one's wins", "counts its losses", "counts the ties"]
    return replace(judged, roles=dict(zip(columns, roles, strict=False)), notes=notes)


def read_matrix(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    """The first column names the rows. A cell counts its row's wins over its column."""
    table.require_cells(columns)
    [first, *rivals], absent, wins = columns, absent_in(layout) | {"x", "–", "—"}, []
    winners = table[first].map(key_of)
    known = table[first].where(lambda cell: key_of(cell) in map(key_of, rivals))
    table.require(first, known, "a label that has a column too")
    for name in rivals:
        met = table[name].where(lambda cell: key_of(cell) not in absent) & (winners != key_of(name))
        wins.append(np.nan_to_num(table.numbers_or_nan(name, met, counting=True)))
        table.require(name, wins[-1] >= 0, "a count of wins")
    long = table.repeated(len(rivals)).adding({"(rival)": Column.of(rivals * len(table))})
    judged = _counted(long, [first, "(rival)"], np.transpose(wins).reshape(-1, 1), sided=False)
    roles = {name: f"counts the wins over {name!r}" for name in rivals}
    return replace(judged, roles={first: "the winner", **roles})


def absent_in(layout: RankingsLayout) -> set[str | int]:
    """The keys of the cells that mean no side, no result or no score. Here 0 is none of them."""
    codes = () if layout.missing == () else (*MISSING, *(layout.missing or ()))
    return {"", *map(key_of, codes)} - set(map(key_of, layout.labels or ()))


def _contests(table: Table, used: Sequence[str], layout: RankingsLayout) -> tuple[Table, list[str]]:
    """The rows with a result and two different labels, and notes on the others. A fixture that is
    still to be played has points for neither side."""
    absent, sides, notes = absent_in(layout), used[:2], []

    def given(name: str) -> Bools:
        return table.parse(name, lambda cell: key_of(cell) not in absent, bool, absent)

    def keep(kept: Bools, note: str) -> Table:
        if not kept.any():
            raise InputError(f"{NOTHING}: nothing beats anything else")
        if not kept.all():
            notes.append(f"{(~kept).sum():,} {note.replace('…', table.named(~kept), 1)}.")
        return table.take(kept)

    if used[2:]:
        table = keep(np.any([*map(given, used[2:])], axis=0), "without an answer left out")
    labels, (first, second) = coded_labels([table[side] for side in sides])
    words = [label for label in labels if label != "" and key_of(str(label)) in absent]
    advice = f". To keep {some(words)}, list it under labels" if words else ""
    named = given(sides[0]) & given(sides[1])
    table = keep(named, f"without a label left out: …{advice}")
    return keep((first != second)[named], "left out, with a label against itself: …"), notes


def _counted(table: Table, sides: Sequence[str], counts: Floats, sided: bool = True) -> Judged:
    """`counts` has each row's wins for the first side, and perhaps its losses and the ties."""
    labels, (first, second) = coded_labels([table[side] for side in sides])
    rows, kinds = np.nonzero(counts)
    votes = Votes(first[rows], second[rows], np.array([1, -1, 0], np.int8)[kinds], sided)
    return Judged(table.take(rows), votes, labels, counts[rows, kinds].astype(float))
