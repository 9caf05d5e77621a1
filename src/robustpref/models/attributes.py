"""What an interview asks about when there is no model yet, and random alternatives of it."""

from collections.abc import Iterable, Mapping, Sequence
from math import floor, log10
from typing import Self

import numpy as np
from pydantic import ConfigDict, model_validator

from robustpref.core.arrays import Floats, Rows
from robustpref.core.names import DIRECTIONS, fold
from robustpref.core.options import Listed, Name, Section, validated
from robustpref.core.options import Number as Amount
from robustpref.readers.roles import Directions
from robustpref.subsets.data.alternatives import item_names
from robustpref.subsets.data.attributes import (
    LARGEST_NUMBER,
    Attribute,
    Category,
    Flag,
    Number,
    items_of,
    numbers_in,
    with_columns,
)

_STEPS = 10  # At least, across a range.


class _Start(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    items: tuple[Name, ...]
    levels: dict[Name, tuple[Name, ...]]
    ranges: dict[Name, tuple[Amount, Amount]]
    numbers: Directions
    linear: Listed[Name] | tuple[()]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name, values in self.levels.items():
            if len(set(map(fold, values))) < max(len(values), 2):
                raise ValueError(f"{name!r} needs two levels or more, each of them once")
        for name, (low, high) in self.ranges.items():
            if not -LARGEST_NUMBER <= low < high <= LARGEST_NUMBER:
                raise ValueError(f"the range of {name!r} must go from a lower number to a higher")
        for name in [*self.numbers, *self.linear]:
            if fold(name) not in map(fold, [*self.ranges, *self.items]):
                raise ValueError(f"the number {name!r} needs a range")
        return self


def attributes_from(
    items: Iterable[str] | None,
    levels: Mapping[str, Sequence[str]] | None,
    ranges: Mapping[str, Sequence[float]] | None,
    numbers: Mapping[str, str] | None,
    linear: Iterable[str],
) -> tuple[Attribute, ...] | None:
    """None if nothing is given."""
    if items is None and not (levels or ranges or numbers or linear):
        return None
    names = (
        item_names([], items, "items")
        if items is not None and (items or not (levels or ranges))
        else ()
    )
    given = {
        "items": names,
        "levels": levels or {},
        "ranges": ranges or {},
        "numbers": numbers or {},
        "linear": linear,
    }
    start = validated(_Start, given)
    signs = {fold(name): DIRECTIONS[direction] for name, direction in start.numbers.items()}
    straight = set(map(fold, start.linear))
    attributes = (
        *(
            Number(n, signs[fold(n)], binary=True) if fold(n) in signs else Flag(n)
            for n in start.items
        ),
        *(Category(name, values) for name, values in start.levels.items()),
        *(
            Number(n, signs.get(fold(n), 0), fold(n) in straight, span=span)
            for n, span in start.ranges.items()
        ),
    )
    for listed in (items_of(attributes), [each.name for each in attributes]):
        item_names([], listed, "items")  # No name may come twice.
    return attributes


def random_alternatives(
    attributes: Sequence[Attribute], size: int, rng: np.random.Generator
) -> Rows:
    chances = rng.random((size, len(items_of(attributes))))
    drawn = (chances < 0.5).astype(float if numbers_in(attributes) else bool)
    for attribute, own in with_columns(attributes):
        if isinstance(attribute, Category):
            drawn[:, own] = chances[:, own] == chances[:, own].max(axis=1, keepdims=True)
        elif isinstance(attribute, Number) and attribute.span:
            values = _round_values(*map(float, attribute.span))
            drawn[:, own] = values[(chances[:, own] * len(values)).astype(int)]
    return drawn


def _round_values(low: float, high: float) -> Floats:
    """A person compares 7.5 with 9 more easily than 7.4613 with 9.0248. Whole ends give whole
    numbers, since they may be a count."""
    digits = -floor(log10((high - low) / _STEPS))
    if low.is_integer() and high.is_integer() and high - low > 1:
        digits = min(digits, 0)
    inner = np.linspace(low, high, 4 * _STEPS + 1).round(digits)
    return np.unique([low, *inner.clip(low, high), high])
