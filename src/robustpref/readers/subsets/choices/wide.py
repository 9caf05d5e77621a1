"""A row per task, with the options side by side. It is spread into a row per option."""

import re
from collections.abc import Sequence
from dataclasses import replace

from robustpref.core.errors import InputError
from robustpref.core.names import fold, some
from robustpref.readers.numbers import is_amount
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles.columns import Kind, blank_is_a_value
from robustpref.readers.subsets.choices.column_sets import Sets, find_sets
from robustpref.readers.subsets.choices.long import read_choices, tasks_in
from robustpref.readers.subsets.choices.marks import answers_in
from robustpref.readers.subsets.choices.option_names import BY_PLACE, option_key
from robustpref.readers.subsets.stated import Stated
from robustpref.readers.table import WEIGHT, Table
from robustpref.readers.words import is_bit
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past

_TASK, _OPTION = "(task)", "(place)"


def read_wide(table: Table, layout: SubsetsLayout) -> Stated | None:
    """None if no columns come in sets."""
    shared = [table.spelt(name) for name in [*layout.judging_columns, WEIGHT] if table.has(name)]
    ignored = set(map(fold, layout.ignore or ()))
    names = [name for name in table.header if name not in shared and fold(name) not in ignored]
    answers = set(answers_in(table, str(layout.choice), layout)) - {""}
    if (sets := find_sets(names, answers, layout)) is None:
        return None
    named = not sets.keys.isdisjoint(map(option_key, answers))
    if not (named or sets.numbered or layout.option_names):
        raise InputError(
            f"column {layout.choice!r} names none of the options {some(sets.options)}. Set "
            "option_names to them, in the order in which it counts them from 1"
        )
    long = _spread_out(table, shared, sets)
    option = layout.option or (_OPTION if named else None if sets.numbered else BY_PLACE)
    if not layout.option and sets.numbered and len(sets.columns) == 1:
        option = None  # With item1 and item2, a 2 may be the second, or the item 2.
    update = {"group": _TASK, "option": option, "ignore": (*ignored, _OPTION)}
    own = layout.model_copy(update=update)
    stated = _by_the_files_columns(
        read_choices(long, own, tasks_in(long, own)), table, sets, ignored
    )
    return replace(
        stated, notes=[f"A row per task, with the options {some(sets.options)}.", *stated.notes]
    )


def _spread_out(table: Table, shared: list[str], sets: Sets) -> Table:
    options, size = sets.options, len(table.rows)
    refuse_past(MAX_ROWS, size * len(options), "options in all")
    columns: dict[str, Sequence[str]] = {
        **{name: [cell for cell in table.cells(name) for _ in options] for name in shared},
        _TASK: [str(task) for task in range(size) for _ in options],
        _OPTION: options * size,
    }
    for name, own in sets.columns.items():
        if fold(name) in map(fold, columns):
            raise InputError(f"{name!r} is both a column and a set of columns; rename one")
        cells = {cell for column in own.values() for cell in table.cells(column) if cell}
        absent = ["0" if all(is_amount(cell) or is_bit(cell) for cell in cells) else "none"] * size
        by_option = [table.cells(own[option]) if option in own else absent for option in options]
        columns[name] = [cell for row in zip(*by_option, strict=True) for cell in row]
    # People may like the car as such, but not the second option.
    if not sets.numbered and len({re.sub(r"\d+", "", option) for option in options}) > 1:
        columns.setdefault("option", columns[_OPTION])
    long = replace(
        table,
        header=list(columns),
        columns=list(columns.values()),
        rows=[row for row in table.rows for _ in options],
        origins={n: [own.get(o, n) for o in options] * size for n, own in sets.columns.items()},
        nominal=[n for n, own in sets.columns.items() if set(own.values()) <= set(table.nominal)],
    )
    # A task with fewer options leaves some blank.
    attributes = [columns[name] for name in sets.columns]
    if all(map(blank_is_a_value, attributes)):
        return long
    return long.take(place for place, row in enumerate(zip(*attributes, strict=True)) if any(row))


def _by_the_files_columns(stated: Stated, table: Table, sets: Sets, ignored: set[str]) -> Stated:
    """The roles of the gathered columns, as those of the columns that they came from."""
    found, roles, reasons = stated.alternatives, {}, {}
    known = {**found.roles, **stated.roles}
    homes = {c: (name, option) for name, own in sets.columns.items() for option, c in own.items()}
    for column in (column for column in table.header if column != WEIGHT):
        name, option = homes.get(column, (column, ""))
        if name in known and (option or name in stated.roles):
            roles[column] = f"{name} of option {option}: " * bool(option) + known[name]
        elif option:
            reasons[column] = found.ignored[name]
        elif not stated.table.has(column):
            lone = "no column like it for each option"
            reasons[column] = Kind.IGNORED.value if fold(column) in ignored else lone
    return replace(stated, alternatives=replace(found, roles={}, ignored=reasons), roles=roles)
