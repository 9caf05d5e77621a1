"""Options that have the same names in the library and in the config."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from robustpref.errors import InputError, suggestion

Method = Literal[
    "ror_map",
    "ror_analytic",
    "ror_degree",
    "ror_true",
    "svc",
    "gp",
    "ror_simplest",
    "lasso",
    "additive",
    "sparse",
]
METHODS: tuple[Method, ...] = get_args(Method)
PAPER_METHODS = METHODS[:6]
BAYESIAN = ("additive", "sparse")

_MAX_DRAWN_BITS = 2 * 10**9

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
Scale = Annotated[Number, Field(ge=1e-12, le=1e12)]
Name = Annotated[str, Field(min_length=1)]
Listed = Annotated[tuple[T, ...], Field(min_length=1), BeforeValidator(_listed)]
# --config passes every value as text.
Nullable = Annotated[T | None, BeforeValidator(lambda given: None if given == "null" else given)]
# Sorted and without repeats, so that the order in a file changes no cache key.
Grid = Annotated[Listed[T], AfterValidator(lambda values: tuple(sorted(set(values))))]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Options(Section):
    max_error: Annotated[Number, Field(gt=0, le=0.5)] = 0.05
    min_difference: Nullable[Annotated[Number, Field(ge=0, le=100)]] = None
    sparse_chains: Annotated[Integer, Field(ge=2, le=100)] = 4
    sparse_sweeps: Annotated[Integer, Field(ge=30, le=10**6)] = 600
    gp_noises: Grid[Annotated[Number, Field(ge=1e-4, le=1e4)]] = (0.01, 0.03, 0.1, 0.3, 1.0)
    gp_kernels: Grid[Scale] = (0.01, 0.03, 0.1, 0.3, 1.0)
    gp_threshold: Annotated[Number, Field(ge=0.5, lt=1)] = 0.65
    max_terms: Annotated[Count, Field(le=2_000)] = 300
    function_draws: Annotated[Count, Field(le=10_000)] = 1_000
    weight_draws: Annotated[Count, Field(le=10_000)] = 1_000
    epsilon: Annotated[Number, Field(ge=1e-6, le=1e6)] = 1e-3
    gamma: Scale = 0.5
    burn_in: Annotated[Integer, Field(ge=0, le=10**7)] = 200
    steps: Annotated[Count, Field(le=10**7)] = 1_000
    analytic_burn_in: Annotated[Integer, Field(ge=0, le=10**7)] = 2_000
    analytic_steps: Annotated[Count, Field(le=10**7)] = 20_000
    analytic_fixed_scale: bool = True
    svc_c: Scale = 1.0
    svc_theta: Literal["ror_map", "ror_analytic"] = "ror_map"
    mistakes: Annotated[Integer, Field(ge=0, le=10)] = 0
    repair: Literal["greedy", "optimal"] = "greedy"
    repair_seconds: Annotated[Number, Field(gt=0, le=10**6)] = 10.0
    simplest_proofs: Annotated[Count, Field(le=10**6)] = 300
    lasso_threshold: Annotated[Number, Field(ge=0.5, lt=1)] = 0.65

    @model_validator(mode="after")
    def _check_draws(self) -> Self:
        most = _MAX_DRAWN_BITS // max(self.max_terms, 128)  # Sorting a draw takes that many.
        if self.function_draws * self.weight_draws > most:
            raise ValueError(
                f"function_draws times weight_draws is too many: with max_terms at "
                f"{self.max_terms}, memory allows {most:,}"
            )
        return self


def _count_or_names(written: Any) -> Any:
    """--config and the command line pass a number as text."""
    if isinstance(written, str):
        return int(written) if written.isdecimal() else (written,)
    if type(written) is int and written > 0:
        return written
    if isinstance(written, list | tuple) and written:
        return tuple(map(str, written))
    raise ValueError("should be a number of leading columns, or a list of names")


class RankingsLayout(Section):
    """How to read a file of rankings."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # A column may be named 2024.

    layout: Literal["ranks", "orderings", "strings", "pairs"] | None = None
    columns: Listed[Name] | None = None
    features: Annotated[int | tuple[str, ...], BeforeValidator(_count_or_names)] | None = None
    weight: Name | None = None
    unlisted: Literal["unranked", "last"] = "unranked"
    missing: Annotated[tuple[str, ...], BeforeValidator(_listed)] | None = None
    header: bool | None = None
    sheet: Name | None = None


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
    if problem["type"] == "too_short":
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
