"""Contests between two labels: a row per vote, a row per pair with its counts, or a matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from robustpref.core.arrays import Bools, Floats
from robustpref.core.errors import InputError
from robustpref.core.names import key_of, some
from robustpref.readers.cells import MISSING, to_bit
from robustpref.readers.notes import rows_named
from robustpref.readers.rankings.judged import Judged, Votes, blanks, coded_labels
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import NOTHING, Column, Table
from robustpref.readers.winners import FIRST, SECOND, TIE, first_shares

_SIDES = ["the first label", "the second label"]


def read_votes(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    """The two sides, and then the winner's column or each side's points. Without, the first won."""
    sides, deciding = columns[:2], columns[2:]
    table, notes = contests(table, columns, layout)
    if len(deciding) == 2:
        ours, theirs = (table.numbers(name) for name in deciding)
        shares = TIE + np.sign(theirs - ours if layout.best == "lowest" else ours - theirs) / 2
        roles = [
            *_SIDES,
            *(f"the {side} one's points; the {layout.best} wins" for side in ("first", "second")),
        ]
    elif deciding:
        shares = first_shares(table, deciding[0], [[side] for side in sides], layout.winner_codes)
        roles = [*_SIDES, "says which won"]
    else:
        shares, roles = np.full(len(table), FIRST), ["won", "lost"]
    if layout.tied:
        shares[table.parse(layout.tied, to_bit, bool)] = TIE
    if (partial := ~np.isin(shares, (FIRST, SECOND, TIE))).any():
        notes.append(
            f"{partial.sum():,} votes are shares of a win, and count in part for each side."
        )
        counts = np.column_stack([shares, 1 - shares, shares == TIE])
        counts[shares == TIE, :2] = 0
        judged = _counted(table, sides, counts)
    else:
        labels, codes = coded_labels([table[side] for side in sides])
        judged = Judged(
            table,
            Votes(codes[0], codes[1], (2 * shares - 1).astype(np.int8), bool(deciding)),
            labels,
        )
    return replace(judged, roles=dict(zip(columns, roles, strict=True)), notes=notes)


def read_pairs(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    table.require_cells(columns)
    table, notes = contests(table, columns[:2], layout)
    judged = _counted(table, columns[:2], np.column_stack([table.counts(c) for c in columns[2:]]))
    roles = [*_SIDES, "counts the first one's wins", "counts its losses", "counts the ties"]
    return replace(judged, roles=dict(zip(columns, roles, strict=False)), notes=notes)


def read_matrix(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    """The first column names the rows. A cell counts its row's wins over its column."""
    table.require_cells(columns)
    rows, rivals, absent = table[columns[0]], columns[1:], blanks(layout, MISSING) | {"x", "–", "—"}
    table.require(
        columns[0],
        rows.where(lambda cell: key_of(cell) in map(key_of, rivals)),
        "a label that has a column too",
    )
    wins = []
    for name in rivals:
        met = table[name].where(lambda cell: key_of(cell) not in absent) & rows.where(
            lambda cell, own=name: key_of(cell) != key_of(own)
        )
        wins.append(np.nan_to_num(table.numbers_or_nan(name, met, counting=True)))
        table.require(name, wins[-1] >= 0, "a count of wins")
    long = table.take(np.repeat(np.arange(len(table)), len(rivals)))
    long = long.adding({"(rival)": Column.of([*rivals] * len(table))})
    judged = _counted(long, [columns[0], "(rival)"], np.transpose(wins).reshape(-1, 1), sided=False)
    roles = {columns[0]: "the winner", **{name: f"counts wins over {name!r}" for name in rivals}}
    return replace(judged, roles=roles)


def contests(
    table: Table, columns: Sequence[str], layout: RankingsLayout
) -> tuple[Table, list[str]]:
    """The rows with a result and two different labels, and notes on the others. A fixture that is
    still to be played has points for neither side."""
    table.require_cells(columns)
    absent, notes = blanks(layout, MISSING), []
    absent |= {"na", "?", "-"} - set(map(key_of, layout.labels or ())) if layout.missing else set()

    def given(name: str) -> Bools:
        return table[name].where(lambda cell: key_of(cell) not in absent)

    def keep(kept: Bools, why: str) -> Table:
        if not kept.any():
            raise InputError(f"{NOTHING}: every row is one {why}")
        if not kept.all():
            notes.append(
                f"{(~kept).sum():,} {why} left out: {rows_named(table.unit, table.rows[~kept].tolist())}."
            )
        return table.take(kept)

    if columns[2:]:
        table = keep(np.any([*map(given, columns[2:])], axis=0), "without an answer")
    coded_labels([table[side] for side in columns[:2]])  # Refuses a column of ids at once.
    words = [cell for side in columns[:2] for cell in table[side].values if key_of(cell) in absent]
    why = f"with {some([*dict.fromkeys(words)])} for a label (if it is one, list it under labels)"
    table = keep(given(columns[0]) & given(columns[1]), why if words else "without a label")
    for side in columns[:2]:
        table.parse(side, bool, bool)  # Refuses a spreadsheet's errors.
    _, (first, second) = coded_labels([table[side] for side in columns[:2]])
    return keep(first != second, "with a label against itself"), notes


def _counted(table: Table, sides: Sequence[str], counts: Floats, sided: bool = True) -> Judged:
    """`counts` has each row's wins for the first side, and perhaps its losses and the ties."""
    labels, (first, second) = coded_labels([table[side] for side in sides])
    rows, kinds = np.nonzero(counts)
    votes = Votes(first[rows], second[rows], np.array([1, -1, 0], np.int8)[kinds], sided)
    return Judged(table.take(rows), votes, labels, counts[rows, kinds].astype(float))
