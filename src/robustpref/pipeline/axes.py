"""A method's setting that is given as a list, and so becomes an axis of the experiment."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import PrivateAttr, model_serializer, model_validator

from robustpref.core.errors import InputError
from robustpref.core.options import Section
from robustpref.pipeline.engine.stages import Stage

Axes = Mapping[str, tuple[Any, ...]]

_MOST_COMBINATIONS = 10_000
_MOST_RUNS = 400  # A command line has room for their names.


class Run(NamedTuple):
    """A method at one value of each axis that it depends on."""

    method: str
    values: Mapping[str, Any]
    stages: Sequence[Stage]  # The last one gives its answers.


class Swept(Section):
    """Its field holds the first value of such a list, and `axes` all of them."""

    sweepable: ClassVar[Mapping[str, bool]]  # With whether a single value is itself a list.
    _axes: dict[str, tuple[Any, ...]] = PrivateAttr(default={})

    @property
    def axes(self) -> Axes:
        return self._axes

    def combinations(self, among: Collection[str]) -> Iterator[dict[str, Any]]:
        """Of the values of those settings. The first is that of the fields."""
        names = [name for name in self._axes if name in among]
        for values in product(*map(self._axes.__getitem__, names)):
            yield dict(zip(names, values, strict=True))

    @model_validator(mode="wrap")
    @classmethod
    def _from_lists(cls, written: Any, check: Callable[[Any], Self]) -> Self:
        if not isinstance(written, Mapping):
            return check(written)
        lists = {
            name: values
            for name, is_grid in cls.sweepable.items()
            if isinstance(values := written.get(name), list | tuple)
            and (not is_grid or any(isinstance(each, list | tuple) for each in values))
        }
        if empty := [name for name, values in lists.items() if not values]:
            raise ValueError(f"{empty[0]} is empty")
        if prod(map(len, lists.values())) > _MOST_COMBINATIONS:
            raise ValueError(f"the lists of settings make over {_MOST_COMBINATIONS:,} combinations")
        first = {**written, **{name: values[0] for name, values in lists.items()}}
        section = check(first)
        section._axes = {
            name: tuple(dict.fromkeys(getattr(check(first | {name: v}), name) for v in values))
            for name, values in lists.items()
        }
        return section

    @model_serializer(mode="wrap")
    def _with_lists(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        return dump(self) | json.loads(json.dumps(self._axes))


def variant_columns(axes: Collection[str], values: Mapping[str, Any]) -> dict[str, Any]:
    """A run's value on each axis, or null on those that it ignores; and those values in words."""
    plain = {
        k: json.dumps(v) if isinstance(v, list | tuple | dict) else v for k, v in values.items()
    }
    words = (f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in plain.items())
    return {"variant": ", ".join(words), **dict.fromkeys(axes), **plain}


def refuse_too_many(runs: Sequence[Run]) -> None:
    if len(runs) > _MOST_RUNS:
        raise InputError(
            f"the lists of settings make {len(runs):,} runs, past the limit of {_MOST_RUNS}. "
            "Split them among named experiments"
        )


def varied_axes(runs: Sequence[Run]) -> list[str]:
    """Those on which some method has more than one value."""
    taken = {(axis, json.dumps(value)): None for run in runs for axis, value in run.values.items()}
    return [axis for axis, count in Counter(axis for axis, _ in taken).items() if count > 1]
