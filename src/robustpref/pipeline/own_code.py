"""A researcher's own code: how the config names it, and how a job loads it."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from copy import deepcopy
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from inspect import signature
from itertools import product
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, Self, TypeVar

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from robustpref.core.errors import InputError
from robustpref.core.options import Listed, Name, Section
from robustpref.pipeline.engine.keys import digest, watch_imports

T = TypeVar("T")
Several = Annotated[tuple[T, ...], BeforeValidator(lambda given: given or ())]


class OwnCode(Section):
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
        return self


class OwnMethod(OwnCode):
    """A list under `options` is one value, which `fit` gets whole. Under `sweep` it is an axis."""

    sweep: dict[str, Listed[JsonValue]] = Field(default={})

    @property
    def axes(self) -> dict[str, tuple[Any, ...]]:
        return {f"{self.name}_{option}": values for option, values in self.sweep.items()}

    def variants(self) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """The options of each run, and its value on each axis."""
        for values in product(*self.sweep.values()):
            options = self.options | dict(zip(self.sweep, values, strict=True))
            yield options, dict(zip(self.axes, values, strict=True))

    @model_validator(mode="after")
    def _check_sweep(self) -> Self:
        for option in self.sweep:
            if option in self.options or not option.isidentifier():
                raise ValueError(f"{option!r} under sweep must be a name that options lacks")
        return self


class OwnMetric(OwnCode):
    higher_is_better: bool = True

    @property
    def for_a_job(self) -> dict[str, Any]:
        return {"name": self.name, "path": str(self.path), "options": self.options}


def check_names(own: Iterable[OwnCode], key: str, taken: Collection[str]) -> None:
    names = [each.name for each in own]
    if len(set(names)) < len(names):
        raise ValueError(f"two of {key} have the same name")
    if kept := [name for name in names if name in taken]:
        raise ValueError(f"in {key}, the name {kept[0]!r} is kept for the package's own")


def load_function(path: Path, usage: str) -> Callable[..., Any]:
    """`usage` is such as `fit(preferences, seed)`."""
    if not callable(function := getattr(_module(path), usage.partition("(")[0], None)):
        raise InputError(f"{path} must define {usage}")
    return function


def call_with(
    function: Callable[..., Any], at_hand: Mapping[str, Any], options: Mapping[str, Any]
) -> Any:
    """It gets its options, and of what is at hand, whatever it has a parameter for."""
    known = signature(function)
    given = {name: at_hand[name] for name in known.parameters if name in at_hand} | dict(options)
    try:
        known.bind(**given)
    except TypeError as error:
        offered = ", ".join([*at_hand, *options])
        raise InputError(f"{function.__name__}: {error}. It can be given {offered}") from None
    return function(**deepcopy(given))


def own_scores(metrics: Iterable[Mapping[str, Any]], **at_hand: Any) -> dict[str, float]:
    """By name. `metrics` are as `OwnMetric.for_a_job` gives them."""
    scores = {}
    for metric in metrics:
        function = load_function(Path(metric["path"]), f"score({', '.join([*at_hand][:2])})")
        value = call_with(function, at_hand, metric["options"])
        if not isinstance(value, Real) or abs(float(value)) == float("inf"):
            raise InputError(
                f"the metric {metric['name']} must give one finite number, or NaN where it is "
                f"undefined, but gave {value!r}"
            )
        scores[metric["name"]] = float(value)
    return scores


@cache
def _module(path: Path) -> ModuleType:
    """The file is loaded as a package over its folder, so that its imports may be relative. It may
    also import from that folder and from the project's, after the installed packages."""
    sys.dont_write_bytecode = True  # Bytecode can outlive an edit made within the same second.
    sys.path += [folder := str(path.parent.absolute()), str(Path.cwd())]
    loader = SourceFileLoader(f"robustpref_own_{digest(str(path))}", str(path))
    spec = spec_from_file_location(
        loader.name, path, loader=loader, submodule_search_locations=[folder]
    )
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    watch_imports(path)
    loader.exec_module(module)
    return module
