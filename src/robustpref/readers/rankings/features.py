"""Columns of features as numbers: a column of text becomes a 0/1 column per value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError, suggestion
from robustpref.core.names import fold
from robustpref.readers.cells import FAULTS, is_amount
from robustpref.readers.table import Table

_MAX_CATEGORIES = 100


@dataclass(frozen=True)
class Encoding:
    categories: Mapping[str, Sequence[str]]  # By column. Empty for one of numbers.

    @classmethod
    def of(cls, table: Table, columns: Sequence[str]) -> Self:
        """A column that is mostly numbers is numeric, so that a stray cell in it is refused."""
        categories = {}
        for column in columns:
            cells = [cell for cell in table[column] if cell and cell not in FAULTS]
            nominal = table.spelt(column) in table.nominal and not {*cells} <= {"0", "1"}
            numeric = 2 * sum(map(is_amount, cells)) >= len(cells) and not nominal
            categories[column] = [] if numeric else sorted(set(map(fold, cells)))
            if len(categories[column]) > _MAX_CATEGORIES:
                raise InputError(f"the feature {column!r} has over {_MAX_CATEGORIES} text values")
        return cls(categories)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(
            name
            for column, values in self.categories.items()
            for name in [f"{column}={value}" for value in values] or [column]
        )

    def apply(self, table: Table) -> Floats:
        return np.column_stack([self._column(table, column) for column in self.categories])

    def _column(self, table: Table, column: str) -> Floats:
        if not (values := self.categories[column]):
            return table.numbers(column)

        def place(cell: str) -> int:
            if fold(cell) not in values:
                raise ValueError(f"a value seen in training; {suggestion(fold(cell), values)}")
            return values.index(fold(cell))

        return np.eye(len(values))[table.parse(column, place, int)]
