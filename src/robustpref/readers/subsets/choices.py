"""A row per option of a *task*, which is a few bundles that were offered together."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from robustpref.arrays import Bools, Ints
from robustpref.errors import InputError
from robustpref.layout import SubsetsLayout
from robustpref.names import fold
from robustpref.readers.notes import rows_named
from robustpref.readers.subsets.alternatives import Alternatives, read_alternatives
from robustpref.readers.subsets.columns import Kind, kind_of
from robustpref.readers.subsets.marks import (
    Marks,
    Tasks,
    answers_in,
    best_and_worst,
    numbers_options,
    read_marks,
)
from robustpref.readers.subsets.offers import availability, none_rows
from robustpref.readers.subsets.stated import Stated, labels_in
from robustpref.readers.table import Table
from robustpref.readers.words import words_in
from robustpref.subsets.data.attributes import NoneOption, items_of
from robustpref.subsets.data.choices import BestWorst, Choices


def tasks_in(table: Table, layout: SubsetsLayout) -> list[list[int]]:
    """A group's label may come again for another respondent."""
    keys = [labels_in(table, name) for name in (layout.respondent, layout.group) if name]
    members = defaultdict(list)
    for place, key in enumerate(zip(*keys, strict=True)):
        members[key].append(place)
    return list(members.values())


def with_worst(table: Table, layout: SubsetsLayout) -> SubsetsLayout:
    """A column named so would otherwise pass for an item."""
    free = (name for name in table.header if fold(name) not in map(fold, layout.names_given))
    named = [name for name in free if words_in(name) in (["worst"], ["least"])]
    return layout.model_copy(update={"worst": named[0]}) if named and not layout.worst else layout


def read_choices(table: Table, layout: SubsetsLayout, tasks: Tasks) -> Stated:
    best, worst, roles = _read_marks(table, layout, tasks)
    available, offered = availability(table, layout, best.picked | worst)
    marker, none_name, none = none_rows(table, layout, tasks, [*roles, available or ""])
    roles |= {available: "says which options were on offer"} if available else {}
    roles |= {marker: "marks the option of none"} if marker else {}
    notes = [f"{(~offered).sum():,} options were not on offer."] * (not offered.all())

    said_none = set(best.declined)
    unanswered = [
        number
        for number, task in enumerate(tasks)
        if not (best.picked[task] | worst[task]).any() and number not in said_none
    ]
    declined = {*said_none, *(unanswered if layout.unanswered == "none" else ())}
    skipped = set(unanswered) - declined
    notes += _skipped_notes(table, layout, tasks, sorted(skipped))
    entries = []  # Each one's row, task and marks, and whether it is the option of none.
    for number, task in ((n, task) for n, task in enumerate(tasks) if n not in skipped):
        took_none = number in declined
        entries += [
            (row, number, best.picked[row] or (took_none and none[row]), worst[row], none[row])
            for row in task
            if offered[row] or (took_none and none[row])
        ]
        if declined and not none[task].any():
            entries.append((task[-1], number, took_none, False, True))
    rows, groups, *marks = np.array(sorted(entries, key=lambda e: e[0]), np.int64).reshape(-1, 5).T
    chosen, is_worst, is_none = (each.astype(bool) for each in marks)

    found = _read_bundles(table.take(rows[~is_none]), layout, list(roles), best.option)
    if is_none.any():
        found = _with_none(found, none_name, is_none)
        taken, offers = (chosen & is_none).sum(), is_none.sum()
        notes.append(f"{none_name} is the option of none, chosen in {taken:,} of {offers:,} tasks.")
    table, groups = table.take(rows), np.unique(groups, return_inverse=True)[1]
    fields: tuple[Ints, Ints, Bools] = np.array(table.rows), groups, chosen
    block = BestWorst(*fields, is_worst) if is_worst.any() else Choices(*fields)
    roles[table.spelt(str(layout.group))] = "says which options were offered together"
    return Stated(table, block, found, roles, notes)


def _read_marks(
    table: Table, layout: SubsetsLayout, tasks: Tasks
) -> tuple[Marks, Bools, dict[str, str]]:
    """The chosen rows, the worst ones, and the roles of their columns."""
    column, worst = table.spelt(str(layout.choice)), np.zeros(len(table.rows), bool)
    if not layout.worst and (both := best_and_worst(answers_in(table, column, layout))):
        best = Marks(both[0], [], "marks the best option and the worst")
        if (both[0] | both[1]).all():  # Then −1 is for all that were not chosen.
            best = best._replace(role="marks an option as chosen, with 1")
        else:
            worst = both[1]
        roles = {column: best.role}
    else:
        best = read_marks(table, column, tasks, layout)
        roles = {column: f"the choice: it {best.role}"}
    if layout.worst:
        marks = read_marks(table, layout.worst, tasks, layout)
        worst, roles[table.spelt(layout.worst)] = marks.picked, f"the worst: it {marks.role}"
    for task in tasks:
        counts = {"chosen": best.picked[task].sum(), "worst": worst[task].sum()}
        for mark, name in (("chosen", column), ("worst", layout.worst or column)):
            if counts[mark] > 1:
                advice = ". If each person has this group, set respondent" * (not layout.respondent)
                raise InputError(
                    f"column {name!r} marks {counts[mark]} as {mark}, where 1 is expected, in the "
                    f"group of {rows_named(table.unit, (table.rows[p] for p in task))}{advice}"
                )
    if (twice := best.picked & worst).any():
        raise InputError(
            f"{table.unit} {table.rows[int(twice.argmax())]} has its best as its worst too"
        )
    return best, worst, roles


def _skipped_notes(
    table: Table, layout: SubsetsLayout, tasks: Tasks, skipped: list[int]
) -> list[str]:
    where = rows_named(table.unit, (table.rows[tasks[number][0]] for number in skipped))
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
    """The options may be single things from a long list, named in the one column of text."""
    free = [
        name for name in table.header if fold(name) not in map(fold, [*taken, *layout.names_given])
    ]
    kinds = {name: kind_of(table.cells(name)) for name in free}
    things = [name for name, kind in kinds.items() if kind is Kind.TEXT]
    things = [option] if option in things else [n for n in things if _shuffled(table, n, layout)]
    plain = {Kind.BITS, Kind.CATEGORY, Kind.PHRASES, Kind.LISTS}.isdisjoint(kinds.values())
    if plain and len(things) == 1 and not (layout.sides or layout.items or layout.requested):
        layout = layout.model_copy(update={"categories": tuple(things)})
    found = read_alternatives(table, layout, taken)
    numbering = dict.fromkeys(filter(numbers_options, found.ignored), "the options' numbers")
    return replace(found, ignored=found.ignored | numbering)


def _shuffled(table: Table, column: str, layout: SubsetsLayout) -> bool:
    """Whether its values come again, but never within a task."""
    cells = table.cells(column)
    apart = all(len({cells[row] for row in task}) == len(task) for task in tasks_in(table, layout))
    return apart and len(set(cells)) < len(cells)


def _with_none(found: Alternatives, name: str, is_none: Bools) -> Alternatives:
    if name in items_of(found.attributes):
        raise InputError(f"{name!r} is both an item and the option of none; rename the item")
    table = np.zeros((len(is_none), found.table.shape[1] + 1), bool)
    table[~is_none, :-1], table[:, -1] = found.table, is_none
    return replace(found, attributes=(*found.attributes, NoneOption(name)), table=table)
