"""A row per option of a *task*, which is a few bundles that were offered together."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Bools, Ints
from robustpref.core.errors import InputError
from robustpref.core.names import fold
from robustpref.readers.notes import rows_named
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles.alternatives import Alternatives, read_alternatives
from robustpref.readers.subsets.bundles.columns import Kind, kind_of
from robustpref.readers.subsets.bundles.traits import traits_among
from robustpref.readers.subsets.choices.best_worst import read_picks
from robustpref.readers.subsets.choices.offers import availability, none_rows
from robustpref.readers.subsets.choices.option_names import Tasks, numbers_options
from robustpref.readers.subsets.stated import Stated, labels_in
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, key_of
from robustpref.subsets.data.attributes import Flag, NoneOption, items_of, with_columns
from robustpref.subsets.data.choices import BestWorst, Choices

_MANY_TASKS = 15


class Entry(NamedTuple):
    row: int
    task: int
    chosen: bool
    worst: bool
    is_none: bool


def tasks_in(table: Table, layout: SubsetsLayout) -> list[list[int]]:
    """A group's label may come again for another respondent."""

    def task(cell: str) -> str:
        if fold(cell) in ("", *MISSING):
            raise ValueError("a label for the task")
        return fold(cell)

    keys: list[Sequence[object]] = [table.parse(str(layout.group), task)]
    keys += [labels_in(table, layout.respondent)] if layout.respondent else []
    members = defaultdict(list)
    for place, key in enumerate(zip(*keys, strict=True)):
        members[key].append(place)
    return list(members.values())


def read_choices(table: Table, layout: SubsetsLayout, tasks: Tasks) -> Stated:
    best, worst, roles = read_picks(table, layout, tasks)
    picked = best.picked | worst
    available, offered = availability(table, layout, picked)
    roles |= {available: "says which options were on offer"} if available else {}
    none = none_rows(table, layout, tasks, list(roles))
    roles |= {none.column: "marks the option of none"} if none.column else {}
    roles[table.spelt(str(layout.group))] = "says which options were offered together"

    unanswered = {n for n, task in enumerate(tasks) if not picked[task].any()} - best.declined
    declined = best.declined | (unanswered if layout.unanswered == "none" else set())
    skipped = unanswered - declined
    notes = [f"{(~offered).sum():,} options were not on offer."] * (not offered.all())
    notes += _skipped_notes(table, layout, tasks, skipped)
    if lone := [table.rows[task[0]] for task in tasks if len(task) == 1 and not declined]:
        notes.append(f"A task with one option says nothing: {rows_named(table.unit, lone)}.")

    def entries_of(number: int, task: list[int]) -> Iterator[Entry]:
        """If some task was declined, none was an option in each, with a row or without."""
        for row in task:
            took_none = none.marked[row] and number in declined
            if offered[row] or took_none:
                yield Entry(
                    row, number, best.picked[row] or took_none, worst[row], none.marked[row]
                )
        if declined and not none.marked[task].any():
            yield Entry(task[-1], number, number in declined, False, True)

    entries = [e for n, task in enumerate(tasks) if n not in skipped for e in entries_of(n, task)]
    entries.sort(key=lambda entry: entry.row)
    rows, groups, *marks = np.array(entries, np.int64).reshape(-1, len(Entry._fields)).T
    chosen, is_worst, is_none = (each.astype(bool) for each in marks)

    found = _read_bundles(table.take(rows[~is_none].tolist()), layout, list(roles), best.option)
    if is_none.any():
        before = table.header[: table.header.index(none.column) if none.column else None]
        found, taken = _with_none(found, none.name, is_none, before), (chosen & is_none).sum()
        notes.append(
            f"{none.name} is the option of none, chosen in {taken:,} of {is_none.sum():,} tasks."
        )
    notes += _never_chosen_without(found, groups, chosen)
    table, groups = table.take(rows.tolist()), np.unique(groups, return_inverse=True)[1]
    fields = np.array(table.rows), groups, chosen
    block = BestWorst(*fields, is_worst) if is_worst.any() else Choices(*fields)
    return Stated(
        table, replace(block, numbers=_numbers(table, layout, groups)), found, roles, notes
    )


def _numbers(table: Table, layout: SubsetsLayout, groups: Ints) -> Ints:
    """Each task's label, if the file's own are all whole numbers."""
    cells, firsts = table.cells(str(layout.group)), np.unique(groups, return_index=True)[1]
    labels = [key_of(cells[row]) for row in firsts]
    return np.array(labels if all(isinstance(label, int) for label in labels) else [], np.int64)


def _skipped_notes(
    table: Table, layout: SubsetsLayout, tasks: Tasks, skipped: Collection[int]
) -> list[str]:
    where = rows_named(table.unit, (table.rows[tasks[number][0]] for number in sorted(skipped)))
    said = f"{len(skipped):,} of {len(tasks):,} tasks have no answer"
    if 2 * len(skipped) >= len(tasks) and layout.unanswered is None:
        raise InputError(
            f"{said}, from {where}. Check that group is the same for the options of a task. If it "
            "is, set unanswered to skip or to none"
        )
    advice = " To read them as a choice of none, set unanswered to none." * (not layout.unanswered)
    return [f"{said}, and were left out: from {where}.{advice}"] * bool(skipped)


def _read_bundles(
    table: Table, layout: SubsetsLayout, taken: list[str], option: str | None
) -> Alternatives:
    if not (layout.sides or layout.items or layout.requested):
        layout = layout.model_copy(update={"categories": _things(table, layout, taken, option)})
    found = read_alternatives(table, layout, taken)
    numbering = dict.fromkeys(filter(numbers_options, found.ignored), "the options' numbers")
    return replace(found, ignored=found.ignored | numbering)


def _things(
    table: Table, layout: SubsetsLayout, taken: list[str], option: str | None
) -> tuple[str, ...]:
    """The options may be single things from a long list, with nothing but a name. The names then
    come again, but never within a task."""
    used, texts = set(map(fold, [*taken, *layout.names_given])), []
    free = [name for name in table.header if fold(name) not in used]
    traits = traits_among(table, layout, free)
    for name in (name for name in free if name not in traits):
        kind = kind_of(table.cells(name))
        if kind is Kind.TEXT or (
            kind is Kind.NUMBERS and name == option and not numbers_options(name)
        ):
            texts.append(name)
        elif kind in (Kind.BITS, Kind.CATEGORY, Kind.PHRASES, Kind.LISTS):
            return ()
    tasks = tasks_in(table, layout)
    things = [
        name
        for name, cells in zip(texts, map(table.cells, texts), strict=True)
        if len(set(cells)) < len(cells) or name == option
        if all(len({cells[row] for row in task}) == len(task) for task in tasks)
    ]
    return tuple(things) if len(things) == 1 else ()


def _never_chosen_without(found: Alternatives, groups: Ints, chosen: Bools) -> list[str]:
    """Such an item is either decisive, or a column of what was on offer under another name."""
    flags = [
        (a.name, own.start) for a, own in with_columns(found.attributes) if isinstance(a, Flag)
    ]
    return [
        f"No option without {name!r} was ever chosen. If it marks those on offer, set available."
        for name, place in flags
        for held in [found.table[:, place] != 0]
        if held[chosen].all() and len(set(groups[~held].tolist())) >= _MANY_TASKS
    ]


def _with_none(found: Alternatives, name: str, is_none: Bools, before: list[str]) -> Alternatives:
    """Its item stands after those of the columns `before`."""
    if name in items_of(found.attributes):
        raise InputError(f"{name!r} is both an item and the option of none; rename the item")
    later = found.roles.keys() - set(before)
    first = list(takewhile(lambda attribute: attribute.name not in later, found.attributes))
    table = np.zeros((len(is_none), found.table.shape[1]), found.table.dtype)
    table[~is_none] = found.table
    return replace(
        found,
        attributes=(*first, NoneOption(name), *found.attributes[len(first) :]),
        table=np.insert(table, len(items_of(first)), is_none, axis=1),
    )
