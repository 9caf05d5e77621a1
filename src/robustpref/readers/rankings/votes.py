"""A row per vote. There may be millions, so each rule is tried on one row of a kind."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pyarrow import compute

from robustpref.core.arrays import Bools, Signs
from robustpref.core.errors import InputError
from robustpref.core.options import RankingsLayout
from robustpref.labels.circumstances import NOTHING_KNOWN
from robustpref.labels.codes import Codes
from robustpref.labels.data import Rankings, checked_labels
from robustpref.labels.limits import MAX_BOARDS, MAX_LABELS, MAX_VOTES
from robustpref.labels.packed import tied_pairs
from robustpref.labels.units import Units
from robustpref.labels.votes import merge_votes
from robustpref.readers.formats.coded import Coded, encoded, first_places
from robustpref.readers.formats.streams import Stream
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import as_labels, naturally
from robustpref.readers.rankings.pairs import a_label, outcome_notes
from robustpref.readers.rankings.roles import Roles
from robustpref.readers.rankings.vote_columns import VoteColumns
from robustpref.readers.table import Table
from robustpref.readers.winners import content_of, read_winners
from robustpref.readers.words import MISSING, is_bit, is_present, key_of

_MOST_SPELLINGS = 10 * MAX_LABELS
_EXAMPLES = 5


def coded_table(table: Table, names: Sequence[str], stream: Stream | None) -> Table:
    """Only these columns. With a stream, `table` is its start."""
    names = list(dict.fromkeys(names))
    if stream is None:
        columns: list[Any] = [Coded.of(table.cells(name)) for name in names]
        return _with(table, names, columns, np.array(table.rows))
    if stream.is_longer_than(MAX_VOTES):
        raise InputError(f"it is past the limit of {MAX_VOTES:,} {table.unit}s of votes")
    wanted = {name: table.places[table.header.index(name)] for name in names}
    rows, parts = [], list[list[Any]]([] for _ in names)
    for numbers, batch in stream.batches(wanted, table.delimiter, table.rows[0]):
        rows.append(numbers.astype(np.int32))
        for own, cells in zip(parts, batch, strict=True):
            own.append(encoded(cells))
    columns = [Coded.joined(parts.pop(0)) for _ in names]
    table = _with(table, names, columns, np.concatenate(rows))
    # Files that were joined end to end repeat their header.
    headers = np.all([own.reads(name) for name, own in zip(names, columns, strict=True)], axis=0)
    return _only(table, np.any([own.codes > 0 for own in columns], axis=0) & ~headers)


def read(
    table: Table, found: VoteColumns, marks: dict[str, str], about: Roles, options: RankingsLayout
) -> tuple[Rankings, Judged]:
    """From a coded table. `marks` has the columns for by, neutral and tied, if any. The second
    result has the notes, and the first few votes."""
    answered = _answered(table, found.deciding, options)
    notes = [f"{n:,} without an answer left out." for n in [(~answered).sum()] if n]
    table = _only(table, answered)
    labels, first, second = _labels(table, found.sides)
    alone = np.asarray(table.rows)[first == second].tolist()
    if len(alone) == len(first):
        raise InputError("there is no preference to learn from: nothing beats anything else")
    if alone:
        table = _only(table, first != second)
        labels, first, second = _labels(table, found.sides)
    outcomes, known = _outcomes(table, found, options), NOTHING_KNOWN
    if "tied" in marks:
        outcomes = np.where(_marked(table, marks["tied"]), np.int8(0), outcomes)
    if "neutral" in marks:
        known = replace(known, sides=(~_marked(table, marks["neutral"])).astype(np.int8))
    if "by" in marks:
        places, names = groups(table, marks["by"])
        known = replace(known, groups=places, group_names=tuple(names))
    known = replace(known, units=tuple(_units(table, column) for column in about.units))
    ones = np.broadcast_to(1.0, len(first))
    weights, known, parts = about.weigh(
        ones, known, partial(_weights, table), partial(_units, table)
    )
    counts = known.counts(weights)[:_EXAMPLES].tolist()
    packed, known = merge_votes(
        first, second, outcomes, None if weights is ones else weights, known
    )
    if not found.deciding:  # The winner's column is no side.
        known = replace(known, sides=0 * known.sides)
    cast = known.counts(packed.weights)
    ties = cast[tied_pairs(packed)].sum()
    notes = [*outcome_notes(cast.sum() - ties, ties, table.unit, alone), *notes]
    notes += about.notes(parts, options)
    pairs = [[[labels[first[k]]], [labels[second[k]]]] for k in range(min(_EXAMPLES, len(first)))]
    examples = [
        [[b, a], [a + b], [a, b]][outcome + 1]
        for (a, b), outcome in zip(pairs, outcomes, strict=False)
    ]
    roles = found.roles | parts
    judged = Judged(examples, counts, table.rows[: len(pairs)], notes=notes, roles=roles)
    return Rankings(checked_labels(labels), packed, circumstances=known), judged


def _units(table: Table, column: str) -> Units:
    """As `unit_codes` does, for millions of cells."""
    cells = Coded.of(table.cells(column))
    alike = compute.utf8_lower(cells.texts).dictionary_encode().indices.to_numpy()
    return Units(column, alike[cells.codes])


def groups(table: Table, column: str) -> tuple[Codes, list[Any]]:
    """Each row's place among the groups' names. Empty cells are a group too."""
    cells = Coded.of(table.cells(column))
    spellings = _spellings([cells], 10 * MAX_BOARDS, f"{MAX_BOARDS} groups")
    named = {text: name if text else "(empty)" for text, name in as_labels(spellings).items()}
    places = {name: place for place, name in enumerate(dict.fromkeys(named.values()))}
    return _each(table, column, lambda own: [places[named[c]] for c in own.cells(column)]), [
        *places
    ]


def _weights(table: Table, column: str) -> Any:
    return _each(table, column, lambda own: own.weights(column, zero_allowed=True))


def _marked(table: Table, column: str) -> Bools:
    def is_marked(cell: str) -> bool:
        if cell and not is_bit(cell):
            raise ValueError("1 or true, or else 0 or false")
        return is_present(cell)

    return _each(table, column, lambda own: own.parse(column, is_marked))


def _answered(table: Table, deciding: Sequence[str], options: RankingsLayout) -> Bools:
    """A fixture that is still to be played has no points for either side."""
    codes = set(map(key_of, [*(options.missing or ()), *("", *MISSING) * (len(deciding) == 2)]))
    answered = np.full(len(table.rows), not deciding)
    for column in deciding:
        answered |= _each(
            table, column, lambda own, c=column: [key_of(x) not in codes for x in own.cells(c)]
        )
    return answered


def _labels(table: Table, sides: Sequence[str]) -> tuple[list[Any], Codes, Codes]:
    columns = [Coded.of(table.cells(side)) for side in sides]
    spellings = _spellings(columns, _MOST_SPELLINGS, f"{MAX_LABELS:,} labels")
    spellings.pop("", None)
    named = as_labels(spellings)
    labels = sorted(set(named.values()), key=naturally)
    places = {label: place for place, label in enumerate(labels)}

    def placed(side: str) -> Codes:
        def convert(own: Table) -> Any:
            return np.array([places[named[cell]] for cell in own.parse(side, a_label)], np.int16)

        return _each(table, side, convert)

    return labels, placed(sides[0]), placed(sides[1])


def _spellings(columns: Sequence[Coded], most: int, limit: str) -> Counter[str]:
    spellings = Counter[str]()
    for column in columns:
        counts = np.bincount(column.codes)
        if len(used := np.flatnonzero(counts)) > most:
            raise InputError(f"{len(used):,} different names are past the limit of {limit}")
        texts = column.texts.take(used).to_pylist()
        spellings.update(dict(zip(texts, counts[used].tolist(), strict=True)))
    return spellings


def _outcomes(table: Table, found: VoteColumns, options: RankingsLayout) -> Signs:
    match found.deciding:
        case [winner]:
            return _winners(table, winner, found.sides, options.winner_codes)
        case _ if options.winner_codes:
            raise InputError("winner_codes needs a column that says which side won")
        case [ours, theirs]:
            gaps = _each(table, ours, lambda own: own.numbers(ours))
            gaps -= _each(table, theirs, lambda own: own.numbers(theirs))
            return np.sign(gaps).astype(np.int8)
    return np.ones(len(table.rows), np.int8)


def _winners(table: Table, column: str, sides: Sequence[str], codes: Sequence[str] | None) -> Signs:
    """Rows are of a kind if the winner reads the same, and repeats the same side."""
    contents: dict[tuple[str, ...], int] = {}

    def held(name: str) -> Codes:
        def convert(own: Table) -> Any:
            found = [contents.setdefault(content_of(c), len(contents)) for c in own.cells(name)]
            return np.array(found, np.int32)

        return _each(table, name, convert)

    winner = held(column)
    kinds = 4 * Coded.of(table.cells(column)).codes
    kinds += (winner == held(sides[0])) + np.int8(2) * (winner == held(sides[1]))
    signs, both = np.array([1, -1, 0], np.int8), [[side] for side in sides]
    return _by_kind(table, kinds, lambda own: signs[read_winners(own, column, both, codes)])


def _each(table: Table, column: str, convert: Callable[..., Any]) -> Any:
    """`convert` gives a value per row of a table that has each of the column's texts once."""
    return _by_kind(table, Coded.of(table.cells(column)).codes, convert)


def _by_kind(table: Table, kinds: Codes, convert: Callable[[Table], Any]) -> Any:
    places = first_places(kinds)
    columns: list[Any] = [Coded.of(column)[places].listed() for column in table.columns]
    rows = np.asarray(table.rows)[places].tolist()
    values = np.asarray(convert(replace(table, columns=columns, rows=rows)))
    by_kind = np.zeros(kinds.max() + 1, values.dtype)
    by_kind[kinds[places]] = values
    return by_kind[kinds]


def _only(table: Table, kept: Any) -> Table:
    if not kept.any():
        raise InputError("there is no preference to learn from: no row is left")
    if kept.all():
        return table
    return _with(table, table.header, [own[kept] for own in table.columns], table.rows[kept])


def _with(table: Table, names: list[str], columns: list[Any], rows: Any) -> Table:
    return replace(table, header=names, columns=columns, rows=rows)
