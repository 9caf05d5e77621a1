"""The `subsets` section of the config."""

import re
from collections.abc import Mapping
from itertools import product
from math import comb
from pathlib import Path
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    model_serializer,
    model_validator,
)

from robustpref.layout import SubsetsLayout
from robustpref.options import (
    BAYESIAN,
    METHODS,
    PAPER_METHODS,
    Count,
    Grid,
    Integer,
    Listed,
    Method,
    Name,
    Nullable,
    Options,
    Section,
    Share,
)
from robustpref.pipeline.engine.sections import UserFile, check_distinct
from robustpref.subsets.data.limits import MAX_ALTERNATIVES, MAX_GENERATED_ITEMS, MAX_PAIRS

T = TypeVar("T")
Cell = dict[str, Any]  # One value for each swept parameter.

GENERATOR_PARAMETERS = ("n_items", "alpha", "p", "t", "noise")


class Level(Section, Generic[T]):
    """A swept value. Written `{alone: x}`, it is crossed only with the plain values of the other
    parameters, and only at the largest |R|."""

    value: T
    alone: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, written: Any) -> Any:
        if not isinstance(written, Mapping):
            return {"value": written}
        if set(written) != {"alone"}:
            raise ValueError("should be a number, or {alone: number}")
        return {"value": written["alone"], "alone": True}

    @model_serializer
    def _as_written(self) -> Any:
        return {"alone": self.value} if self.alone else self.value


def _levels(plain: float, alone: float) -> Any:
    return (plain, {"alone": alone})


class Sweep(Section):
    model_config = ConfigDict(validate_default=True)

    protocol: Grid[Literal["pairs", "tiers"]] = ("pairs", "tiers")
    n_items: Listed[Level[Annotated[Integer, Field(ge=2, le=MAX_GENERATED_ITEMS)]]] = _levels(
        8, alone=6
    )
    n_preferences: Grid[Annotated[Count, Field(le=MAX_PAIRS)]] = (50, 150, 300, 450)
    alpha: Listed[Level[Share]] = _levels(0.1, alone=0.3)
    p: Listed[Level[Share]] = _levels(0.1, alone=0.5)
    t: Listed[Level[Annotated[Integer, Field(ge=2, le=10**6)]]] = _levels(12, alone=6)
    noise: Listed[Level[Annotated[Share, Field(le=0.5)]]] = (0.0,)  # type: ignore[assignment]
    replicates: Annotated[Count, Field(le=10**6)] = 4

    def values(self, parameter: str, alone: bool = False) -> list[float]:
        return sorted({level.value for level in getattr(self, parameter) if level.alone == alone})

    def grid(self) -> dict[str, list[Any]]:
        """The values that are fully crossed."""
        plain = {name: self.values(name) for name in GENERATOR_PARAMETERS}
        return {"protocol": [*self.protocol], **plain, "n_preferences": [*self.n_preferences]}

    def cells(self) -> list[Cell]:
        grid = self.grid()
        grids = [grid] + [
            grid | {name: self.values(name, alone=True), "n_preferences": [max(self.n_preferences)]}
            for name in GENERATOR_PARAMETERS
        ]
        distinct = {values for each in grids for values in product(*each.values())}
        return [dict(zip(grid, values, strict=True)) for values in sorted(distinct)]

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        for name in GENERATOR_PARAMETERS:
            if not self.values(name):
                raise ValueError(f"{name} needs a value that is not marked alone")
        for cell in self.cells():
            size, n_subsets = cell["n_preferences"], 2 ** cell["n_items"]
            where = f"n_preferences is {size}, but at n_items {cell['n_items']}"
            if size > comb(n_subsets, 2):
                raise ValueError(f"{where} there are only {comb(n_subsets, 2)} pairs")
        return self


class Dataset(UserFile, SubsetsLayout):
    folds: Annotated[Integer, Field(ge=2, le=1_000)] = 5

    @property
    def layout(self) -> dict[str, Any]:
        """What the reader needs."""
        return self.model_dump(include={*SubsetsLayout.model_fields}, exclude_none=True)


class OwnMethod(Section):
    """A method from a file of the user's, which defines `fit`."""

    name: str
    file: Name
    options: dict[str, JsonValue] = Field(default={})

    @property
    def path(self) -> Path:
        return Path(self.file).expanduser().absolute()

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        if not re.fullmatch("[a-z][a-z0-9_]{0,39}", self.name):
            raise ValueError("a name is up to 40 lower-case letters, digits and underscores")
        if self.name in METHODS or self.name.startswith("ror_"):
            raise ValueError(f"the name {self.name!r} is kept for the package's own methods")
        return self


class Elicitation(Section):
    questions: Annotated[Count, Field(le=5_000)] = 200
    batch: Annotated[Count, Field(le=200)] = 10


def _in_standard_order(methods: tuple[Method, ...]) -> tuple[Method, ...]:
    return tuple(method for method in METHODS if method in methods)


class Subsets(Options):
    sweep: Nullable[Sweep] = Sweep()
    datasets: Annotated[tuple[Dataset, ...], BeforeValidator(lambda given: given or ())] = ()
    methods: Annotated[Listed[Method], AfterValidator(_in_standard_order)] = PAPER_METHODS
    own_methods: Annotated[tuple[OwnMethod, ...], BeforeValidator(lambda given: given or ())] = ()
    test_pairs: Annotated[Count, Field(le=10**6)] = 100
    elicitation: Nullable[Elicitation] = None

    @model_validator(mode="after")
    def _check_work(self) -> Self:
        if self.sweep is None and not self.datasets:
            raise ValueError("there is nothing to run: give a sweep or some datasets")
        if self.elicitation and self.sweep is None:
            raise ValueError("elicitation is simulated on generated data, so it needs a sweep")
        for cell in self.sweep.cells() if self.sweep and {*self.methods} - {*BAYESIAN} else ():
            size, n_items = cell["n_preferences"], cell["n_items"]
            if cell["protocol"] == "pairs" and min(2 * size, 2**n_items) > MAX_ALTERNATIVES:
                raise ValueError(
                    f"{size} pairs of {n_items} items can pass {MAX_ALTERNATIVES:,} alternatives, "
                    "which only sparse and additive take"
                )
        if len({method.name for method in self.own_methods}) < len(self.own_methods):
            raise ValueError("two of own_methods have the same name")
        if self.datasets and self.methods == ("ror_true",) and not self.own_methods:
            raise ValueError("methods has only ror_true, which does not apply to datasets")
        check_distinct((dataset.title for dataset in self.datasets), "synthetic")
        return self
