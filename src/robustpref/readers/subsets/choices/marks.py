"""Which option of each task a column picks: by a mark on its row, or by its number or name."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.readers.notes import rows_named
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.choices.option_names import (
    Tasks,
    find_options,
    means_none,
    option_key,
)
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_absent, is_bit, is_present, key_of

_MARKS = {
    f"{negation}{word}": mark
    for word in ("chosen", "selected", "checked")
    for negation, mark in (("", "1"), ("not ", "0"), ("un", "0"))
}


class Marks(NamedTuple):
    picked: Bools  # Per row.
    role: str
    declined: frozenset[int] = frozenset()  # The tasks whose answer is "none", which has no row.
    option: str | None = None  # The column in which the answers were looked up.


def answers_in(table: Table, column: str, layout: SubsetsLayout) -> list[str]:
    """The column's cells, empty where there is no answer."""
    codes = {*MISSING, *map(key_of, layout.missing or ())}
    return table.parse(
        column, lambda cell: "" if key_of(cell) in codes else _MARKS.get(fold(cell), cell), codes
    )


def read_marks(table: Table, column: str, tasks: Tasks, layout: SubsetsLayout) -> Marks:
    cells = answers_in(table, column, layout)
    strays = {cell for cell in set(cells) if cell and not is_bit(cell)}
    n_strays, n_marks = (sum(map(test, cells)) for test in (strays.__contains__, is_present))
    # A 2 here and there is a slip among marks, unless every task has its answer on its first row.
    on_first_rows = strays and not any(is_unmarked(cells[task[0]]) for task in tasks)
    on_every_row = layout.option and all(len({cells[row] for row in task}) == 1 for task in tasks)
    if on_first_rows or on_every_row or 9 * n_strays > n_marks:
        return _by_name(table, column, tasks, cells, layout)
    if strays:
        place = next(place for place, cell in enumerate(cells) if cell in strays)
        table.refuse(column, place, "0 or 1, yes or no, x or a blank, or a code under missing")
    return Marks(np.array(list(map(is_present, cells))), "marks an option")


def is_unmarked(cell: str) -> bool:
    return not cell or is_absent(cell)


def _by_name(
    table: Table, column: str, tasks: Tasks, cells: Sequence[str], layout: SubsetsLayout
) -> Marks:
    places = [_place_of_answer(table, column, task, cells) for task in tasks]
    answers = [cells[place] for place in places]
    option, keys = find_options(table, tasks, answers, layout)
    name, _, value = (layout.none or "").partition("=")
    none = key_of(value.strip()) if fold(name) == fold(column) else None
    picked, declined = np.zeros(len(cells), bool), set()
    for number, (task, place, answer) in enumerate(zip(tasks, places, answers, strict=True)):
        matches = [row for row in task if answer and keys[row] == option_key(answer)]
        if len(matches) == 1:
            if place not in (task[0], *matches) and keys[place] != 1:
                table.refuse(column, place, "0 or 1, or the option on the first row of its task")
            picked[matches] = True
        elif not matches and (means_none(answer) or key_of(answer) == none):
            declined.add(number)
        elif answer and key_of(answer) != 0:
            table.refuse(
                column,
                place,
                f"one option of its task. If this means none of them, set none to {column}="
                f"{answer}; if it is no answer, list it under missing; or set option to the column "
                "that names the options",
            )
    zeros = 0 in set(map(key_of, set(answers))) - {*keys, none}
    if zeros and not any(picked[task[-1]] for task in tasks):
        raise InputError(
            f"column {column!r} may count the options from 0, since it never names the last. If "
            "so, number them from 1; if 0 is no answer, list it under missing"
        )
    how = f"as in column {option!r}" if option and option[0] != "(" else "by its place in the task"
    return Marks(picked, f"names an option, {how}", frozenset(declined), option)


def _place_of_answer(table: Table, column: str, task: list[int], cells: Sequence[str]) -> int:
    """The task's other rows repeat it, or hold 0 or nothing."""
    given = [place for place in task if cells[place] and option_key(cells[place]) != 0]
    if len({option_key(cells[place]) for place in given}) > 1:
        where = rows_named(table.unit, (table.rows[place] for place in task))
        raise InputError(
            f"column {column!r} has several answers in the group of {where}. If one of them means "
            "not chosen, list it under missing; if each person has this group, set respondent"
        )
    return [*given, task[0]][0]
