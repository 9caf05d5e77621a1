"""How options are typed and checked. They have the same names in the library and the config."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from robustpref.core.errors import InputError, suggestion

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):  # YAML reads `yes` and `on` so, and they would count as 1.
        raise ValueError("should be a number")
    return value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int | float | Mapping) else value


Integer = Annotated[int, BeforeValidator(_not_a_flag)]
Number = Annotated[float, BeforeValidator(_not_a_flag), AfterValidator(lambda x: x + 0.0)]  # No −0.
Count = Annotated[Integer, Field(ge=1)]
Share = Annotated[Number, Field(ge=0, le=1)]
Name = Annotated[str, Field(min_length=1)]
Listed = Annotated[tuple[T, ...], Field(min_length=1), BeforeValidator(_listed)]
# --config passes every value as text.
Nullable = Annotated[T | None, BeforeValidator(lambda given: None if given == "null" else given)]
# Sorted and without repeats, so that the order in a file changes no cache key.
Grid = Annotated[Listed[T], AfterValidator(lambda values: tuple(sorted(set(values))))]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def checked(kind: type, choices: Iterable[str] = (), **bounds: Any) -> Any:
    """The annotation for a declared setting."""
    if kind in (int, float):
        return Annotated[Integer if kind is int else Number, Field(**bounds)]
    return Literal[*choices] if choices else kind


def _count_or_names(written: Any) -> Any:
    """--config and the command line pass a number as text."""
    if isinstance(written, str):
        return int(written) if written.isdecimal() else (written,)
    if type(written) is int and written > 0:
        return written
    if isinstance(written, list | tuple) and written:
        return tuple(map(str, written))
    raise ValueError("should be a number of leading columns, or a list of names")


def _names_or_none(written: object) -> object:
    listed = _listed(written)
    return () if isinstance(listed, list | tuple) and [*listed] in (["none"], ["None"]) else listed


class FileLayout(Section):
    """How to read a table, whatever it holds."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # A column may be named 2024.

    sheet: Name | None = None
    start_row: Annotated[Integer, Field(ge=0)] | None = None
    decimal: Literal["point", "comma"] | None = None
    missing: Annotated[tuple[str, ...], BeforeValidator(_listed)] | None = None
    weight: Name | None = None
    survey_weight: Name | None = None
    winner_codes: Annotated[tuple[Name, ...], Field(min_length=2)] | None = None

    @property
    def names_given(self) -> list[str]:
        """All that may name a column."""
        return []


class RankingsLayout(FileLayout):
    """How to read a file of rankings."""

    layout: Literal["ranks", "orderings", "strings", "lists", "pairs", "votes"] | None = None
    columns: Listed[Name] | None = None
    features: Annotated[int | tuple[str, ...], BeforeValidator(_count_or_names)] | None = None
    unlisted: Literal["unranked", "last"] = "unranked"
    order: Literal["best_first", "worst_first"] | None = None
    labels: Listed[Name] | None = None
    header: bool | None = None
    cluster: Annotated[tuple[Name, ...], BeforeValidator(_names_or_none)] | None = None
    by: Name | None = None
    neutral: Name | None = None

    @property
    def about_rows(self) -> list[str]:
        """The columns that say something of a ranking, and hold no part of it."""
        named = (self.weight, self.survey_weight, *(self.cluster or ()), self.by, self.neutral)
        return [name for name in named if name]

    @property
    def names_given(self) -> list[str]:
        features = self.features if isinstance(self.features, tuple) else ()
        return [*(self.columns or ()), *features, *self.about_rows]


def validated(model: type[M], values: Mapping[str, Any]) -> M:
    """Raise InputError, naming the key, for the first value that the model refuses."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    place = [part for part in problem["loc"] if part != "value"]
    key = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in place).lstrip(".")
    reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if problem["type"] == "extra_forbidden":
        known = _section_at(model, place[:-1]).model_fields
        raise InputError(f"unknown setting {key}; {suggestion(str(place[-1]), known)}")
    if problem["type"] == "missing":
        raise InputError(f"the setting {key} is required")
    if problem["type"] == "too_short" and not problem["input"]:
        raise InputError(f"{key} is empty")
    if problem["type"] in ("model_type", "tuple_type"):
        reason = "should hold settings" if problem["type"] == "model_type" else "should be a list"
    if problem["type"] == "value_error" and isinstance(problem["input"], Mapping):
        raise InputError(f"{key}: {reason}" if key else reason)
    raise InputError(f"{key} is {problem['input']!r}: {reason}")


def _section_at(model: type[BaseModel], place: list[str | int]) -> type[BaseModel]:
    for part in place:
        if isinstance(part, str):
            kind: Any = model.model_fields[part].annotation
            while get_args(kind):  # Look inside `tuple[X, ...]` and `X | None`.
                kind = get_args(kind)[0]
            model = kind
    return model
