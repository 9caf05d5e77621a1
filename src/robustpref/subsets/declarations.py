"""The form in which a method is declared: stages, and what each one's function is given.

`fit` runs a method's stages in memory, and the pipeline as jobs. Functions go by name, so planning
a sweep loads no mathematics.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal, get_type_hints

from robustpref.core.lazy import call_by_name

Settings = Mapping[str, Any]  # A value for every option.
# How much a stage's job asks of a cluster. pipeline/groups.py has each group's figures.
Group = Literal["small", "medium", "long"]


class Option:
    """A keyword of `fit` and a key of the config. It has the type of its default.

    A tuple is a grid of numbers, and None stands for a number that may be left out, which may have
    to be `whole`. The limits are `gt`, `ge`, `lt` and `le`, or `choices`.
    """

    def __init__(self, name: str, default: Any, **limits: Any) -> None:
        self.name, self.default = name, default
        self.whole, self.limits = limits.pop("whole", False), limits


@dataclass(frozen=True, eq=False)
class Either:
    """An argument that depends on an option, whose `choices` map each value to the argument."""

    option: Option

    def cases(self, settings: Settings | None) -> list[Any]:
        """The one that these settings choose. Without settings, all of them."""
        choices = self.option.limits["choices"]
        return [choices[settings[self.option.name]]] if settings else [*choices.values()]


class Stage:
    """A step of a method. Its name is that of its rule and of its files.

    Each of the function's arguments is an earlier `Stage`, an `Option`, an `Either` or a constant.
    """

    def __init__(self, name: str, function: str, group: Group = "small", **arguments: Any) -> None:
        self.name, self.function, self.group, self.arguments = name, function, group, arguments

    def inputs(self, settings: Settings) -> "dict[str, Stage]":
        return {name: given for name, given in self._chosen(settings) if isinstance(given, Stage)}

    def values(self, settings: Settings) -> dict[str, Any]:
        """The arguments that are no inputs."""
        return {
            name: settings[given.name] if isinstance(given, Option) else given
            for name, given in self._chosen(settings)
            if not isinstance(given, Stage)
        }

    def _chosen(self, settings: Settings) -> Iterator[tuple[str, Any]]:
        for name, given in self.arguments.items():
            yield name, given.cases(settings)[0] if isinstance(given, Either) else given


class Method:
    """Its last stage is `predict_<name>`, whose function is `family`: a fitted class, or a function
    that makes one. The traits are for tables and figures, and for checks before any work.
    """

    def __init__(
        self,
        name: str,
        label: str,
        family: str,
        group: Group = "small",
        *,
        needs_truth: bool = False,  # It applies to generated data alone.
        needs_people: bool = False,  # The data must have several respondents.
        lists_pairs: bool = True,  # So the limits on pairs apply.
        selects_interactions: bool = True,
        weighs_terms: bool = True,
        **arguments: Any,
    ) -> None:
        self.name, self.label, self.needs_truth = name, label, needs_truth
        self.lists_pairs, self.weighs_terms = lists_pairs, weighs_terms
        self.selects_interactions, self.needs_people = selects_interactions, needs_people
        self.last = Stage(f"predict_{name}", family, group, method=name, **arguments)

    def stages(self, settings: Settings | None = None) -> list[Stage]:
        """Each after those that it rests on. Without settings, all that it may need."""
        return [part for part in _parts(self.last, settings) if isinstance(part, Stage)]

    def options(self, settings: Settings | None = None) -> dict[str, Option]:
        """Those that have an effect under these settings, or else under any."""
        return {part.name: part for part in _parts(self.last, settings) if isinstance(part, Option)}

    def fitted_class(self) -> type:
        make = resolve_name(self.last.function)
        return make if isinstance(make, type) else get_type_hints(make)["return"]


def _parts(given: Any, settings: Settings | None) -> list[Any]:
    """Every stage and option that an argument rests on, once each, and then itself."""
    if isinstance(given, Either):
        below = [given.option, *given.cases(settings)]
    elif isinstance(given, Stage):
        below = [*given.arguments.values()]
    else:
        return [given] if isinstance(given, Option) else []
    return [*dict.fromkeys(part for each in below for part in _parts(each, settings)), given]


def call(
    function: str, inputs: Mapping[str, Any], values: Mapping[str, Any], **at_hand: Any
) -> Any:
    """Run a stage's function.

    An input is an earlier stage's record. A parameter that has the name of one of its fields, such
    as `theta`, gets that field alone. Of what is `at_hand`, such as `preferences` and `seed`, the
    function gets what it has a parameter for.
    """
    given = {name: getattr(record, name, record) for name, record in inputs.items()}
    return call_by_name(function, at_hand, **given, **values)
