"""Tables that hold several judgements in a row, or that leave their bundles to a second table, are
brought to a row per rating or per option.

A *pattern* is a column's name with `{attribute}` and `{option}` in place of those, and with `*` in
place of the task. A *profile* is a row of the second table.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from robustpref.core.errors import InputError, quoted, suggestion
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.readers.cells import is_amount, is_bit
from robustpref.readers.header import questions
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.attributes import is_ticked
from robustpref.readers.subsets.choices import OPTION, TASK, option_key
from robustpref.readers.subsets.lists import split_list
from robustpref.readers.table import WEIGHT, Column, Table
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past

Sets = dict[
    str, dict[str, str]
]  # Columns, by what they gather into and by task, option or profile.

PERSON = "(row)"  # The respondent, unless a column names them.
RATING, PROFILE = "(rating)", "(profile)"


def compiled(pattern: str, options: str, tasks: str = r"\*") -> tuple[str, re.Pattern[str]]:
    """The attribute that it names in front, as `price={option}` does, and its regular expression."""
    name, _, form = pattern.rpartition("=") if "{attribute}" not in pattern else ("", "", pattern)
    parts = {
        "{attribute}": "(?P<attribute>.+?)",
        "{option}": f"(?P<option>{options})",
        "*": f"(?P<task>{tasks})",
    }
    pieces = re.split(r"(\{attribute\}|\{option\}|\*)", form)
    return name or "bundle", re.compile(
        "".join(parts.get(p) or re.escape(p) for p in pieces), re.IGNORECASE
    )


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def task_columns(names: Iterable[str], name: str) -> dict[str, str]:
    """By task, those that a name such as `Q*` stands for. Tasks are numbers or letters, if any are."""
    form = re.compile(re.escape(name).replace(r"\*", "(.+)"), re.IGNORECASE)
    found = {fold(match[1]): own for own in names if (match := form.fullmatch(own))}
    return {task: own for task, own in found.items() if re.fullmatch(r"\d+|[a-z]", task)} or found


def by_task(table: Table, layout: SubsetsLayout) -> Table:
    """From a row per person. Each gathered column has a `*` in its name."""
    names = table.others(layout.ignore or ())
    sets: Sets = {
        name: task_columns(names, name) for name in filter(None, [layout.choice, layout.worst])
    }
    tasks = [*sets[str(layout.choice)]]
    for pattern in layout.pattern or ():
        form = compiled(pattern, any_of(layout.option_names or ()), any_of(tasks))[1]
        for found in filter(None, map(form.fullmatch, names if "*" in pattern else ())):
            start, end = found.span("task")
            sets.setdefault(f"{found[0][:start]}*{found[0][end:]}", {})[fold(found["task"])] = (
                found[0]
            )
    for name, own in sets.items():
        if lacking := [task for task in tasks if task not in own]:
            raise InputError(
                f"column {sets[str(layout.choice)][lacking[0]]!r} has no {name.replace('*', lacking[0])!r} beside it. Give "
                "each task the same number in all its columns; or if this is no choice, list it under ignore"
            )
    refuse_past(MAX_ROWS, len(table) * len(tasks), "tasks in all")
    table = _gathered(_with_people(table), tasks, sets)
    if not layout.group:
        return table
    return table.adding({layout.group: Column.of(tasks * (len(table) // len(tasks)))})


def with_design(table: Table, design: Table, layout: SubsetsLayout) -> Table:
    """Each task's row, once for each row of the second table that agrees with it in all the columns
    that they share, such as the task and the version."""
    skipped = [layout.respondent, layout.choice, layout.worst, *(layout.ignore or ())]
    if not (shared := [name for name in design.others(skipped) if name in table]):
        raise InputError(
            "the answers and the profiles share no column. Give the one that names the task the same name in both"
        )
    places = defaultdict(list)
    for place, key in enumerate(
        zip(*(design[name].map(option_key) for name in shared), strict=True)
    ):
        places[key].append(place)
    found = [
        places[key] for key in zip(*(table[name].map(option_key) for name in shared), strict=True)
    ]
    if [] in found:
        said = " and ".join(f"{name} {table[name][found.index([])]!r}" for name in shared)
        raise InputError(
            f"{table.at(found.index([]))}: no profile has {said}. List under ignore any column that they share by chance"
        )
    refuse_past(MAX_ROWS, sum(map(len, found)), "options in all")
    rows, offered = np.repeat(np.arange(len(table)), [*map(len, found)]), np.concatenate(found)
    new = {name: design[name].take(offered) for name in design.header if name not in table}
    return table.take(rows).adding(
        new | ({TASK: Column.of(rows.astype(str))} if len(rows) > len(table) else {})
    )


def option_columns(names: Iterable[str], layout: SubsetsLayout) -> tuple[Sets, dict[str, str]]:
    """By attribute and option. Also, by attribute, any column that names it in each row."""
    options = {fold(name): name for name in layout.option_names or ()}
    forms = [compiled(pattern, any_of(options)) for pattern in layout.pattern or ()]
    sets, naming, spelt = Sets(), dict[str, str](), dict[str, str]()
    for column in names:
        for default, found in [
            (default, m) for default, form in forms if (m := form.fullmatch(column))
        ][:1]:
            name = found.groupdict().get("attribute", default).strip("_.-:* ")
            name = spelt.setdefault(fold(name), name)
            if option := found.groupdict().get("option"):
                sets.setdefault(name, {})[options[fold(option)]] = column
            else:
                naming[name] = column
    return sets, naming


def by_option(table: Table, layout: SubsetsLayout) -> Table:
    """From a row per task. An option that lacks a column has 0 or none there."""
    options, size = [*(layout.option_names or ())], len(table)
    sets, naming = option_columns(
        table.others([*layout.judging_columns, *(layout.ignore or ())]), layout
    )
    if not sets:
        raise InputError(f"no column matches the pattern {some(layout.pattern or ())}")
    refuse_past(MAX_ROWS, size * len(options), "options in all")
    if clash := [
        name for name in sets if name in table and fold(name) in map(fold, layout.judging_columns)
    ]:
        raise InputError(f"{clash[0]!r} is both a column and a set of columns; rename one")
    long = _gathered(table, options, sets)
    if naming:
        long = _by_their_names(long, naming)
    attributes = [long[name] for name in long.origins if name in long and name not in table.origins]
    new = {
        TASK: Column.of(np.repeat(np.arange(size), len(options)).astype(str)),
        OPTION: Column.of(options * size),
    }
    # People may like the car as such, but not the second option.
    if (
        not are_numbered(options)
        and len({re.sub(r"\d+", "", option) for option in options}) > 1
        and "option" not in long
    ):
        new["option"] = new[OPTION]
    long = long.adding(new)
    if all(
        is_ticked(own) and (own.share(is_bit) == 1 or own.share(lambda c: len(split_list(c)) > 1))
        for own in attributes
    ):
        return long  # A blank is then a bundle without items.
    return long.take(
        np.any([own.filled for own in attributes], axis=0)
    )  # A task may have fewer options.


def are_numbered(options: Iterable[str]) -> bool:
    return all(isinstance(option_key(option), int) for option in options)


def _by_their_names(table: Table, naming: Mapping[str, str]) -> Table:
    """Each person may have seen the attributes in an order of their own."""
    found = defaultdict[str, np.ndarray](lambda: np.full(len(table), "", object))
    for place, column in naming.items():
        table.require(
            column, table[column].filled | ~table[place].filled, "the name of an attribute"
        )
        for name in table[column].values:
            rows = table[column].where(name.__eq__)
            found[name][rows] = table[place].map(str)[rows]
    origins = {name: Column.of([name] * len(table)) for name in found}
    new = {name: Column.of(cells) for name, cells in found.items()}
    return replace(
        table.adding(new, without=[*naming, *naming.values()]), origins={**table.origins, **origins}
    )


def _gathered(table: Table, keys: Sequence[str], sets: Sets) -> Table:
    """A row for each key, in which each set has become one column."""
    size, new, origins = len(table), {}, {}
    order = np.arange(size * len(keys)).reshape(len(keys), size).T.ravel()
    for name, own in sets.items():
        counted = all(is_amount(cell) or is_bit(cell) for cell in table.cells(own.values()).values)
        absent = Column.of(["0" if counted else "none"] * size)
        new[name] = Column.joined([table[own[key]] if key in own else absent for key in keys]).take(
            order
        )
        sources = [
            table.origins.get(own.get(key, "")) or Column.of([own.get(key, name)] * size)
            for key in keys
        ]
        origins[name] = Column.joined(sources).take(order)
    long, used = (
        table.take(np.repeat(np.arange(size), len(keys))),
        [c for own in sets.values() for c in own.values()],
    )
    nominal = [name for name, own in sets.items() if {*own.values()} <= {*table.nominal}]
    replaced = [*used, *(table.spelt(name) for name in sets if name in table)]
    return replace(
        long.adding(new, without=replaced), origins={**long.origins, **origins}, nominal=nominal
    )


def _with_people(table: Table) -> Table:
    return table.adding({PERSON: Column.of(table.rows.astype(str))})


def by_rating(ratings: Table, design: Table, layout: SubsetsLayout) -> tuple[Table, str | None]:
    """Its column PROFILE has each rating's place in the second table. Also gives the column of that
    table which names the profiles, if one does."""
    names = ratings.others([*layout.judging_columns, *(layout.ignore or ()), WEIGHT])
    if not layout.score:  # A row per person, and a column per profile.
        key, places = _match(names, [ratings.titles.get(name, name) for name in names], design)
        refuse_past(MAX_ROWS, len(ratings) * len(places), "ratings")
        table = _gathered(
            _with_people(ratings), [*places], {RATING: {name: name for name in places}}
        )
        return table.adding({PROFILE: Column.of([*map(str, places.values())] * len(ratings))}), key
    if len(shared := [name for name in names if name in design]) != 1:
        raise InputError(
            f"the ratings and the profiles must share one column, which names the profile, but "
            f"they share {some(shared) or 'none'}. Rename it, or list others under ignore"
        )
    known = {key_of(cell): place for place, cell in enumerate(design[shared[0]])}
    if len(known) < len(design):
        raise InputError(f"two profiles have the same {shared[0]!r}")

    def profile(cell: str) -> str:
        if key_of(cell) not in known:
            raise ValueError(f"a profile; {suggestion(cell, design[shared[0]])}")
        return str(known[key_of(cell)])

    return ratings.adding({PROFILE: Column.of(ratings.parse(shared[0], profile))}), shared[0]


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
                f"column {quoted(strays[0])} has no profile among {some(design[key].values)}. If "
                "it holds no ratings, list it under ignore"
            )
        return key, matches[key]
    [(stem, _)] = Counter(map(_stem, filter(_number, names))).most_common(1) or [((), 0)]
    numbers = {name: _number(name) for name in names if _number(name) and _stem(name) == stem}
    for column, cells in ((column, design[column]) for column in keys):
        if sorted(own := list(map(_number, cells))) == sorted(numbers.values()) and all(own):
            return column, {name: own.index(number) for name, number in numbers.items()}
    if sorted(numbers.values()) == list(range(1, len(design) + 1)):
        return None, {name: number - 1 for name, number in numbers.items()}
    raise InputError(
        f"the columns {some(names)} match no column of the {len(design)} profiles. Name each "
        "column of ratings after its profile, or set score if there is a row per rating"
    )


def _stem(name: str) -> tuple[str, ...]:
    """Without its closing number."""
    words = words_in(name)
    return tuple(words[:-1] if _number(name) else [*words, ""])


def _number(name: str) -> int:
    [*_, last] = words_in(name) or [""]
    return int(last) if last.isdecimal() and len(last) < 10 else 0
