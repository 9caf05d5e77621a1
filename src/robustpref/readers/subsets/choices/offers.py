"""Rows of a choice that are no bundle on offer: "none of these", and what was not available."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold, words_in
from robustpref.readers.numbers import is_amount
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.bundles.attributes import bits
from robustpref.readers.subsets.bundles.columns import Kind, blank_is_a_value, kind_of
from robustpref.readers.subsets.choices.option_names import Tasks, means_none, numbers_options
from robustpref.readers.table import Table
from robustpref.readers.words import MISSING, is_absent, is_bit, is_present, key_of

_AVAILABLE = re.compile(r"(is |was )?(av|avail|available|availability|offered|on offer|shown)")
_NEGATIVE = re.compile(r"(is |was )?((un|not )(available|offered|shown)|sold out|out of stock)")
_MAY_BE = re.compile(r"avail|\bav\b|offered|stock|displayed|feasible|choice ?set")
_DECLINING = re.compile(r"\b(not|none|no|neither)\b|n't")


class NoneRows(NamedTuple):
    marked: Bools
    name: str = "None"  # Of that option, among the items.
    column: str | None = None  # One that does nothing but mark them.


def availability(table: Table, layout: SubsetsLayout, picked: Bools) -> tuple[str | None, Bools]:
    """The column that says which rows were on offer, and those rows."""
    if (column := layout.available or _availability_by_name(table, layout, picked)) is None:
        return None, np.ones(len(picked), bool)
    offered = _offered(table, column)
    if (picked & ~offered).any():
        raise InputError(
            f"{table.where(column, int((picked & ~offered).argmax()))}: this option was chosen, "
            "though it was not on offer. If the column is an item, list the items under items"
        )
    return table.spelt(column), offered


def _offered(table: Table, column: str) -> Bools:
    negative = _NEGATIVE.fullmatch(" ".join(words_in(column))) is not None
    return bits(table, [column], column, "").held[:, 0] != negative


def _availability_by_name(table: Table, layout: SubsetsLayout, picked: Bools) -> str | None:
    """A column so named is an item after all, if options without it are often chosen."""
    for name in _free(table, layout):
        words = " ".join(words_in(name))
        plain = _AVAILABLE.fullmatch(words) or _NEGATIVE.fullmatch(words)
        if (plain or _MAY_BE.search(words)) and kind_of(table.cells(name)) is Kind.BITS:
            offered = _offered(table, name)
            if plain and 10 * (picked & ~offered).sum() <= picked.sum():
                return name
            if offered[picked].all() and not offered.all():
                raise InputError(
                    f"column {name!r} may say which options were on offer, since all that were "
                    "chosen have it. Name it under available, or list the items under items"
                )
    return None


def none_rows(table: Table, layout: SubsetsLayout, tasks: Tasks, taken: list[str]) -> NoneRows:
    """A column may mark them by its name. Or else they show by lacking attributes."""
    if layout.none:
        return _declared(table, layout.none, str(layout.choice))
    free = {name: table.cells(name) for name in _free(table, layout) if name not in taken}
    for name in filter(means_none, free):
        if kind_of(free[name]) is Kind.BITS:
            marked = bits(table, [name], name, "").held[:, 0]
            if marked.any() and _once_at_most(marked, tasks):
                return NoneRows(marked, name, name)
    varying = {name: cells for name, cells in free.items() if _varies(cells, tasks)}
    for cells in varying.values():
        for value, count in Counter(cells).items():
            if 2 * count > len(tasks) >= count and _is_nothing(value):
                marked = np.array([cell == value for cell in cells])
                if _once_at_most(marked, tasks) and (found := _if_bare(varying, marked)):
                    return found
    return NoneRows(np.zeros(len(table.rows), bool))


def _if_bare(columns: Mapping[str, Sequence[str]], marked: Bools) -> NoneRows | None:
    """If those rows have no attribute. That takes two signs: one 0 is not enough, since walking
    costs nothing, but a blank or a 0 in a column of names is."""
    found, signs = NoneRows(marked), 0
    for name, cells in columns.items():
        inside, outside = (set(compress(cells, rows.tolist())) for rows in (marked, ~marked))
        apart, [value, *others] = inside.isdisjoint(outside), inside
        if apart and not others and _declines(value):
            found, signs = found._replace(name=f"{name}={value}"), signs + min(len(columns), 2)
        elif numbers_options(name):
            continue
        elif apart and all(map(is_present, inside)) and all(map(_is_nothing, outside)):
            found = NoneRows(marked, name, name)
        elif not all(map(_is_nothing, inside)):
            return None
        elif apart and not any(map(is_absent, inside)):
            signs += 2 * (not blank_is_a_value(cells))
        elif apart and not all(map(is_bit, outside)):
            signs += 1 if all(map(is_amount, outside)) else 2
    return found if signs > 1 else None


def _declines(cell: str) -> bool:
    return means_none(cell) or (bool(_DECLINING.search(fold(cell))) and not is_bit(cell))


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
