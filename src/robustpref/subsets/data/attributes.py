"""What describes an alternative. Each attribute stands for one or more items, side by side."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, ClassVar

from robustpref.core.arrays import Bools, Rows
from robustpref.core.names import DIRECTIONS

# Draws whether each alternative holds an item, given that it holds no earlier one of its attribute.
DrawItem = Callable[[int], Rows]

LARGEST_NUMBER = 1e100


@dataclass(frozen=True)
class Attribute(ABC):
    name: str

    stands_alone: ClassVar[bool] = False  # Whether its item is a whole alternative, and no bundle.

    @property
    @abstractmethod
    def items(self) -> tuple[str, ...]: ...

    @property
    def adds_to_size(self) -> bool:
        """Whether a limit on the size of a bundle counts its items."""
        return False

    def names(self, own: Rows) -> list[str]:
        """What an alternative with these cells has, in words."""
        return list(compress(self.items, own))

    def conditions(self, signs: Rows) -> list[tuple[str, bool]]:
        """What a term with these signs asks for, and whether that must be present."""
        return [
            (item, bool(sign > 0)) for item, sign in zip(self.items, signs, strict=True) if sign
        ]

    def rules(self, held: Sequence[Any] | Bools) -> dict[str, Any]:
        """What an alternative must meet, in words and as a linear condition on these items.

        `held` is 0 and 1 to check an alternative, or an integer program's variables to find one.
        """
        return {}

    @abstractmethod
    def draw(self, draw_item: DrawItem, held: Rows) -> None:
        """Fill in its columns of some random alternatives, so that they meet the rules."""


@dataclass(frozen=True)
class Flag(Attribute):
    """An item that is present or absent."""

    @property
    def items(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def adds_to_size(self) -> bool:
        return True

    def draw(self, draw_item: DrawItem, held: Rows) -> None:
        held[:, 0] = draw_item(0)


@dataclass(frozen=True)
class Category(Attribute):
    """An item for each value, of which an alternative has exactly one."""

    values: tuple[str, ...]

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={value}" for value in self.values)

    def rules(self, held: Sequence[Any] | Bools) -> dict[str, Any]:
        return {f"exactly one of {', '.join(self.items)}": sum(held) == 1}

    def draw(self, draw_item: DrawItem, held: Rows) -> None:
        for value in range(len(self.values) - 1):
            held[:, value] = draw_item(value).astype(bool) & ~held.any(axis=1)
        held[:, -1] = ~held.any(axis=1)


@dataclass(frozen=True)
class NoneOption(Attribute):
    """Taking none of the bundles on offer. It has a utility of its own, and is never proposed."""

    stands_alone = True

    @property
    def items(self) -> tuple[str, ...]:
        return (self.name,)

    def rules(self, held: Sequence[Any] | Bools) -> dict[str, Any]:
        return {f"either {self.name} alone, or other items without it": held[0] == 0}

    def draw(self, draw_item: DrawItem, held: Rows) -> None:
        held[:] = False


@dataclass(frozen=True)
class Number(Attribute):
    """One column that holds the number itself, in the user's units."""

    direction: int = 0  # A value of DIRECTIONS.
    linear: bool = False
    binary: bool = False  # It is an item with a direction, so it is written like any other item.
    span: tuple[float, ...] = ()  # The range to ask about, if the user gave one.

    @property
    def items(self) -> tuple[str, ...]:
        return (self.name,)

    @property
    def adds_to_size(self) -> bool:
        return self.binary

    @property
    def stated(self) -> str:
        """As the user would give it."""
        return f"{self.name}={next(w for w, sign in DIRECTIONS.items() if sign == self.direction)}"

    def names(self, own: Rows) -> list[str]:
        if self.binary and own[0] in (0, 1):
            return super().names(own)
        return [f"{self.name}={repr(float(own[0]) + 0).removesuffix('.0')}"]

    def conditions(self, signs: Rows) -> list[tuple[str, bool]]:
        """A term grows toward the better end."""
        if self.binary:
            return [(self.name, self.direction >= 0)] if signs[0] else []
        return (
            [(f"{'low' if self.direction < 0 else 'high'} {self.name}", True)] if signs[0] else []
        )

    def draw(self, draw_item: DrawItem, held: Rows) -> None:
        held[:, 0] = draw_item(0)


def flags(names: Iterable[str]) -> tuple[Attribute, ...]:
    return tuple(map(Flag, names))


def items_of(attributes: Iterable[Attribute]) -> tuple[str, ...]:
    return tuple(item for attribute in attributes for item in attribute.items)


def standing_alone(attributes: Iterable[Attribute]) -> list[bool]:
    """Per item."""
    return [attribute.stands_alone for attribute in attributes for _ in attribute.items]


def with_columns(attributes: Iterable[Attribute]) -> Iterator[tuple[Attribute, slice]]:
    """Each attribute, and where its items stand among all of them."""
    start = 0
    for attribute in attributes:
        yield attribute, slice(start, start := start + len(attribute.items))


def numbers_in(attributes: Iterable[Attribute]) -> dict[int, Number]:
    """By their places among the items."""
    return {own.start: each for each, own in with_columns(attributes) if isinstance(each, Number)}
