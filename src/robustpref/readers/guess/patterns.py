"""Columns that come in sets: one per option, as `price1, price2` or `bus_cost, car_cost`, and
perhaps one per task as well, as `price_task1_alt2`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from shlex import quote
from typing import NamedTuple

from robustpref.core.errors import InputError
from robustpref.core.names import fold, key_of, some
from robustpref.readers.cells import is_amount
from robustpref.readers.guess.answers import says_worst
from robustpref.readers.guess.bundles import Bundled
from robustpref.readers.roles import BY_PLACE, SubsetsLayout
from robustpref.readers.subsets.choices import OPTION_WORDS, answers_in, means_none, option_key
from robustpref.readers.subsets.reshape import (
    any_of,
    are_numbered,
    compiled,
    option_columns,
    task_columns,
)
from robustpref.readers.table import Table

_GAP = r"[\W_]"
_TASK = rf"(?:(?<![a-z])(?:task|set|round|trial|screen|question|[tqr]){_GAP}?)"
# Conjoint surveys in Qualtrics have F-task-option-attribute, and name that in F-task-attribute.
_QUALTRICS = re.compile(r"([A-Za-z]+)([-._])(\d+)\2(\d+)\2(\d+)")


class Sets(NamedTuple):
    options: list[str]
    columns: dict[str, dict[str, re.Match[str]]]  # By attribute and option.

    @property
    def names(self) -> set[frozenset[str]]:
        return {frozenset(found[0] for found in own.values()) for own in self.columns.values()}


def guess_tasks(table: Table, design: Table | None, guess: Bundled) -> None:
    """Of a row per person: the patterns of each task's columns, or else the design's column for it."""
    layout = guess.layout
    names, choices = (
        table.others(layout.ignore or ()),
        task_columns(table.others(layout.ignore or ()), str(layout.choice)),
    )
    if not choices:
        raise InputError(f"no column matches {layout.choice!r}")
    names = [
        name for name in table.others([*layout.judging_columns, *choices.values()]) if name in names
    ]
    starred = _starred(names, [*choices])
    guess.set(worst=layout.worst or next(filter(says_worst, starred), None))
    if design is not None:
        tasks = set(map(option_key, choices))
        fitting = [
            name
            for name in design.header
            if name not in table and set(map(option_key, design[name].values)) == tasks
        ]
        fitting = [name for name in fitting if re.fullmatch(rf"{_TASK}\w*", fold(name))] or fitting
        if not layout.group and len(fitting) != 1:
            raise InputError(
                f"set group to the column of the profiles that has the tasks {some([*choices])}"
            )
        return guess.set(group=layout.group or fitting[0])
    answers = {cell for name in choices.values() for cell in answers_in(table, name, layout).values}
    return _guess_patterns(
        table, [name for name in starred if name != guess.layout.worst], names, answers, guess
    )


def guess_options(table: Table, guess: Bundled) -> None:
    """Of a row per task."""
    layout = guess.layout
    names = table.others([*layout.judging_columns, *(layout.ignore or ())])
    answers = {*answers_in(table, str(layout.choice), layout).values}
    if not layout.pattern:
        _ask_about_other_tasks(table, answers, layout)
    _guess_patterns(table, names, names, answers, guess)
    named = not {*map(option_key, guess.layout.option_names or ())}.isdisjoint(
        map(option_key, answers)
    )
    if not (named or layout.option or are_numbered(guess.layout.option_names or ())):
        if not (layout.option_names or layout.pattern):
            raise InputError(
                f"column {layout.choice!r} names none of the options {some(guess.layout.option_names or ())}. Set "
                "option_names to them, in the order in which it counts them from 1"
            )
        guess.set(
            option=BY_PLACE
            if all(isinstance(option_key(a), int) or means_none(a) for a in answers)
            else None
        )


def _guess_patterns(
    table: Table, names: list[str], originals: list[str], answers: set[str], guess: Bundled
) -> None:
    """`names` have a `*` for the task, if the `originals` have tasks."""
    layout = guess.layout
    if not layout.pattern and (forms := _of_qualtrics(originals, names is not originals)):
        guess.set(pattern=forms)
    if guess.layout.pattern:
        return guess.set(
            option_names=layout.option_names or _options_under(guess.layout.pattern, originals)
        )
    sets, counted = (
        _find_sets(names, answers, layout),
        max((k for k in map(key_of, answers) if type(k) is int), default=0),
    )
    numeric = [name for name in names if name in table and table[name].share(is_amount) == 1]
    if (
        counted == len(numeric) == len(names) > len(sets.options if sets else "1")
        and not layout.option_names
    ):
        raise InputError(
            f"column {layout.choice!r} counts to {counted}, and there are as many other columns. If each "
            "has one option's price, in that order, set pattern to price={option}, and list price under numbers"
        )
    if sets is None:
        raise InputError(
            "no columns come in sets such as price1 and price2, so set pattern to their form. If "
            "there is a row per option, set group to the column that is the same within a task"
        )
    matches = [found for own in sets.columns.values() for found in own.values()]
    guess.set(pattern=[*dict.fromkeys(map(_pattern, matches))], option_names=sets.options)
    strays = [
        c
        for own in option_columns(names, guess.layout)[0].values()
        for c in own.values()
        if c not in {m[0] for m in matches}
    ]
    strays = [
        name
        for stray in strays
        for name in (task_columns(originals, stray).values() if "*" in stray else [stray])
    ]
    guess.reasons |= dict.fromkeys(strays, "no column like it for each option")
    return guess.set(ignore=[*(layout.ignore or ()), *strays] or None)


def _options_under(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """Numbers, or failing those letters, or else any names in the order of their columns."""
    for options in (r"(?<!\d)\d+", "[a-z]", ".+"):
        forms = [
            compiled(pattern, options, r"\d+|[a-z]|\*")[1]
            for pattern in patterns
            if "{option}" in pattern
        ]
        found = [
            *dict.fromkeys(
                m["option"] for name in names for form in forms if (m := form.fullmatch(name))
            )
        ]
        if len(found) > 1:
            return sorted(found, key=option_key) if are_numbered(found) else found
    raise InputError(f"no two options have a column that matches the pattern {some(patterns)}")


def _of_qualtrics(names: Sequence[str], by_person: bool) -> list[str]:
    found = [
        m for m in map(_QUALTRICS.fullmatch, names) if m and m[2].join(m.group(1, 3, 5)) in names
    ]
    if not found:
        return []
    if not by_person and len({match[3] for match in found}) > 1:
        raise InputError(
            'each row has several tasks. Give choice a * for their number, as in --choice "Q*"'
        )
    gap, start = found[0][2], [found[0][1], "*" if by_person else found[0][3]]
    return [gap.join([*start, "{option}", "{attribute}"]), gap.join([*start, "{attribute}"])]


def _starred(names: Sequence[str], tasks: Sequence[str]) -> list[str]:
    """The names that come once for each task, with a `*` in its place."""
    known, starred = set(map(fold, names)), []
    token = re.compile(
        rf"(?<!\d){re.escape(tasks[0])}(?!\d)" if tasks[0].isdecimal() else re.escape(tasks[0]),
        re.IGNORECASE,
    )
    for name in names:
        forms = [f"{name[: found.start()]}*{name[found.end() :]}" for found in token.finditer(name)]
        forms = [
            form for form in forms if all(fold(form.replace("*", task)) in known for task in tasks)
        ]
        if len(forms) > 1:
            forms = [form for form in forms if re.search(rf"{_TASK}\*", form, re.IGNORECASE)] or [
                form
                for form in forms
                if len(task_columns(names, form)) == len(tasks)
                and not re.search(rf"({OPTION_WORDS}){_GAP}?\*", form, re.IGNORECASE)
            ]
            if len(forms) != 1:
                raise InputError(
                    f"which part of {name!r} is the task? Set pattern to the form of such names, as in {{attribute}}_*_{{option}}"
                )
            starred.append(forms[0])
        elif forms:
            starred += forms
    # A first column settles the place for all: in `price_2_1`, the 1 is then no task.
    shapes = {
        re.sub(r"\d+", "0", form)
        for name in names
        if len(token.findall(name)) > 1
        for form in starred
        if form.replace("*", tasks[0]).lower() == name.lower()
    }
    doubtful = {shape.replace("*", "0") for shape in shapes}
    return [
        form
        for form in starred
        if (shape := re.sub(r"\d+", "0", form)) in shapes or shape.replace("*", "0") not in doubtful
    ]


def _ask_about_other_tasks(table: Table, answers: set[str], layout: SubsetsLayout) -> None:
    """`choice_a` may be one of several answers in a row, each with columns of its own."""
    choice = table.spelt(str(layout.choice))
    for found in re.finditer(r"\d+|(?<![a-z])[a-z]$|(?<=[a-z])[A-Z]$", choice):
        choices = task_columns(
            table.header, form := f"{choice[: found.start()]}*{choice[found.end() :]}"
        )
        alike = all(
            table[name].share(lambda cell: cell in answers or cell.isdecimal()) > 0.5
            for name in choices.values()
        )
        if len(choices) > 1 and alike and not _of_qualtrics(table.header, True):
            try:
                several = bool(
                    _find_sets(
                        _starred(table.others(choices.values()), [*choices]), answers, layout
                    )
                )
            except InputError:
                several = True
            if several:
                raise InputError(
                    f"{some([*choices.values()])} look like the answers to several tasks in a row. To read them all, set choice to "
                    f"{quote(form)}. If the row is one task, set pattern to the form of its columns, as in {{attribute}}_{{option}}"
                )


def _pattern(found: re.Match[str]) -> str:
    """A word for the task is no part of the attribute."""
    (start, end), pattern = found.span("name"), found[0]
    inner = re.fullmatch(
        rf"(?:{_TASK}?\*{_GAP}*)?(.*?)(?:{_GAP}*{_TASK}?\*)?", found["name"], re.IGNORECASE
    )
    spans = {"{option}": found.span("option")}
    if inner and inner[1]:
        spans["{attribute}"] = start + inner.start(1), start + inner.end(1)
    for part, (start, end) in sorted(spans.items(), key=lambda each: each[1], reverse=True):
        pattern = pattern[:start] + part + pattern[end:]
    return pattern


def _find_sets(names: list[str], answers: set[str], layout: SubsetsLayout) -> Sets | None:
    """`attr1_alt2` parts in two ways. The answers decide, and so does a word for an option."""
    keys = {option_key(answer) for answer in answers if not means_none(answer)}
    forms = _forms(layout.option_names or answers, guessing=not layout.option_names)

    def merit(sets: Sets) -> tuple[int, ...]:
        own, worded = (
            set(map(option_key, sets.options)),
            any(re.match(OPTION_WORDS, fold(o)) for o in sets.options),
        )
        size, named = sum(map(len, sets.columns.values())), len(own & keys)
        return named > 0, size, worded, named, -len(own - keys), are_numbered(sets.options)

    if not (
        ranked := sorted(
            filter(None, (_sets_under(form, names, keys, layout) for form in forms)),
            key=merit,
            reverse=True,
        )
    ):
        return None
    best = ranked[0]
    for rival in ranked[1:]:
        if merit(rival) == merit(best) and rival.names != best.names:
            raise InputError(
                f"the options could be {some(best.options)} or {some(rival.options)}. Set pattern to "
                + " or to ".join(
                    quote(_pattern(next(iter([*sets.columns.values()][0].values()))))
                    for sets in (best, rival)
                )
            )
    # A set may be named the other way round, as `bus_av` beside `cost_bus`.
    for form in _forms(best.options, guessing=False):
        rest = [name for name in names if not any(name in own for own in best.names)]
        for name, own in (
            _sets_under(form, rest, keys, layout.but(option_names=best.options)) or best
        ).columns.items():
            if len(own) == len(best.options):
                best.columns.setdefault(name, own)
    return best


def _forms(known: Collection[str], guessing: bool) -> Iterator[re.Pattern[str]]:
    listed = any_of(sorted(known)[:100])
    counted = rf"(?:{OPTION_WORDS}|choice){_GAP}?(?:\d+|[a-z](?![a-z]))"
    guessed = [
        rf"(?P<name>.+?){_GAP}+(?P<option>{counted}|{listed}|[^\W_]+)[^\w*]?",  # cost.bus
        rf"(?P<option>{counted}|{listed}|[^\W_]+){_GAP}+(?P<name>.+)",  # bus_cost
        rf"(?P<name>.*?){_GAP}*(?P<option>\d+)[^\w*]?",  # cost1
        rf"(?P<option>{counted})(?P<name>.+)",  # alt1cost
        r"(?P<name>.*\d)(?P<option>\d)",  # x21
        r"(?P<name>.*(?-i:[a-z\d])|)(?P<option>(?-i:[A-Z]))",  # costA
    ]
    given = [
        rf"(?P<name>.*?){_GAP}*(?P<option>{listed})[^\w*]?",
        rf"(?P<option>{listed}){_GAP}*(?P<name>.*)",
    ]
    return (re.compile(form, re.IGNORECASE) for form in (guessed if guessing else given))


def _sets_under(
    pattern: re.Pattern[str], names: list[str], keys: set[str | int], layout: SubsetsLayout
) -> Sets | None:
    """The options are those that most attributes have, among the sets that best fit the answers."""
    columns, spelt = defaultdict[str, dict[str, re.Match[str]]](dict), dict[str, str]()
    for found in filter(None, map(pattern.fullmatch, names)):
        name, option = (spelt.setdefault(fold(p), p) for p in found.group("name", "option"))
        columns[name or "bundle"][option] = found
    if not (times := Counter(frozenset(own) for own in columns.values() if len(own) > 1)):
        return None
    best = max(times, key=lambda s: (len(keys & set(map(option_key, s))), times[s], -len(s)))
    sets = Sets(list(next(own for own in columns.values() if own.keys() == best)), {})
    if layout.option_names:
        sets.options[:] = [spelt.get(fold(name), name) for name in layout.option_names]
    elif are_numbered(sets.options):
        sets.options.sort(key=option_key)
    # A bus has no cost of parking. But Q1 and Q2 beside four options are other questions.
    asked, options = set(map(fold, layout.names_given)), set(sets.options)
    for name, own in columns.items():
        all_but_one = len(own) == len(options) - 1 > 1 and fold(name) not in ("q", "v", "var")
        may_lack_some = not are_numbered(sets.options) or all_but_one or fold(name) in asked
        if own.keys() == options or (own.keys() < options and may_lack_some):
            sets.columns[name] = own
    return sets if sets.columns else None
