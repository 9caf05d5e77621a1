"""The columns that say who gave a ranking, on what, and how much it weighs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError
from robustpref.core.names import fold, some, words_in
from robustpref.core.options import RankingsLayout
from robustpref.labels.circumstances import Circumstances, are_survey_weights, surveyed
from robustpref.labels.codes import Codes
from robustpref.labels.units import Units, noun_of
from robustpref.readers.numbers import is_number
from robustpref.readers.table import Table
from robustpref.readers.words import names_a_count, names_a_survey_weight

_MAY_COUNT = ("n", "weight", "weights", "times")
_LIKE_AN_ID = {"id", "ids", "uid", "uuid", "hash", "session", "ip", "conversation", "task"}
_UNIT = "a unit, whose votes may be alike"
_COUNT = "how many times the row counts"
_SURVEY = "a survey weight, which adds no evidence"


@dataclass(frozen=True)
class Roles:
    units: tuple[str, ...]
    named_as_units: tuple[str, ...]  # Chosen or not. A voter's one weight shows by them.
    like_units: tuple[str, ...]
    weight: str | None
    survey_weight: str | None

    @classmethod
    def of(
        cls, table: Table, used: Collection[str], options: RankingsLayout, weight: str | None = None
    ) -> Self:
        """`used` are the columns of the rankings and of their features."""
        left = [name for name in table.header if name not in used]
        named = tuple(name for name in left if noun_of(name))
        units = named
        if options.cluster is not None:
            units = tuple(dict.fromkeys(map(table.spelt, options.cluster)))
        left = [name for name in left if name not in units]
        alike = [name for name in left if name in named or _looks_like_a_unit(table, name)]
        free = [name for name in left if name not in map(table.spelt, options.about_rows)]
        survey = options.survey_weight or next(filter(names_a_survey_weight, free), None)
        weight = weight or options.weight or _count_column(table, [] if options.columns else free)
        return cls(
            units,
            named,
            () if options.cluster == () else tuple(name for name in alike if name in free),
            weight and table.spelt(weight),
            survey and table.spelt(survey),
        )

    @property
    def columns(self) -> list[str]:
        """All that must be read."""
        owners = self.named_as_units if self.weight else ()
        return [*self.units, *owners, *filter(None, [self.weight, self.survey_weight])]

    def weigh(
        self,
        counts: Floats,
        known: Circumstances,
        numbers: Callable[[str], Floats],
        units: Callable[[str], Units],
    ) -> tuple[Floats, Circumstances, dict[str, str]]:
        """Each ranking's weight, and the part that the columns had in it. `numbers` and `units`
        read a column, with a value per ranking."""
        survey, parts = self.survey_weight, dict.fromkeys(self.units, _UNIT)
        if self.weight:
            weights = numbers(self.weight)
            owners = [*known.units, *map(units, {*self.named_as_units} - {*self.units})]
            if survey or names_a_count(self.weight) or not are_survey_weights(weights, owners):
                counts, parts[self.weight] = counts * weights, _COUNT
            else:
                survey = self.weight
        if survey:
            counts, known = surveyed(counts, numbers(survey), known)
            parts[survey] = _SURVEY
        return counts, known, parts

    def notes(self, parts: dict[str, str], options: RankingsLayout) -> Iterator[str]:
        for name, part in parts.items():
            if part == _SURVEY:
                yield f"Column {name!r} holds survey weights, which add no evidence."
            elif part == _COUNT and not options.weight and names_a_count(name):
                yield f"Each row counts as many times as column {name!r} says."
        if self.like_units:
            yield (
                f"Possibly a unit, whose votes may be alike: {some(self.like_units)}. "
                "For a leaderboard to allow for that, name it under cluster."
            )


def unit_codes(cells: Sequence[str]) -> Codes:
    """Letter case makes no other unit, and empty cells are one."""
    places: dict[str, int] = {}
    return np.array([places.setdefault(cell.lower(), len(places)) for cell in cells])


def _looks_like_a_unit(table: Table, name: str) -> bool:
    """An id that repeats."""
    words = words_in(name)
    ends_like_one = bool(words) and words[-1] in _LIKE_AN_ID
    return ends_like_one and 1 < len(set(table.cells(name))) < len(table.rows)


def _count_column(table: Table, columns: Sequence[str]) -> str | None:
    """One that the layout had no use for, but whose name says that it counts."""
    for name in columns:
        named = names_a_count(name) or fold(name) in _MAY_COUNT
        if named and all(map(is_number, set(table.cells(name)))):
            if names_a_count(name):
                return name
            raise InputError(
                f"column {name!r} may say how many times each row counts. Name it under weight or "
                "survey_weight, or set columns to those with the rankings"
            )
    return None
