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


def as_list(value: object) -> object:
    return [value] if isinstance(value, str | int | float | Mapping) else value


Integer = Annotated[int, BeforeValidator(_not_a_flag)]
Number = Annotated[float, BeforeValidator(_not_a_flag), AfterValidator(lambda x: x + 0.0)]  # No −0.
Count = Annotated[Integer, Field(ge=1)]
Share = Annotated[Number, Field(ge=0, le=1)]
Name = Annotated[str, Field(min_length=1)]
Listed = Annotated[tuple[T, ...], Field(min_length=1), BeforeValidator(as_list)]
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
