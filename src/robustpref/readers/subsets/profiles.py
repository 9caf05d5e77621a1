"""Ratings in one table, and in another the *profiles*: a row for each bundle that was rated.

The ratings have a row per person and a column per profile, or else a row per rating.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from robustpref.core.errors import InputError, quoted, suggestion
from robustpref.core.names import fold, some, words_in
from robustpref.readers.formats.grid import naming
from robustpref.readers.header_rows import questions
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.sources import Source, open_table
from robustpref.readers.subsets.bundles.alternatives import read_alternatives
from robustpref.readers.subsets.scores import scores_in
from robustpref.readers.subsets.stated import Stated, answered
from robustpref.readers.table import WEIGHT, Table
from robustpref.readers.words import key_of
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past

PERSON = "(row)"  # The respondent, unless a column names them.
_RATING, _PROFILE = "(rating)", "(profile)"


def read_profiles(ratings: Table, source: Source, layout: SubsetsLayout) -> Stated:
    named = f"profiles ({layout.profiles})"
    with naming(named):
        own = layout.model_copy(update={"sheet": layout.profiles_sheet, "start_row": None})
        design = open_table(source, [c for c in layout.side_columns if "*" not in c], own)
    table, key, roles = (_by_row if layout.score else _by_column)(ratings, design, layout)
    table, notes = answered(table, layout.score or _RATING, layout)
    block, role = scores_in(table, layout, layout.score or _RATING)
    shown = list(map(int, table.cells(_PROFILE)))
    with naming(named):
        rated = design.take(shown)
        found = read_alternatives(rated, layout, filter(None, [key]))
    seen = set(shown)
    if unrated := [row for place, row in enumerate(design.rows) if place not in seen]:
        notes.append(f"Nobody rated the profiles in {design.unit}s {some(unrated)}.")
    roles = {name: f"{about}: {role}" for name, about in roles.items()}
    roles |= {key: "names the profiles"} if key else {}
    used = {*map(fold, roles), *map(fold, layout.judging_columns), WEIGHT}
    unused = {name: "no rating of a profile" for name in ratings.header if fold(name) not in used}
    found = replace(found, ignored=unused | found.ignored)
    return Stated(table, block, found, roles, notes)


def _by_column(
    ratings: Table, design: Table, layout: SubsetsLayout
) -> tuple[Table, str | None, dict[str, str]]:
    """A row per rating, the column of the profiles' names, and the roles of the file's columns."""
    skipped = set(map(fold, [*layout.judging_columns, *(layout.ignore or ())]))
    names = [name for name in ratings.header if fold(name) not in skipped]
    key, places = _match(names, [ratings.titles.get(name, name) for name in names], design)
    refuse_past(MAX_ROWS, len(ratings.rows) * len(places), "ratings")
    rows = [place for place in range(len(ratings.rows)) for _ in places]
    person = layout.respondent or PERSON
    people = ratings.cells(person) if layout.respondent else list(map(str, ratings.rows))
    columns: list[Sequence[str]] = [
        [cell for row in zip(*map(ratings.cells, places), strict=True) for cell in row],
        list(map(str, places.values())) * len(ratings.rows),
        [people[row] for row in rows],
    ]
    weights = [
        name
        for name in (layout.weight or WEIGHT, layout.survey_weight)
        if name and ratings.has(name)
    ]
    columns += [[cells[row] for row in rows] for cells in map(ratings.cells, weights)]
    table = replace(
        ratings,
        header=[_RATING, _PROFILE, person, *weights],
        columns=columns,
        rows=[ratings.rows[row] for row in rows],
        origins={_RATING: list(places) * len(ratings.rows)},
    )
    about = {
        name: f"rates the profile in {design.unit} {design.rows[p]}" for name, p in places.items()
    }
    return table, key, about


def _match(names: list[str], titles: list[str], design: Table) -> tuple[str | None, dict[str, int]]:
    """By the profiles' names. Or else by numbers, as `Q3` is the profile 3, or the third."""
    labels = [label for _, label in questions(titles)]
    keys = {
        column: {key_of(cell): place for place, cell in enumerate(cells)}
        for column, cells in zip(design.header, design.columns, strict=True)
        if all(cells) and len(set(map(key_of, cells))) == len(cells)
    }
    matches = {
        column: {
            name: known[key_of(each)]
            for name, label in zip(names, labels, strict=True)
            for each in (label, name)
            if key_of(each) in known
        }
        for column, known in keys.items()
    }
    key = max(matches, key=lambda column: len(matches[column]), default=None)
    if key and len(matches[key]) > 1:
        stems = set(map(_stem, matches[key]))
        strays = [name for name in names if name not in matches[key] and _stem(name) in stems]
        if strays:
            raise InputError(
                f"column {quoted(strays[0])} has no profile among {some(design.cells(key))}. If "
                "it holds no ratings, list it under ignore"
            )
        return key, matches[key]
    [(stem, _)] = Counter(map(_stem, filter(_number, names))).most_common(1) or [((), 0)]
    numbers = {name: _number(name) for name in names if _number(name) and _stem(name) == stem}
    for column, cells in ((column, design.cells(column)) for column in keys):
        if sorted(own := list(map(_number, cells))) == sorted(numbers.values()) and all(own):
            return column, {name: own.index(number) for name, number in numbers.items()}
    if sorted(numbers.values()) == list(range(1, len(design.rows) + 1)):
        return None, {name: number - 1 for name, number in numbers.items()}
    raise InputError(
        f"the columns {some(names)} match no column of the {len(design.rows)} profiles. Name each "
        "column of ratings after its profile, or set score if there is a row per rating"
    )


def _stem(name: str) -> tuple[str, ...]:
    """Without its closing number."""
    words = words_in(name)
    return tuple(words[:-1] if _number(name) else [*words, ""])


def _number(name: str) -> int:
    [*_, last] = words_in(name) or [""]
    return int(last) if last.isdecimal() and len(last) < 10 else 0


def _by_row(
    ratings: Table, design: Table, layout: SubsetsLayout
) -> tuple[Table, str | None, dict[str, str]]:
    judging = set(map(fold, [*layout.judging_columns, *(layout.ignore or ())]))
    shared = [name for name in design.header if ratings.has(name) and fold(name) not in judging]
    if len(shared) != 1:
        raise InputError(
            f"the ratings and the profiles must share one column, which names the profile, but "
            f"they share {some(shared) or 'none'}. Rename it, or list others under ignore"
        )
    places = {key_of(cell): place for place, cell in enumerate(design.cells(shared[0]))}
    if len(places) < len(design.rows):
        raise InputError(f"two profiles have the same {shared[0]!r}")

    def profile(cell: str) -> str:
        if key_of(cell) not in places:
            raise ValueError(f"a profile; {suggestion(cell, design.cells(shared[0]))}")
        return str(places[key_of(cell)])

    shown = ratings.parse(shared[0], profile)
    table = replace(ratings, header=[*ratings.header, _PROFILE], columns=[*ratings.columns, shown])
    return table, shared[0], {ratings.spelt(str(layout.score)): "the rating"}
