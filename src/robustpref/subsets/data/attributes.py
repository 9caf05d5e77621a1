"""What describes an alternative. Each attribute stands for one or more items, side by side."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from robustpref.arrays import Bools

# Draws whether each alternative holds an item, given that it holds no earlier one of its attribute.
DrawItem = Callable[[int], Bools]


@dataclass(frozen=True)
class Attribute(ABC):
    name: str

    adds_to_size: ClassVar[bool]  # Whether a limit on the size of a bundle counts its items.
    stands_alone: ClassVar[bool] = False  # Whether its item is a whole alternative, and no bundle.

    @property
    @abstractmethod
    def items(self) -> tuple[str, ...]: ...

    def rules(self, held: Sequence[Any] | Bools) -> dict[str, Any]:
        """What an alternative must meet, in words and as a linear condition on these items.

        `held` is 0 and 1 to check an alternative, or an integer program's variables to find one.
        """
        return {}

    @abstractmethod
    def draw(self, draw_item: DrawItem, held: Bools) -> None:
        """Fill in its columns of some random alternatives, so that they meet the rules."""


@dataclass(frozen=True)
class Flag(Attribute):
    """An item that is present or absent."""

    adds_to_size = True

    @property
    def items(self) -> tuple[str, ...]:
        return (self.name,)

    def draw(self, draw_item: DrawItem, held: Bools) -> None:
        held[:, 0] = draw_item(0)


@dataclass(frozen=True)
class Category(Attribute):
    """An item for each value, of which an alternative has exactly one."""

    values: tuple[str, ...]

    adds_to_size = False

    @property
    def items(self) -> tuple[str, ...]:
        return tuple(f"{self.name}={value}" for value in self.values)

    def rules(self, held: Sequence[Any] | Bools) -> dict[str, Any]:
        return {f"exactly one of {', '.join(self.items)}": sum(held) == 1}

    def draw(self, draw_item: DrawItem, held: Bools) -> None:
        for value in range(len(self.values) - 1):
            held[:, value] = draw_item(value) & ~held.any(axis=1)
        held[:, -1] = ~held.any(axis=1)


@dataclass(frozen=True)
class NoneOption(Attribute):
    """Taking none of the bundles on offer. It has a utility of its own, and is never proposed."""

    adds_to_size, stands_alone = False, True

    @property
    def items(self) -> tuple[str, ...]:
        return (self.name,)

    def rules(self, held: Sequence[Any] | Bools) -> dict[str, Any]:
        return {f"either {self.name} alone, or other items without it": held[0] == 0}

    def draw(self, draw_item: DrawItem, held: Bools) -> None:
        held[:] = False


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
