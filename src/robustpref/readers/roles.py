"""How to read a file of judgements on subsets: the same keys in Python, flags and the config."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from robustpref.core.names import DIRECTIONS, fold
from robustpref.core.options import FileLayout, Integer, Listed, Name

_SCORES = ("score", "profiles", "profiles_sheet", "best", "tiers", "skip_unrated", "alternative")
_CHOICES = ("choice", "group", "worst", "alternative")
_KINDS = {
    "score": _SCORES,
    "profiles": _SCORES,
    "choice": (*_CHOICES, "option", "option_names", "available", "none", "unanswered"),
    "first": (
        "first",
        "second",
        "wins",
        "losses",
        "ties",
        "winner",
        "winner_codes",
        "skip_unrated",
    ),
}


def _one_or_many(written: Any) -> Any:
    if not isinstance(written, str | list | tuple) or not written:
        raise ValueError("should be a column's name, or a list of them")
    return str(written) if isinstance(written, str) else tuple(map(str, written))


# One column of bit strings or of lists of items, a pattern such as `left_*`, or a list of columns.
Side = Annotated[str | tuple[str, ...], BeforeValidator(_one_or_many)]


def _groups(written: Any) -> Any:
    """A plain list of names is one group."""
    if not isinstance(written, list | tuple):
        raise ValueError("should be a list of items, or a list of such lists")
    return written if written and isinstance(written[0], list | tuple) else [written]


def _directions(written: Any) -> Any:
    """A name alone has no direction."""
    if isinstance(written, str | list | tuple):
        written = dict.fromkeys([written] if isinstance(written, str) else map(str, written), "any")
    if not isinstance(written, Mapping):
        raise ValueError("should give each column a direction, as in {price: lower}")
    for name, direction in written.items():
        if fold(str(direction)) not in DIRECTIONS:
            raise ValueError(
                f"{name!r} has the direction {direction!r}; choose from {', '.join(DIRECTIONS)}"
            )
    return {name: fold(direction) for name, direction in written.items()}


Directions = Annotated[dict[Name, str], BeforeValidator(_directions)]


class SubsetsLayout(FileLayout):
    items: Listed[Name] | None = None
    alternative: Side | None = None
    categories: Listed[Name] | None = None
    bins: dict[Name, Annotated[Integer, Field(ge=2, le=20)]] | None = None
    numbers: Directions | None = None
    linear: Listed[Name] | tuple[()] | None = None
    ignore: Listed[Name] | None = None
    separator: Annotated[str, Field(min_length=1, max_length=5)] | None = None
    exclusive: Annotated[tuple[tuple[Name, ...], ...], BeforeValidator(_groups)] | None = None
    respondent: Name | None = None
    only: Name | None = None

    score: Name | None = None
    best: Literal["highest", "lowest"] | None = None
    tiers: Listed[Name] | None = None
    skip_unrated: bool | None = None
    profiles: Name | None = None
    profiles_sheet: Name | None = None

    choice: Name | None = None
    group: Name | None = None
    worst: Name | None = None
    option: Name | None = None
    option_names: Listed[Name] | None = None
    available: Name | None = None
    none: Name | None = None
    unanswered: Literal["skip", "none"] | None = None

    first: Side | None = None
    second: Side | None = None
    winner: Name | None = None
    wins: Name | None = None
    losses: Name | None = None
    ties: Name | None = None

    @property
    def judging_columns(self) -> list[str]:
        """Those that describe no alternative."""
        names = "score choice worst group winner wins losses ties respondent weight survey_weight"
        return [column for name in names.split() if (column := getattr(self, name))]

    @property
    def sides(self) -> list[str | tuple[str, ...]]:
        return [side for side in (self.alternative, self.first, self.second) if side]

    @property
    def side_columns(self) -> list[str]:
        return [c for side in self.sides for c in ([side] if isinstance(side, str) else side)]

    @property
    def requested(self) -> list[str]:
        """The columns that are to be read in a given way."""
        return [*(self.categories or ()), *(self.bins or ()), *(self.numbers or ())]

    @property
    def names_given(self) -> list[str]:
        listed = [*self.judging_columns, *self.side_columns, *self.requested, *(self.ignore or ())]
        return [*listed, *(self.items or ()), *filter(None, [self.option, self.available])]

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        given = [key for key in SubsetsLayout.model_fields if getattr(self, key) is not None]
        kind = next((kind for kind in _KINDS if kind in given), None)
        if kind is None or (kind == "first" and not self.second):
            raise ValueError(
                "name the judgements' columns: score, or first and second, or choice and group. "
                "For a row of ratings per person, set profiles"
            )
        for other, keys in _KINDS.items():
            if stray := [key for key in keys if key in given and key not in _KINDS[kind]]:
                raise ValueError(f"{stray[0]} goes with {other}, not with {kind}")
        for key, needed in [
            ("winner_codes", "winner"),
            ("profiles_sheet", "profiles"),
            ("losses", "wins"),
            ("ties", "wins"),
        ]:
            if key in given and needed not in given:
                raise ValueError(f"{key} needs {needed}")
        if self.only and not (self.respondent or (self.profiles and not self.score)):
            raise ValueError("only needs respondent")
        for key, rival in [("best", "tiers"), ("winner", "wins")]:
            if key in given and rival in given:
                raise ValueError(f"set {key} or {rival}, not both")
        return self

    @model_validator(mode="after")
    def _check_columns(self) -> Self:
        lists = [side for side in (*self.sides, self.items) if isinstance(side, tuple)]
        if len(set(map(len, lists))) > 1:
            raise ValueError("items and each list of columns must have the same length")
        columns = self.side_columns or self.items or ()
        for names in ([*columns, *self.judging_columns], self.items or (), self.tiers or ()):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"{repeated[0]!r} is named twice")
        return self

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        numbers = [*(self.numbers or ())]
        for name in self.linear or ():
            if fold(name) not in map(fold, numbers):
                known = f", which has {', '.join(numbers)}" * bool(numbers)
                raise ValueError(
                    f"{name!r} is under linear, so it must be under numbers too{known}"
                )
        uses = Counter(map(fold, [*self.requested, *self.judging_columns, *(self.ignore or ())]))
        if repeated := [name for name in numbers if uses[fold(name)] > 1]:
            raise ValueError(f"{repeated[0]!r} is under numbers, and has another use too")
        return self
