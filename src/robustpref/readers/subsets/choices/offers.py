"""Rows of a choice that are no bundle on offer: "none of these", and what was not available."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError, suggestion
from robustpref.layout import SubsetsLayout
from robustpref.names import fold
from robustpref.readers.subsets.bundles.attributes import bits
from robustpref.readers.subsets.bundles.columns import Kind, blank_is_a_value, kind_of
from robustpref.readers.subsets.choices.option_names import Tasks, means_none, numbers_options
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_absent, key_of, words_in

_AVAILABLE = re.compile(r"(is |was )?(av|avail|available|availability|offered|on offer|shown)")
_MAY_BE = re.compile(r"avail|offered|stock|sold out")


class NoneRows(NamedTuple):
    marked: Bools
    name: str = "None"  # Of that option, among the items.
    column: str | None = None  # One that does nothing but mark them.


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


def none_rows(table: Table, layout: SubsetsLayout, tasks: Tasks, taken: list[str]) -> NoneRows:
    """A column may mark them by its name. Or else they lack attributes, and a cell may say so."""
    if layout.none:
        return _declared(table, layout.none, str(layout.choice))
    names = [name for name in _free(table, layout) if name not in taken]
    for name in filter(means_none, names):
        if kind_of(table.cells(name)) is Kind.BITS:
            marked = bits(table, [name], name, "").held[:, 0]
            if marked.any() and _once_at_most(marked, tasks):
                return NoneRows(marked, name, name)
    varying = {name: table.cells(name) for name in names if _varies(table.cells(name), tasks)}
    described = [cells for name, cells in varying.items() if not numbers_options(name)]
    for name, cells in varying.items() if len(varying) > 1 else ():
        if words := [cell for cell in dict.fromkeys(cells) if means_none(cell)]:
            marked = np.array([cell in words for cell in cells])
            beside = {own[row] for own in described for row in np.flatnonzero(marked).tolist()}
            usual = 2 * marked.sum() > len(tasks) and _once_at_most(marked, tasks)
            if usual and all(map(_is_nothing, beside)):
                return NoneRows(marked, f"{name}={words[0]}")
    blank = np.array([not any(row) for row in zip(*described, strict=True)], bool)
    in_each = blank.any() and all(blank[task].sum() == 1 for task in tasks)
    if in_each and not all(map(blank_is_a_value, described)):
        return NoneRows(blank)
    return NoneRows(np.zeros(len(table.rows), bool))


def _declared(table: Table, given: str, choice: str) -> NoneRows:
    if table.has(given) or "=" not in given:
        column = table.spelt(given)
        return NoneRows(bits(table, [column], column, "").held[:, 0], column, column)
    column, _, value = map(str.strip, given.partition("="))
    if fold(column) == fold(choice):  # An answer, and no row.
        return NoneRows(np.zeros(len(table.rows), bool))
    cells = table.cells(column)
    if not (marked := np.array([key_of(cell) == key_of(value) for cell in cells])).any():
        raise InputError(f"no row has {given}; {suggestion(value, dict.fromkeys(cells))}")
    return NoneRows(marked, f"{table.spelt(column)}={cells[int(marked.argmax())]}")


def _free(table: Table, layout: SubsetsLayout) -> list[str]:
    """The columns to which the user has given no other job."""
    named = [*layout.judging_columns, *(layout.items or ()), *(layout.ignore or ())]
    return [name for name in table.header if fold(name) not in map(fold, named)]


def _varies(cells: Sequence[str], tasks: Tasks) -> bool:
    return any(cells[row] != cells[task[0]] for task in tasks for row in task)


def _is_nothing(cell: str) -> bool:
    return fold(cell) in ("", *MISSING) or is_absent(cell) or means_none(cell)


def _once_at_most(marked: Bools, tasks: Tasks) -> bool:
    return all(marked[task].sum() <= 1 for task in tasks)
