"""A row per rated bundle, with a number or a named tier."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold, some, words_in
from robustpref.readers.numbers import apart_at_an_end, far_off, is_amount
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles.alternatives import read_alternatives
from robustpref.readers.subsets.stated import Stated, answered
from robustpref.readers.table import Table
from robustpref.subsets.data.scores import Scores

# Only a whole name settles the direction: `Penalty score` and `Downvotes` do not.
_MORE_IS_BETTER = re.compile(
    r"((overall|average|avg|mean|median|user|customer|my|your|star) )*"
    r"(ratings?|scores?|stars|points|utility|liking|satisfaction|(up ?)?votes|likes"
    r"|wins|win ?(rate|percent|percentage|pct))"
    r"( (liking|rating|score))?( [01]( to)? \d+| out of \d+)?"
)
_ONE_IS_BEST = re.compile(r"\b1\W{0,3}(is |being )?(the )?(best|most|highest|excellent|very good)")


def read_scores(table: Table, layout: SubsetsLayout, column: str) -> Stated:
    table, notes = answered(table, column, layout)
    found, (block, role) = read_alternatives(table, layout), scores_in(table, layout, column)
    return Stated(table, block, found, {table.spelt(column): role}, notes)


def scores_in(table: Table, layout: SubsetsLayout, column: str) -> tuple[Scores, str]:
    """And how they were read."""
    if layout.tiers:
        return _tiers(table, column, layout.tiers), f"tiers, best first: {some(layout.tiers)}"
    cells, rows = table.cells(column), np.array(table.rows)
    if 2 * sum(map(is_amount, cells)) < len(cells):
        names = some(sorted({fold(cell): cell for cell in cells}.values()))
        raise InputError(
            f"column {column!r} holds names: {names}. List them under tiers, best first"
        )
    if others := [place for place, cell in enumerate(cells) if not is_amount(cell)]:
        table.refuse(column, others[0], "a number, or a code that is listed under missing")
    numbers = table.numbers(column)
    _refuse_codes(table, column, numbers, layout.missing)
    low, high = min(numbers), max(numbers)
    if layout.best is None and low < high and not _more_is_better(table, column):
        scale = f"column {column!r}" if layout.score else "the ratings"
        raise InputError(
            f"which end of {scale} is best, {low:g} or {high:g}? Set best to lowest or highest"
        )
    scores, role = Scores(rows, np.array(numbers)), f"scores from {low:.12g} to {high:.12g}"
    if layout.best == "lowest":
        return replace(scores, values=-scores.values, negated=True), f"{role}, the lowest best"
    return scores, f"{role}, the highest best"


def _refuse_codes(
    table: Table, column: str, numbers: list[float], missing: tuple[str, ...] | None
) -> None:
    """An empty value under `missing` says that there are no further codes."""
    if missing is not None and (not missing or "" in missing):
        return
    listed = "".join(f"{code}," for code in missing or ())
    keep = "set missing to an empty value"
    if missing:
        keep = f"add an empty value to missing (--missing {listed})"
    for find, doubt in (
        (far_off, "is far off the scale of the other scores"),
        (apart_at_an_end, "stands apart at the end of the scale"),
    ):
        if (code := find(numbers)) is not None:
            place = numbers.index(code)
            raise InputError(
                f"{table.where(column, place)}: {table.cells(column)[place]} {doubt}. List it "
                f"under missing if it means no answer, as in --missing {listed}{code:g}, or {keep} "
                "if it is a score"
            )


def _more_is_better(table: Table, column: str) -> bool:
    name = table.spelt(column)
    doubted = _ONE_IS_BEST.search(fold(table.titles.get(name, "")))
    plain = _MORE_IS_BETTER.fullmatch(" ".join(words_in(name))) and not re.match("[-−]", name)
    return bool(plain) and not doubted and name not in table.origins


def _tiers(table: Table, column: str, tiers: Sequence[str]) -> Scores:
    rising = tuple(tiers[::-1])
    places = {fold(tier): place for place, tier in enumerate(rising)}
    if len(places) < len(rising):
        raise InputError("tiers names a tier twice")

    def place(cell: str) -> int:
        if fold(cell) not in places:
            raise ValueError(f"one of the tiers; {suggestion(cell, tiers)}")
        return places[fold(cell)]

    return Scores(np.array(table.rows), np.array(table.parse(column, place), float), rising)
