"""Rows of a choice that are no bundle on offer: "none of these", and what was not available."""

import re

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError, suggestion
from robustpref.layout import SubsetsLayout
from robustpref.names import fold
from robustpref.readers.subsets.attributes import bits
from robustpref.readers.subsets.columns import Kind, blank_is_a_value, kind_of
from robustpref.readers.subsets.marks import Tasks, means_none, numbers_options
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_absent, key_of, words_in

_AVAILABLE = re.compile(r"(is |was )?(av|avail|available|availability|offered|on offer|shown)")
_MAY_BE = re.compile(r"avail|offered|stock|sold out")


def availability(table: Table, layout: SubsetsLayout, picked: Bools) -> tuple[str | None, Bools]:
    """The column that says which rows were on offer, and those rows."""
    column = layout.available
    for name in () if column else _free(table, layout):
        words = " ".join(words_in(name))
        if not (_AVAILABLE.fullmatch(words) or _MAY_BE.search(words)):
            continue
        if kind_of(table.cells(name)) is Kind.BITS:
            held = bits(table, [name], name, "").held[:, 0]
            if _AVAILABLE.fullmatch(words):
                column = name
            elif len(set(held[picked])) == 1 < len(set(held)):
                raise InputError(
                    f"column {name!r} may say which options were on offer, since it is the same "
                    "for all that were chosen. Name it under available, with 1 for those on offer; "
                    "or list the items under items"
                )
    if column is None:
        return None, np.ones(len(picked), bool)
    offered = bits(table, [column], column, "").held[:, 0]
    if (picked & ~offered).any():
        raise InputError(
            f"{table.where(column, int((picked & ~offered).argmax()))}: this option was chosen, "
            "though it was not on offer. If the column is an item, list the items under items"
        )
    return table.spelt(column), offered


def none_rows(
    table: Table, layout: SubsetsLayout, tasks: Tasks, taken: list[str]
) -> tuple[str | None, str, Bools]:
    """Any column that only marks "none of these", the name of that option, and its rows."""
    if layout.none:
        return _declared(table, layout)
    names = [name for name in _free(table, layout) if name not in taken]
    for name in filter(means_none, names):
        if kind_of(table.cells(name)) is Kind.BITS:
            marked = bits(table, [name], name, "").held[:, 0]
            if marked.any() and _once_at_most(marked, tasks):
                return name, name, marked
    # Or else it is a row without attributes, which may say so in one cell.
    varying = [name for name in names if any(len(set(_within(table, name, t))) > 1 for t in tasks)]
    described = [name for name in varying if not numbers_options(name)]
    empty = np.all([_holds_nothing(table, name) for name in described], axis=0)
    for name in varying if len(varying) > 1 else ():
        for cell in filter(means_none, dict.fromkeys(cells := table.cells(name))):
            marked = np.array([fold(other) == fold(cell) for other in cells])
            usual = 2 * marked.sum() > len(tasks) and _once_at_most(marked, tasks)
            if usual and (empty | ~marked).all():
                return None, f"{name}={cell}", marked
    blank = np.all([[not cell for cell in table.cells(name)] for name in described], axis=0)
    if not all(blank_is_a_value(table.cells(name)) for name in described) and all(
        blank[task].sum() == 1 for task in tasks
    ):
        return None, "None", blank
    return None, "None", np.zeros(len(table.rows), bool)


def _declared(table: Table, layout: SubsetsLayout) -> tuple[str | None, str, Bools]:
    if table.has(given := str(layout.none)) or "=" not in given:
        return table.spelt(given), table.spelt(given), bits(table, [given], given, "").held[:, 0]
    column, _, value = map(str.strip, given.partition("="))
    cells = table.cells(column)
    if fold(column) == fold(str(layout.choice)):  # An answer, and no row.
        return None, "None", np.zeros(len(cells), bool)
    if not (marked := np.array([key_of(cell) == key_of(value) for cell in cells])).any():
        raise InputError(f"no row has {given}; {suggestion(value, dict.fromkeys(cells))}")
    return None, f"{table.spelt(column)}={cells[int(marked.argmax())]}", marked


def _free(table: Table, layout: SubsetsLayout) -> list[str]:
    """The columns to which the user has given no other job."""
    named = [*layout.judging_columns, *(layout.items or ()), *(layout.ignore or ())]
    return [name for name in table.header if fold(name) not in map(fold, named)]


def _within(table: Table, column: str, task: list[int]) -> list[str]:
    cells = table.cells(column)
    return [cells[place] for place in task]


def _holds_nothing(table: Table, column: str) -> list[bool]:
    cells = table.cells(column)
    nothing = {c for c in set(cells) if fold(c) in ("", *MISSING) or is_absent(c) or means_none(c)}
    return [cell in nothing for cell in cells]


def _once_at_most(marked: Bools, tasks: Tasks) -> bool:
    return all(marked[task].sum() <= 1 for task in tasks)
