"""A table of judgements on subsets: scores or tiers, comparisons, or choices."""

import os
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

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
from robustpref.subsets.data.folds import part
from robustpref.subsets.data.preferences import Preferences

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
    fields: dict[str, Any] = {"items": found.items, "table": found.table, "rows": rows}
    if layout.score:
        fields |= _scores(table, layout, layout.score)
    elif layout.choice:
        fields |= _choices(table, layout, layout.choice)
    else:
        fields |= {"kind": "pairs", "rows": np.tile(rows, 2), "outcomes": _outcomes(table, layout)}
    preferences = Preferences(**fields, attributes=found.attributes)
    if layout.respondent:
        preferences, note = _respondents(preferences, table, layout.respondent, layout.only)
        notes.append(note)
    notes += _judgement_notes(preferences, layout)
    return replace(preferences, reading=(*found.notes, *notes))


def _scores(table: Table, layout: SubsetsLayout, column: str) -> dict[str, Any]:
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

        levels = np.array(table.parse(column, place), float)
        return {"kind": "scores", "values": levels, "tiers": rising}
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
    return {"kind": "scores", "values": -values if negated else values, "negated": negated}


def _refuse_blank(cell: str) -> str:
    if not cell:
        raise ValueError("a rating; set skip_unrated to leave such rows out")
    return cell


def _choices(table: Table, layout: SubsetsLayout, column: str) -> dict[str, Any]:
    """A group's label may come again for another respondent."""
    chosen = attributes.bits(table, [column], column, "").held[:, 0]
    keys = [table.parse(name, _label) for name in (layout.respondent, layout.group) if name]
    members = defaultdict(list)
    for place, key in enumerate(zip(*keys, strict=True)):
        members[key].append(place)
    groups, rows = np.empty(len(chosen), np.int64), list(table.rows)
    for number, places in enumerate(members.values()):
        groups[places] = number
        if (count := chosen[places].sum()) != 1:
            where = f"{table.unit}{'s' * (len(places) > 1)} {_some([rows[p] for p in places])}"
            shared = count > 1 and not layout.respondent
            advice = ". If each person has this group, set respondent" if shared else ""
            raise InputError(
                f"column {column!r} marks {count} as chosen, where 1 is expected, in the group of "
                f"{where}{advice}"
            )
    return {"kind": "choices", "groups": groups, "values": chosen.astype(float)}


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
    people = table.parse(column, _label)
    if only is None:
        return preferences, f"Pooled {len(set(people)):,} respondents."
    if fold(only) not in people:
        known = list(dict.fromkeys(table.cells(column)))
        raise InputError(f"column {column!r} has no respondent {only!r}, only {_some(known)}")
    theirs = np.resize(np.array(people) == fold(only), len(preferences.table))
    return part(preferences, theirs), f"Only the respondent {only}, of {len(set(people)):,}."


def _judgement_notes(preferences: Preferences, layout: SubsetsLayout) -> list[str]:
    if preferences.kind == "pairs":
        return [] if layout.wins or layout.winner else ["In each row, the first is the better."]
    if preferences.kind == "choices":
        return []
    ends = {"Best": preferences.values.argmax(), "Worst": preferences.values.argmin()}
    return [
        f"{end} is row {preferences.rows[i]}: {describe(preferences.table[i], preferences.items)}, "
        f"at {preferences.describe_score(preferences.values[i])}."
        for end, i in ends.items()
    ]


def _some(values: list[Any]) -> str:
    more = f" and {len(values) - _SHOWN:,} more" * (len(values) > _SHOWN)
    return ", ".join(map(str, values[:_SHOWN])) + more
