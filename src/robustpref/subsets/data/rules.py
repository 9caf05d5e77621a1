"""Which items go together. A rule limits what is proposed, and never what may be asked about."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from robustpref.core.arrays import Bools, Rows


@dataclass(frozen=True)
class Rule(ABC):
    among: tuple[int, ...]  # Places among the items.

    @abstractmethod
    def condition(self, held: Any) -> Any:
        """`held[item]` is an integer program's variable, or 0 and 1 for some alternatives."""

    @abstractmethod
    def describe(self, items: Sequence[str]) -> str: ...

    def _count(self, held: Any) -> Any:
        return sum(held[item] for item in self.among)

    def _names(self, items: Sequence[str]) -> str:
        return ", ".join(items[item] for item in self.among)


@dataclass(frozen=True)
class AtMostOne(Rule):
    def condition(self, held: Any) -> Any:
        return self._count(held) <= 1

    def describe(self, items: Sequence[str]) -> str:
        return f"at most one of {self._names(items)}"


@dataclass(frozen=True)
class ExactlyOne(Rule):
    def condition(self, held: Any) -> Any:
        return self._count(held) == 1

    def describe(self, items: Sequence[str]) -> str:
        return f"exactly one of {self._names(items)}"


@dataclass(frozen=True)
class OnlyWith(Rule):
    item: int

    def condition(self, held: Any) -> Any:
        return self._count(held) >= held[self.item]

    def describe(self, items: Sequence[str]) -> str:
        return f"{items[self.item]} only with one of {self._names(items)}"


def possible(table: Rows, rules: Sequence[Rule]) -> Bools:
    """Per row."""
    held = (table.T != 0).astype(np.int64)
    return np.all([np.ones(len(table), bool), *(rule.condition(held) for rule in rules)], axis=0)
