"""Named columns, however a spreadsheet saved them. Cells stay text until asked for."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NoReturn, TypeVar

from robustpref.core.errors import InputError, quoted, suggestion
from robustpref.core.names import fold
from robustpref.readers.numbers import MARKS, Amount, marks_shown, to_amount
from robustpref.readers.words import FAULTS

T = TypeVar("T")

WEIGHT = "(weight)"  # The column for the weights that a format gives its rows.
_SAMPLE = 1_000  # The cells of a column that speak for the file's decimal mark.


def unnamed(number: int) -> str:
    return f"(column {number})"


def is_unnamed(column: str) -> bool:
    return column.startswith("(column ")


@dataclass(frozen=True)
class Table:
    header: list[str]
    columns: list[Sequence[str]]
    rows: Sequence[int]  # The numbers that a spreadsheet shows. One repeats if its row was spread.
    delimiter: str = ""
    unit: str = "row"  # What messages call one.
    decimal: str | None = None  # The user's word on the decimal mark.
    titles: Mapping[str, str] = field(default_factory=dict)  # From further rows of the header.
    nominal: Collection[str] = ()  # Columns that the format declares to be categories.
    # For a column that was gathered from several: each cell's column in the file.
    origins: Mapping[str, Sequence[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    places: Sequence[int] = ()  # Each column's among the file's, from 0.

    def has(self, column: str) -> bool:
        return fold(column) in self._places

    def spelt(self, column: str) -> str:
        """The column's name as the file has it."""
        return self.header[self._place(column)]

    def cells(self, column: str) -> Sequence[str]:
        return self.columns[self._place(column)]

    def take(self, places: Iterable[int]) -> "Table":
        """Those rows, counted from 0."""
        if not (kept := list(places)):
            raise InputError("there is no preference to learn from: no row is left")
        if kept == list(range(len(self.rows))):
            return self
        return replace(
            self,
            columns=[[column[place] for place in kept] for column in self.columns],
            rows=[self.rows[place] for place in kept],
            origins={name: [own[place] for place in kept] for name, own in self.origins.items()},
        )

    def where(self, column: str, place: int) -> str:
        origins = self.origins.get(name := self.spelt(column))
        return (
            f"{self.unit} {self.rows[place]}, column {quoted(origins[place] if origins else name)}"
        )

    def refuse(self, column: str, place: int, expected: object) -> NoReturn:
        cell = self.cells(column)[place]
        found = quoted(cell) if cell else "an empty cell"
        raise InputError(f"{self.where(column, place)}: found {found}, expected {expected}")

    def parse(
        self, column: str, convert: Callable[[str], T], missing: Collection[object] = ()
    ) -> list[T]:
        """Convert each cell. `convert` raises ValueError with what it expected. A spreadsheet's
        error is no value, unless it is among the folded words of `missing`."""
        cells, values = self.cells(column), dict[str, T]()
        for cell in dict.fromkeys(cells):
            try:
                if cell in FAULTS and fold(cell) not in missing:
                    raise ValueError("a value; fill it in, or leave out this row or column")
                values[cell] = convert(cell)
            except ValueError as expected:
                self.refuse(column, cells.index(cell), expected)
        return [values[cell] for cell in cells]

    def numbers(self, column: str, counting: bool = False) -> list[float]:
        """`counting`: they are counts or weights, so 1.200 may well mean twelve hundred."""
        cells = self.cells(column)
        amounts = dict(zip(cells, self.parse(column, to_amount), strict=True))
        mark = self._decimal_mark(column, amounts, counting)
        unit = next((amount.unit for amount in amounts.values() if amount.unit), "")

        def convert(cell: str) -> float:
            own, values = amounts[cell]
            if mark not in values:
                raise ValueError("one decimal mark in the column" if values else "a number")
            if own != unit and (own or (unit == "%" and values[mark])):
                raise ValueError(f"a number in {unit}, like the first")
            return values[mark]

        return self.parse(column, convert)

    def counts(self, column: str) -> list[int]:
        numbers = self.numbers(column, counting=True)
        for place, number in enumerate(numbers):
            if not number.is_integer() or not 0 <= number <= 10**9:
                self.refuse(column, place, "a count: a whole number from 0 to a billion")
        return list(map(int, numbers))

    def weights(self, column: str, zero_allowed: bool) -> list[float]:
        weights = self.numbers(column, counting=True)
        for place, weight in enumerate(weights):
            if not 0 <= weight <= 1e12 or not (weight or zero_allowed):
                least = "from 0" if zero_allowed else "from above 0"
                self.refuse(column, place, f"a weight {least} to 1e12")
        return weights

    def _decimal_mark(self, column: str, amounts: Mapping[str, Amount], counting: bool) -> str:
        """The column decides. Where it cannot, the user does, and then the rest of the file."""
        doubtful = [cell for cell, amount in amounts.items() if amount.doubtful]
        if (shown := marks_shown(amounts.values())) or not doubtful:
            return [*shown, "."][0]
        if self.decimal:
            return MARKS[self.decimal]
        signs = {sign for cell in doubtful for sign in ".," if sign in cell}
        unit, elsewhere = amounts[doubtful[0]].unit, self._marks_in_the_file
        if signs == {","} and (unit in ("$", "£", "¥") or (counting and self.delimiter != ";")):
            return "."
        if signs == {"."} and self.delimiter != ";":
            # A point is a decimal mark as a rule, but money has no three decimals.
            plain = not counting and unit in ("", "%")
            if elsewhere == ["."] or (plain and not (self.delimiter and elsewhere == [","])):
                return "."
        elif len(signs) == len(elsewhere) == 1:
            return elsewhere[0]
        values = " or ".join(f"{value:g}" for value in amounts[doubtful[0]].values.values())
        raise InputError(
            f"{self.where(column, self.cells(column).index(doubtful[0]))}: {doubtful[0]} is "
            f"{values}, as its mark may be a thousands separator. Set decimal to point or comma"
        )

    @cached_property
    def _marks_in_the_file(self) -> list[str]:
        """Those of the columns that hold nothing but numbers."""
        samples = (set(islice(filter(None, column), _SAMPLE)) for column in self.columns)
        columns = ([to_amount(cell) for cell in sample] for sample in samples)
        return marks_shown(a for own in columns if all(each.values for each in own) for a in own)

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, name in enumerate(self.header):
            places[fold(name)].append(place)
        return dict(places)

    def _place(self, column: str) -> int:
        if not (places := self._places.get(fold(column), [])):
            raise InputError(f"no column is named {column!r}; {suggestion(column, self.header)}")
        if len(places) > 1:  # Case tells them apart, or nothing does.
            places = [place for place in places if self.header[place] == column]
        if len(places) != 1:
            raise InputError(f"more than one column is named {column!r}")
        return places[0]
