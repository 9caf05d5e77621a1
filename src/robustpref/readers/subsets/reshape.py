"""Tables that hold several judgements in a row, or that leave their bundles to a second table, are
brought to a row per rating or per option.

A *pattern* is a column's name with `{attribute}` and `{option}` in place of those, and with `*` in
place of the task. A *profile* is a row of the second table.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from robustpref.core.errors import InputError, quoted, suggestion
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.readers.cells import is_amount, is_bit, is_present
from robustpref.readers.header import questions
from robustpref.readers.notes import twins
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.choices import OPTION, TASK, option_key
from robustpref.readers.subsets.lists import split_list
from robustpref.readers.table import Column, Table
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past

Sets = dict[str, dict[str, str]]  # Columns, by what they gather into and by task or option.

PERSON = "(row)"  # The respondent, unless a column names them.
RATING, PROFILE = "(rating)", "(profile)"


def compiled(pattern: str, options: str, tasks: str = r"\*") -> re.Pattern[str]:
    """One without `{attribute}` may name it in front, as `price={option}` does."""
    form = pattern if "{attribute}" in pattern else pattern.split("=", 1)[-1]
    groups = {"{attribute}": "attribute>.+?", "{option}": f"option>{options}", "*": f"task>{tasks}"}
    pieces = re.split(r"(\{attribute\}|\{option\}|\*)", form)
    parts = (f"(?P<{groups[piece]})" if piece in groups else re.escape(piece) for piece in pieces)
    return re.compile("".join(parts), re.IGNORECASE)


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def task_columns(names: Iterable[str], name: str) -> dict[str, str]:
    """By task, those that a name such as `Q*` stands for. Numbers and letters come first."""
    form = re.compile(re.escape(name).replace(r"\*", "(.+)"), re.IGNORECASE)
    found = {fold(match[1]): own for own in names if (match := form.fullmatch(own))}
    return {task: own for task, own in found.items() if re.fullmatch(r"\d+|[a-z]", task)} or found


def by_task(table: Table, layout: SubsetsLayout) -> Table:
    """From a row per person. Each gathered column has a `*` in its name."""
    names, options = table.others(layout.ignore or ()), any_of(layout.option_names or ())
    sets = {name: task_columns(names, name) for name in filter(None, [layout.choice, layout.worst])}
    choices = sets[str(layout.choice)]
    for form in (compiled(p, options, any_of(choices)) for p in layout.pattern or () if "*" in p):
        for found in filter(None, map(form.fullmatch, names)):
            name = f"{found[0][: found.start('task')]}*{found[0][found.end('task') :]}"
            sets.setdefault(name, {})[fold(found["task"])] = found[0]
    for name, own in sets.items():
        for task in (task for task in choices if task not in own):
            raise InputError(
                f"column {choices[task]!r} has no {name.replace('*', task)!r} beside it. Give each "
                "task one number in all its columns; or if this is no choice, list it under ignore"
            )
    long = _gathered(_with_people(table), [*choices], sets, "tasks")
    return long.adding({layout.group: Column.of([*choices] * len(table))} if layout.group else {})


def with_design(table: Table, design: Table, layout: SubsetsLayout) -> Table:
    """Each task's row, once for each profile that agrees with it in all the columns that the two
    tables share, such as the task and the version."""
    skipped = [layout.respondent, layout.choice, layout.worst, *(layout.ignore or ())]
    if not (shared := [name for name in design.others(skipped) if name in table]):
        raise InputError("the answers and the profiles must share a column that names the task")
    ours, theirs = ([own[name].map(option_key) for name in shared] for own in (table, design))
    places = defaultdict(list)
    for place, key in enumerate(zip(*theirs, strict=True)):
        places[key].append(place)
    if [] in (found := [places[key] for key in zip(*ours, strict=True)]):
        said = " and ".join(f"{name} {table[name][found.index([])]!r}" for name in shared)
        raise InputError(
            f"{table.at(found.index([]))}: no profile has {said}. If the tables share such a "
            "column by chance, list it under ignore"
        )
    refuse_past(MAX_ROWS, sum(sizes := [*map(len, found)]), "options in all")
    new = {name: design[name].take(np.concatenate(found)) for name in design.others(table.header)}
    return (_with_tasks(table) if max(sizes) > 1 else table).repeated(sizes).adding(new)


def option_columns(names: Iterable[str], layout: SubsetsLayout) -> tuple[Sets, dict[str, str]]:
    """By attribute and option. Also, by attribute, any column that names it in each row."""
    options = {fold(name): name for name in layout.option_names or ()}
    forms = {pattern: compiled(pattern, any_of(options)) for pattern in layout.pattern or ()}
    sets, naming, spelt = Sets(), dict[str, str](), dict[str, str]()
    for column in names:
        matches = ((p, found.groupdict()) for p in forms if (found := forms[p].fullmatch(column)))
        for pattern, parts in islice(matches, 1):
            name = parts.get("attribute", pattern.split("=")[0] if "=" in pattern else "bundle")
            name = spelt.setdefault(fold(name := name.strip("_.-:* ")), name)
            if "option" in parts:
                sets.setdefault(name, {})[options[fold(parts["option"])]] = column
            else:
                naming[name] = column
    return sets, naming


def by_option(table: Table, layout: SubsetsLayout) -> Table:
    """From a row per task. An option that lacks a column has 0 or none there."""
    options = [*(layout.option_names or ())]
    sets, naming = option_columns(table.others(layout.no_bundles), layout)
    if not sets:
        raise InputError(f"no column matches the pattern {some(layout.pattern or ())}")
    if clash := [name for name in sets if fold(name) in map(fold, layout.judging_columns)]:
        raise InputError(f"{clash[0]!r} is both a column and a set of columns; rename one")
    long = _gathered(_with_tasks(table), options, sets, "options")
    cells, new = [long[name] for name in sets], {OPTION: Column.of(options * len(table))}
    # People may like the car as such, but not the second option.
    if not are_numbered(options) and len({re.sub(r"\d+", "", name) for name in options}) > 1:
        new |= {} if "option" in long else {"option": new[OPTION]}
    long = _by_their_names(long, naming).adding(new)
    if all(map(_may_be_blank, cells)):
        return long
    return long.take(np.any([own.filled for own in cells], axis=0))  # Some tasks have fewer.


def _may_be_blank(cells: Column) -> bool:
    """Among ticks or lists, a blank is a bundle without items."""
    listing = any(len(split_list(cell)) > 1 for cell in cells.values if not is_amount(cell))
    return listing or all(map(is_present, cells.values))


def are_numbered(options: Iterable[str]) -> bool:
    return all(isinstance(option_key(option), int) for option in options)


def _by_their_names(table: Table, naming: Mapping[str, str]) -> Table:
    """Each person may have seen the attributes in an order of their own."""
    if not naming:
        return table
    said = table.cells(naming.values()).counts
    spelt = {fold(name): name for name, _ in reversed(said.most_common())}
    for names in twins(spelt.values()):
        raise InputError(f"{' and '.join(map(quoted, names))} name one attribute; spell them alike")
    found = defaultdict[str, np.ndarray](lambda: np.full(len(table), "", object))
    for place, column in naming.items():
        table.require(column, table[column].filled | ~table[place].filled, "an attribute's name")
        for name in table[column].values:
            rows = table[column].where(name.__eq__)
            found[spelt[fold(name)]][rows] = table[place].map(str)[rows]
    origins = {**table.origins, **{name: Column.of([name] * len(table)) for name in found}}
    new = {name: Column.of(cells) for name, cells in found.items()}
    return replace(table.adding(new, without=[*naming, *naming.values()]), origins=origins)


def _gathered(table: Table, keys: Sequence[str], sets: Sets, noun: str) -> Table:
    """A row for each key, in which each set has become one column."""
    refuse_past(MAX_ROWS, (size := len(table)) * len(keys), f"{noun} in all")
    long, order = table.repeated(len(keys)), np.arange(size * len(keys)).reshape(-1, size).T.ravel()
    new, origins, used = {}, dict(long.origins), [table.spelt(n) for n in sets if n in table]
    for name, own in sets.items():
        counted = all(is_amount(cell) or is_bit(cell) for cell in table.cells(own.values()).values)
        absent, homes = Column.of(["0" if counted else "none"] * size), [own.get(k) for k in keys]
        new[name] = Column.joined([table[home] if home else absent for home in homes]).take(order)
        sources = [table.origins.get(h or "") or Column.of([h or name] * size) for h in homes]
        origins[name], used = Column.joined(sources).take(order), [*used, *own.values()]
    nominal = [name for name, own in sets.items() if {*own.values()} <= {*table.nominal}]
    return replace(long.adding(new, without=used), origins=origins, nominal=nominal)


def _with_people(table: Table) -> Table:
    return table.adding({PERSON: Column.of(table.rows.astype(str))})


def _with_tasks(table: Table) -> Table:
    return table.adding({TASK: Column.of(np.arange(len(table)).astype(str))})


def by_rating(ratings: Table, design: Table, layout: SubsetsLayout) -> tuple[Table, str | None]:
    """Its column PROFILE has each rating's place in the second table. Also gives the column of that
    table which names the profiles, if one does."""
    names = ratings.others(layout.no_bundles)
    if not layout.score:  # A row per person, and a column per profile.
        key, places = _match(names, [ratings.titles.get(name, name) for name in names], design)
        sets = {RATING: {name: name for name in places}}
        long = _gathered(_with_people(ratings), [*places], sets, "ratings")
        return long.adding({PROFILE: Column.of([*map(str, places.values())] * len(ratings))}), key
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
