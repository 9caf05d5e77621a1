"""A table of judgements on subsets: scores or tiers, comparisons, or choices."""

import os
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from robustpref.arrays import Floats, Ints
from robustpref.errors import InputError, suggestion
from robustpref.layout import SubsetsLayout
from robustpref.names import fold
from robustpref.options import validated
from robustpref.readers import attributes
from robustpref.readers.alternatives import read_alternatives
from robustpref.readers.grid import naming, read_bytes
from robustpref.readers.sources import open_table
from robustpref.readers.table import Table, is_number, to_count
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.choices import Choices
from robustpref.subsets.data.comparisons import Comparisons
from robustpref.subsets.data.judgements import Judgements
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.scores import Scores

# A column's name settles its direction only if it has one of these words, and none of those.
_MORE_IS_BETTER = re.compile(r"rating|score|stars|points|utility|liking|satisfaction|votes|^win")
_LESS_MAY_BE = re.compile(r"rank|tier|place|position|grade|error|loss|cost|risk|pain|penalty|dis")
_TELLS_THE_WINNER = re.compile(
    r"^(wins?|winner|won|choice|chosen|preferred|result|outcome)(?![a-z])"
)
_SIDES = {"first": 0, "second": 1, "tie": 2, "draw": 2, "equal": 2, "same": 2, "=": 2}
_SHOWN = 8


def read_preferences(source: str | os.PathLike[str] | Any, **options: Any) -> Preferences:
    """From a CSV, TSV, XLSX, Parquet or ARFF file, or from a DataFrame.

    Name the judgements with `score`, with `first` and `second`, or with `choice` and `group`.
    """
    layout = validated(SubsetsLayout, options)
    if hasattr(source, "columns") and hasattr(source, "iloc"):
        return read_judgements(source, layout)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"read_preferences takes a path or a DataFrame, not {type(source).__name__}"
        )
    with naming(Path(source)):
        return read_judgements(read_bytes(Path(source)), layout)


def read_judgements(source: bytes | Any, layout: SubsetsLayout) -> Preferences:
    sides = [side for side in (layout.alternative, layout.first, layout.second) if side]
    listed = [column for side in sides for column in ([side] if isinstance(side, str) else side)]
    named = [column for column in listed if "*" not in column]
    table = open_table(source, [*layout.judging_columns, *named], layout.sheet)
    notes = []
    if layout.score and layout.skip_unrated:
        scores = zip(table.rows, table.cells(layout.score), strict=True)
        unrated = [row for row, cell in scores if not cell]
        notes += [f"Not rated, so left out: {table.unit}s {_some(unrated)}."] * bool(unrated)
        table = table.without(unrated)
    found, rows = read_alternatives(table, layout), np.array(list(table.rows))
    block: Judgements
    if layout.score:
        block = _scores(table, rows, layout, layout.score)
    elif layout.choice:
        block = _choices(table, rows, layout, layout.choice)
    else:
        block = Comparisons(np.tile(rows, 2), _outcomes(table, layout))
    preferences = Preferences(found.attributes, found.table, (block,))
    if layout.respondent:
        preferences, note = _respondents(preferences, table, layout.respondent, layout.only)
        notes.append(note)
    if layout.score:
        notes += _extremes(preferences)
    if layout.first and not (layout.wins or layout.winner):
        notes.append("In each row, the first is the better.")
    return replace(preferences, reading=(*found.notes, *notes))


def _scores(table: Table, rows: Ints, layout: SubsetsLayout, column: str) -> Scores:
    cells = table.cells(column)
    if not all(cells):
        table.parse(column, _refuse_blank)
    if layout.tiers:
        rising = layout.tiers[::-1]
        places = {fold(tier): place for place, tier in enumerate(rising)}
        if len(places) < len(rising):
            raise InputError("tiers names a tier twice")

        def place(cell: str) -> int:
            if fold(cell) not in places:
                raise ValueError(f"one of the tiers; {suggestion(cell, layout.tiers or ())}")
            return places[fold(cell)]

        return Scores(rows, np.array(table.parse(column, place), float), rising)
    percentages = any(cell.endswith("%") for cell in cells)
    if 2 * sum(map(is_number, cells)) < len(cells) and not percentages:
        names = _some(sorted({fold(cell): cell for cell in cells}.values()))
        raise InputError(
            f"column {column!r} holds names: {names}. List them under tiers, best first"
        )
    values: Floats = np.array(table.numbers(column))
    plain = _MORE_IS_BETTER.search(fold(column)) and not _LESS_MAY_BE.search(fold(column))
    if layout.best is None and not plain and np.ptp(values) > 0:
        raise InputError(
            f"which end of column {column!r} is best, {values.min():g} or {values.max():g}? "
            "Set best to lowest or highest"
        )
    negated = layout.best == "lowest"
    return Scores(rows, -values if negated else values, negated=negated)


def _refuse_blank(cell: str) -> str:
    if not cell:
        raise ValueError("a rating; set skip_unrated to leave such rows out")
    return cell


def _choices(table: Table, rows: Ints, layout: SubsetsLayout, column: str) -> Choices:
    """A group's label may come again for another respondent."""
    chosen = attributes.bits(table, [column], column, "").held[:, 0]
    keys = [table.parse(name, _label) for name in (layout.respondent, layout.group) if name]
    members = defaultdict(list)
    for place, key in enumerate(zip(*keys, strict=True)):
        members[key].append(place)
    groups = np.empty(len(chosen), np.int64)
    for number, places in enumerate(members.values()):
        groups[places] = number
        if (count := chosen[places].sum()) != 1:
            where = f"{table.unit}{'s' * (len(places) > 1)} {_some(rows[places].tolist())}"
            shared = count > 1 and not layout.respondent
            advice = ". If each person has this group, set respondent" if shared else ""
            raise InputError(
                f"column {column!r} marks {count} as chosen, where 1 is expected, in the group of "
                f"{where}{advice}"
            )
    return Choices(rows, groups, chosen)


def _label(cell: str) -> str:
    if not cell:
        raise ValueError("a label")
    return fold(cell)


def _outcomes(table: Table, layout: SubsetsLayout) -> Ints:
    """Counts are from the first alternative's side. Without any, it won once."""
    if layout.winner:
        sides = enumerate((layout.first, layout.second))
        own = {fold(side.strip("*_ ")): place for place, side in sides if isinstance(side, str)}

        def outcome(cell: str) -> int:
            if (place := (_SIDES | own).get(fold(cell))) is None:
                raise ValueError(
                    f"one of {', '.join(dict.fromkeys([*own, 'first', 'second', 'tie']))}"
                )
            return place

        return np.eye(3, dtype=np.int64)[table.parse(layout.winner, outcome)]
    known = [fold(str(name)) for name in (*(layout.ignore or ()), layout.first, layout.second)]
    for name in () if layout.wins else table.header:
        if _TELLS_THE_WINNER.search(fold(name)) and fold(name) not in known:
            raise InputError(
                f"does first always win, or does column {name!r} tell? Name it under winner, wins "
                "or ignore"
            )
    counts = [
        table.parse(column, to_count) if column else [default] * len(table.rows)
        for column, default in ((layout.wins, 1), (layout.losses, 0), (layout.ties, 0))
    ]
    return np.column_stack(counts)


def _respondents(
    preferences: Preferences, table: Table, column: str, only: str | None
) -> tuple[Preferences, str]:
    labels, cells, block = table.parse(column, _label), table.cells(column), preferences.block
    people, first_rows, by_row = np.unique(np.array(labels, object), True, True)
    by_entry = np.resize(by_row, len(block.rows))
    respondents = by_entry[np.unique(block.owners, return_index=True)[1]]
    if only is None:
        block, names = replace(block, respondents=respondents), tuple(cells[r] for r in first_rows)
        note = f"Pooled {len(people):,} respondents."
        return replace(preferences, blocks=(block,), people=names), note
    if fold(only) not in labels:
        known = list(dict.fromkeys(cells))
        raise InputError(f"column {column!r} has no respondent {only!r}, only {_some(known)}")
    # Their model names nobody else.
    alone = replace(
        preferences, blocks=(replace(block, respondents=0 * respondents),), people=(only,)
    )
    note = f"Only the respondent {only}, of {len(people):,}."
    return alone.part(people[by_entry] == fold(only)), note


def _extremes(preferences: Preferences) -> list[str]:
    """So that scores which were read the wrong way round show at once."""
    scores = cast(Scores, preferences.block)
    ends = {"Best": scores.values.argmax(), "Worst": scores.values.argmin()}
    return [
        f"{end} is row {scores.rows[i]}: {describe(preferences.table[i], preferences.items)}, "
        f"at {scores.describe_score(scores.values[i])}."
        for end, i in ends.items()
    ]


def _some(values: list[Any]) -> str:
    more = f" and {len(values) - _SHOWN:,} more" * (len(values) > _SHOWN)
    return ", ".join(map(str, values[:_SHOWN])) + more
