"""A row per option of a *task*, which is a few bundles that were offered together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold, key_of, words_in
from robustpref.readers.cells import MISSING, is_absent, is_bit, is_present
from robustpref.readers.roles import BY_PLACE, SubsetsLayout
from robustpref.readers.subsets.attributes import bits
from robustpref.readers.subsets.judgements import Stated, names_in
from robustpref.readers.table import Column, Table
from robustpref.subsets.data.choices import BestWorst, Choices

Tasks = Sequence[list[int]]  # Each one's places among the table's rows.

TASK, OPTION = "(task)", "(option)"  # The columns that a table gets when it is spread out.
OPTION_WORDS = "alternative|alt|option|opt|concept|profile|product|position|card"
_NONE = re.compile(
    r"(none|neither)( of (these|them|the above)| option| alt)?|no ?(choice|purchase|buy)|opt ?out"
    r"|outside( option| good)?|nothing"
)
NOT_OFFERED = re.compile(r"(is |was )?((un|not )(available|offered|shown)|sold out|out of stock)")
_MARKED = re.compile("(not |un)?(chosen|selected|checked)")
_AS_NONE = " To read them as a choice of none, set unanswered to none."
_ROLES = ["says which options were on offer", "marks the option of none"]
_ROLES += ["says which options were offered together"]
_BEST = {"best", "most", "b", "most important", "most preferred", 1}
_WORST = {"worst", "least", "w", "least important", "least preferred", -1}


class Picks(NamedTuple):
    """What one column says."""

    best: Bools  # Per row.
    role: str
    worst: Bools | None = None
    declined: frozenset[int] = frozenset()  # The tasks whose answer is "none", which has no row.


class NoneOfThese(NamedTuple):
    marked: Bools
    name: str = "None"  # Among the items.
    column: str | None = None  # One that does nothing but mark its rows.


def read_choices(table: Table, layout: SubsetsLayout, tasks: Tasks) -> Stated:
    picks, worst, roles = read_picks(table, layout, tasks)
    picked, none, notes = picks.best | worst, none_of_these(table, layout), []
    offered = on_offer(table, layout.available) if layout.available else np.ones(len(table), bool)
    if (odd := picked & ~offered).any():
        raise InputError(
            f"{table.at(odd.argmax(), layout.available)}: this option was chosen, though it was "
            "not on offer. If the column is an item, list the items under items"
        )
    if not offered.all():
        notes.append(f"{(~offered).sum():,} options were not on offer.")
    unanswered = {n for n, task in enumerate(tasks) if not picked[task].any()} - picks.declined
    declined = picks.declined | (unanswered if layout.unanswered == "none" else set())
    if skipped := unanswered - declined:
        where = table.named([tasks[number][0] for number in sorted(skipped)])
        size, advice = f"{len(skipped):,} of {len(tasks):,}", "" if layout.unanswered else _AS_NONE
        notes.append(f"{size} tasks have no answer, and were left out: from {where}.{advice}")
    if lone := [task[0] for task in tasks if len(task) == 1 and not declined]:
        notes.append(f"A task with one option says nothing: {table.named(lone)}.")

    def entries(number: int, task: list[int]) -> Iterator[tuple[int, ...]]:
        """If some task was declined, none was an option in each, with a row or without."""
        for row in task:
            if (took_none := none.marked[row] and number in declined) or offered[row]:
                yield row, number, picks.best[row] or took_none, worst[row], none.marked[row]
        if declined and not none.marked[task].any():
            yield task[-1], number, number in declined, False, True

    listed = [each for n, task in enumerate(tasks) if n not in skipped for each in entries(n, task)]
    rows, numbers, *marks = np.array(sorted(listed, key=lambda e: e[0]), np.int64).reshape(-1, 5).T
    chosen, is_worst, is_none = (each.astype(bool) for each in marks)
    if is_none.any():
        size = f"{(chosen & is_none).sum():,} of {is_none.sum():,}"
        notes.append(f"{none.name} is the option of none, chosen in {size} tasks.")
    table, (_, firsts, groups) = table.take(rows), np.unique(numbers, True, True)
    keys = table[TASK if TASK in table else str(layout.group)].take(firsts).map(key_of)
    block = Choices(table.rows, groups, chosen)
    block = BestWorst(table.rows, groups, chosen, is_worst) if is_worst.any() else block
    block = replace(block, numbers=np.array(keys if {*map(type, keys)} == {int} else [], np.int64))
    named = zip((layout.available, none.column, layout.group), _ROLES, strict=True)
    roles |= {table.spelt(name): role for name, role in named if name}
    real = ~is_none
    return Stated(table, table.take(real), block, roles, notes, groups[real], chosen[real], is_none)


def tasks_in(table: Table, layout: SubsetsLayout) -> Tasks:
    """A group's label may come again for another respondent."""
    keys = [names_in(table, TASK if TASK in table else str(layout.group), MISSING)]
    keys += [names_in(table, layout.respondent)] if layout.respondent else []
    members = defaultdict(list)
    for place, key in enumerate(zip(*keys, strict=True)):
        members[key].append(place)
    return list(members.values())


def read_picks(
    table: Table, layout: SubsetsLayout, tasks: Tasks
) -> tuple[Picks, Bools, dict[str, str]]:
    """The chosen rows, the worst ones, and the roles of their columns."""
    picks = _picks(table, column := table.spelt(str(layout.choice)), tasks, layout)
    roles = {column: f"the choice: it {picks.role}"}
    worst = np.zeros(len(table), bool) if picks.worst is None else picks.worst
    if layout.worst:
        worst, role, *_ = _picks(table, layout.worst, tasks, layout)
        roles[table.spelt(layout.worst)] = f"the worst: it {role}"
    advice = "" if layout.respondent else ". If each person has this group, set respondent"
    both = (column, "chosen", picks.best), (layout.worst or column, "worst", worst)
    for name, role, marked in both:
        for task in (task for task in tasks if marked[task].sum() > 1):
            raise InputError(
                f"column {name!r} marks {marked[task].sum()} as {role}, where 1 is expected, in "
                f"the group of {table.named(task)}{advice}"
            )
    if (twice := picks.best & worst).any():
        raise InputError(f"{table.at(twice.argmax())} has its best as its worst too")
    return picks, worst, roles


def answers_in(table: Table, column: str, layout: SubsetsLayout) -> Column:
    """The column's cells, empty where there is no answer."""
    codes = {*MISSING, *map(key_of, layout.missing or ())}

    def answer(cell: str) -> str:
        if key_of(cell) in codes:
            return ""
        return ("0" if found[1] else "1") if (found := _MARKED.fullmatch(fold(cell))) else cell

    return Column.of(table.parse(column, answer, missing=codes))


def both_marks(cells: Column) -> tuple[Bools, Bools] | None:
    """If one column has them: 1 and −1, or words such as best and worst."""
    best = cells.where(lambda cell: is_present(cell) or key_of(cell) in _BEST)
    worst = cells.where(lambda cell: key_of(cell) in _WORST)
    whole = (best | worst | cells.where(is_unmarked)).all()
    return (best, worst) if best.any() and worst.any() and whole else None


def is_unmarked(cell: str) -> bool:
    return not cell or is_absent(cell)


def on_every_row(cells: Column, tasks: Tasks) -> bool:
    return all(len({cells[row] for row in task}) == 1 for task in tasks)


def _picks(table: Table, column: str, tasks: Tasks, layout: SubsetsLayout) -> Picks:
    cells = answers_in(table, column, layout)
    if not layout.worst and (both := both_marks(cells)):
        if (both[0] | both[1]).all():  # Then −1 is for all that were not chosen.
            return Picks(both[0], "marks an option with 1")
        return Picks(both[0], "marks the best option and the worst", both[1])
    marks = cells.where(lambda cell: not cell or is_bit(cell))
    if (layout.option or OPTION in table) and (not marks.all() or on_every_row(cells, tasks)):
        return _by_name(table, column, tasks, layout)
    table.require(column, marks, "0 or 1, yes or no, x or a blank, or a code under missing")
    return Picks(cells.where(is_present), "marks an option")


def _by_name(table: Table, column: str, tasks: Tasks, layout: SubsetsLayout) -> Picks:
    cells = answers_in(table, column, layout)
    if by_place := layout.option == BY_PLACE and BY_PLACE not in table:
        keys = places_in(tasks)
    else:
        keys = table.parse(layout.option or OPTION, option_key).tolist()
    name, _, value = (layout.none or "").partition("=")
    none = key_of(value.strip()) if fold(name) == fold(column) else None
    picked, declined, wanted = np.zeros(len(cells), bool), set(), cells.map(option_key)
    for number, place in enumerate(answer_places(table, column, tasks, cells)):
        task, answer = tasks[number], cells[place]
        if len(matches := [row for row in task if answer and keys[row] == wanted[place]]) == 1:
            if place not in (task[0], *matches) and keys[place] != 1:
                table.refuse(column, place, "0 or 1, or the option on the first row of its task")
            picked[matches] = True
        elif not matches and (means_none(answer) or key_of(answer) == none):
            declined.add(number)
        elif answer and key_of(answer) != 0:
            expected = (
                f"one option of its task. If this means none of them, set none to {column}={answer}"
                "; if it is no answer, list it under missing; or set option to the column that "
                "names the options"
            )
            table.refuse(column, place, expected)
    zeros = any({wanted[row] for row in task if cells[row]} == {0} for task in tasks)
    if zeros and 0 not in (*keys, none) and not any(picked[task[-1]] for task in tasks):
        raise InputError(
            f"column {column!r} may count the options from 0, since it never names the last. If "
            "so, number them from 1; if 0 is no answer, list it under missing"
        )
    how = f"as in column {layout.option!r}" if layout.option else "as the columns' names do"
    how = "by its place in the task" if by_place else how
    return Picks(picked, f"names an option, {how}", None, frozenset(declined))


def answer_places(table: Table, column: str, tasks: Tasks, cells: Column) -> list[int]:
    """Each task's row with the answer. Its other rows repeat that, or hold 0 or nothing."""
    keys, places = cells.map(option_key), []
    for task in tasks:
        given = [place for place in task if cells[place] and keys[place] != 0]
        if len({keys[place] for place in given}) > 1:
            raise InputError(
                f"column {column!r} has several answers in the group of {table.named(task)}. If "
                "one of them means not chosen, list it under missing; if each person has this "
                "group, set respondent"
            )
        places.append([*given, task[0]][0])
    return places


def places_in(tasks: Tasks) -> list[str | int]:
    """Each row's within its task, from 1."""
    return [k for _, k in sorted((row, k) for task in tasks for k, row in enumerate(task, 1))]


def means_none(text: str) -> bool:
    return text[:1].lower() in "no" and bool(_NONE.fullmatch(" ".join(words_in(text))))


def option_key(name: str) -> str | int:
    """Equal for `2`, `B`, `alt2` and `Option B`."""
    text = re.sub(rf"^({OPTION_WORDS}|choice) (?=\d+$|[a-z]$)", "", " ".join(words_in(name)))
    if len(text) == 1 and "a" <= text <= "z":
        return ord(text) - ord("a") + 1
    return key if isinstance(key := key_of(name), int) or not text else key_of(text)


def on_offer(table: Table, column: str) -> Bools:
    return bits(table, [column]) != bool(NOT_OFFERED.fullmatch(" ".join(words_in(column))))


def none_of_these(table: Table, layout: SubsetsLayout) -> NoneOfThese:
    column, sign, value = map(str.strip, (layout.none or "").partition("="))
    if layout.none and (layout.none in table or not sign):
        return NoneOfThese(bits(table, [name := table.spelt(layout.none)]), name, name)
    if not layout.none or fold(column) == fold(str(layout.choice)):  # An answer, and no row.
        return NoneOfThese(np.zeros(len(table), bool))
    if not (marked := table[column].where(lambda cell: key_of(cell) == key_of(value))).any():
        raise InputError(f"no row has {layout.none}; {suggestion(value, table[column].counts)}")
    name = f"{table.spelt(column)}={table[column][marked.argmax()]}"
    return NoneOfThese(marked, "None" if key_of(value) in ("", 0, *MISSING) else name)
