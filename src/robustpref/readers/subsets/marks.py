"""Which option of each task a column picks: by a mark on its row, or by its number or name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError, quoted
from robustpref.layout import SubsetsLayout
from robustpref.names import fold
from robustpref.readers.notes import rows_named
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_absent, is_bit, is_present, key_of, words_in

Tasks = Sequence[list[int]]  # Each one's places among the table's rows.

OPTION_WORDS = "alternative|alt|option|opt|concept|profile|product|position|card"
NONE_WORDS = re.compile(
    r"(none|neither)( of (these|them|the above)| option| alt)?|no ?(choice|purchase|buy)|opt ?out"
    r"|outside( option| good)?|nothing"
)
_BEST = {"best", "most", "b", "most important", "most preferred"}
_WORST = {"worst", "least", "w", "least important", "least preferred", -1}


class Marks(NamedTuple):
    picked: Bools  # Per row.
    declined: list[int]  # The tasks whose answer is "none", which has no row.
    role: str
    option: str | None = None  # The column in which the answers were looked up.


def means_none(text: str) -> bool:
    return bool(NONE_WORDS.fullmatch(" ".join(words_in(text))))


def numbers_options(column: str) -> bool:
    """By its name, such as `alt` or `Option id`."""
    return bool(
        re.fullmatch(rf"({OPTION_WORDS})( ?(id|ij|no|nr|number))?", " ".join(words_in(column)))
    )


def option_key(name: str) -> str | int:
    """Equal for `2`, `B`, `alt2` and `Option B`."""
    text = re.sub(rf"^({OPTION_WORDS}|choice) (?=\d+$|[a-z]$)", "", " ".join(words_in(name)))
    if len(text) == 1 and "a" <= text <= "z":
        return ord(text) - ord("a") + 1
    return key if isinstance(key := key_of(name), int) or not text else key_of(text)


def answers_in(table: Table, column: str, layout: SubsetsLayout) -> list[str]:
    """The column's cells, empty where there is no answer."""
    codes = {*MISSING, *map(key_of, layout.missing or ())}
    return table.parse(column, lambda cell: "" if key_of(cell) in codes else cell, MISSING)


def best_and_worst(cells: Sequence[str]) -> tuple[Bools, Bools] | None:
    """If one column has both marks: 1 and −1, or words such as best and worst."""
    best = {cell for cell in set(cells) if is_present(cell) or key_of(cell) in {*_BEST, 1}}
    worst = {cell for cell in set(cells) if key_of(cell) in _WORST}
    others = (not cell or is_absent(cell) for cell in set(cells) - best - worst)
    if not worst or not best or not all(others):
        return None
    return np.array([c in best for c in cells]), np.array([c in worst for c in cells])


def read_marks(table: Table, column: str, tasks: Tasks, layout: SubsetsLayout) -> Marks:
    cells = answers_in(table, column, layout)
    given = [place for place, cell in enumerate(cells) if cell and not is_absent(cell)]
    others = [place for place in given if not is_bit(cells[place])]
    repeated = layout.option and all(len({cells[p] for p in task}) == 1 for task in tasks)
    if not repeated and 10 * len(others) <= len(given) and not _opens_each(tasks, cells, others):
        if others:
            table.refuse(
                column, others[0], "0 or 1, yes or no, x or a blank, or a code under missing"
            )
        return Marks(np.array(list(map(is_present, cells))), [], "marks an option")
    answers = [_answer(table, column, task, cells) for task in tasks]
    option, keys = _options(table, tasks, [cells[place] for place in answers], layout)
    picked, declined = np.zeros(len(cells), bool), []
    name, _, value = (layout.none or "").partition("=")
    for number, (task, place) in enumerate(zip(tasks, answers, strict=True)):
        answer = cells[place]
        matches = [row for row in task if answer and keys[row] == option_key(answer)]
        picked[matches[:1]] = True
        if not matches and (
            means_none(answer) or (fold(name), key_of(value)) == (fold(column), key_of(answer))
        ):
            declined.append(number)
        elif len(matches) != 1 and answer and key_of(answer) != 0:
            table.refuse(
                column,
                place,
                f"one option of its task. If this means none of them, set none to {column}="
                f"{answer}; if it is no answer, list it under missing; or set option to the column "
                "that names the options",
            )
        elif matches and place not in (task[0], *matches) and keys[place] != 1:
            table.refuse(column, place, "0 or 1, or the option on the first row of its task")
    zeros = any(key_of(cells[place]) == 0 for place in answers)
    if zeros and 0 not in keys and not any(picked[task[-1]] for task in tasks):
        raise InputError(
            f"column {column!r} may count the options from 0, since it never names the last. If "
            "so, add 1 to it; if 0 is no answer, list it under missing"
        )
    how = f"as in column {option!r}" if option else "by its place in the task"
    return Marks(picked, declined, f"names an option, {how}", option)


def _opens_each(tasks: Tasks, cells: Sequence[str], others: list[int]) -> bool:
    """Whether numbers other than 1 are rare only because the first option nearly always wins."""
    return bool(others) and all(cells[task[0]] and not is_absent(cells[task[0]]) for task in tasks)


def _answer(table: Table, column: str, task: list[int], cells: Sequence[str]) -> int:
    """Its place. The task's other rows repeat it, or hold 0 or nothing."""
    given = [place for place in task if cells[place] and key_of(cells[place]) != 0]
    if len({option_key(cells[place]) for place in given}) > 1:
        where = rows_named(table.unit, (table.rows[place] for place in task))
        advice = "If each person has this group, set respondent. For the worst, write -1"
        raise InputError(f"column {column!r} has several answers in the group of {where}. {advice}")
    return [*given, task[0]][0]


def _options(
    table: Table, tasks: Tasks, answers: list[str], layout: SubsetsLayout
) -> tuple[str | None, list[str | int]]:
    """The column that tells a task's options apart, and each row's key. Or their places."""
    places: list[str | int] = [0] * len(table.rows)
    for task in tasks:
        for number, row in enumerate(task, 1):
            places[row] = number
    if layout.option and not (fold(layout.option) == "position" and not table.has("position")):
        return table.spelt(layout.option), table.parse(layout.option, option_key)
    if layout.option:
        return None, places
    wanted = [
        (task, option_key(answer))
        for task, answer in zip(tasks, answers, strict=True)
        if answer and key_of(answer) != 0 and not means_none(answer)
    ]
    judging, fitting = set(map(fold, layout.judging_columns)), {}
    for name, cells in zip(table.header, table.columns, strict=True):
        known = {cell: option_key(cell) for cell in set(cells)}
        keys = [known[cell] for cell in cells]
        hits = sum([keys[row] for row in task].count(key) == 1 for task, key in wanted)
        distinct = all(len({keys[row] for row in task}) == len(task) for task in tasks)
        if fold(name) not in judging and distinct and 2 * hits > len(wanted):
            fitting[name] = keys
    numbered = all(isinstance(key, int) for _, key in wanted)
    obvious = [name for name in fitting if numbers_options(name)]
    readings = [*fitting.values(), *[places] * numbered]
    if len(obvious) == 1 or (fitting and all(keys == readings[0] for keys in readings)):
        return (name := [*obvious, *fitting][0]), fitting[name]
    if fitting:
        raise InputError(
            f"the answers may name an option as in column {quoted(next(iter(fitting)))}, or in "
            "another way. Set option to the column that they mean, or to position"
        )
    return None, places
