"""Columns that come in sets: one per option, as `price1, price2` or `bus_cost, car_cost`, and
perhaps one per task as well, as `price_task1_alt2`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from robustpref.core.errors import InputError
from robustpref.core.names import fold, key_of, some
from robustpref.readers.cells import is_amount
from robustpref.readers.guess.answers import says_worst
from robustpref.readers.guess.names import Bundled, listed
from robustpref.readers.roles import BY_PLACE, SubsetsLayout
from robustpref.readers.subsets import reshape
from robustpref.readers.subsets.choices import OPTION_WORDS, answers_in, means_none, option_key
from robustpref.readers.subsets.reshape import any_of, are_numbered, task_columns
from robustpref.readers.table import Table

Form = re.Pattern[str]  # It parts a name into the groups `name` and `option`.

LONE = "no column like it for each option"

_GAP = r"[\W_]"
_TASK = rf"(?<![a-z])(?:task|set|round|trial|screen|question|[tqr]){_GAP}?"
# Conjoint surveys in Qualtrics have F-task-option-attribute, and name that in F-task-attribute.
_QUALTRICS = re.compile(r"([A-Za-z]+)([-._ ])(\d+)\2(\d+)\2(\d+)")


class Sets(NamedTuple):
    options: list[str]
    patterns: dict[str, str]  # By column.


def guess_tasks(table: Table, design: Table | None, guess: Bundled) -> None:
    """Of a row per person: the patterns of each task's columns, or the design's column for it."""
    given = guess.layout
    if not (choices := task_columns(table.others(given.ignore or ()), str(given.choice))):
        raise InputError(f"no column matches {given.choice!r}")
    names = table.others([*given.judging_columns, *choices.values(), *(given.ignore or ())])
    worst = filter(says_worst, _starred(names, [*choices], asking=False))
    guess.set(worst=given.worst or next(worst, None))
    if design is None:
        answers = {c for name in choices.values() for c in answers_in(table, name, given).values}
        _guess_patterns(table, names, [*choices], answers, guess)
    elif not given.group:
        tasks, own = set(map(option_key, choices)), design.others(table.header)
        found = [name for name in own if set(map(option_key, design[name].values)) == tasks]
        found = [name for name in found if re.match(_TASK, fold(name))] or found
        if len(found) != 1:
            raise InputError(f"set group to the profiles' column with the tasks {some([*choices])}")
        guess.set(group=found[0])


def guess_options(table: Table, guess: Bundled) -> None:
    """Of a row per task. If the answers name no option, they count them."""
    given = guess.layout
    answers = {*answers_in(table, str(given.choice), given).values}
    if not given.pattern:
        _ask_about_other_tasks(table, answers, given)
    names = table.others(given.no_bundles)
    _guess_patterns(table, names, [], answers, guess)
    counting = all(isinstance(key, int) for key in _keys(answers))
    if counting and not (given.option or _are_named(guess.layout.option_names or (), answers)):
        guess.set(option=BY_PLACE)


def _guess_patterns(
    table: Table, names: list[str], tasks: list[str], answers: set[str], guess: Bundled
) -> None:
    given = guess.layout
    if patterns := given.pattern or _of_qualtrics(names, tasks):
        guess.set(pattern=patterns, option_names=given.option_names or _options(patterns, names))
        return
    counted = max((key for key in map(key_of, answers) if type(key) is int), default=0)
    starred = [name for name in _starred(names, tasks) if name != given.worst] if tasks else names
    ranked = _ranked_sets(starred, answers, given)
    priced = len(names) == counted and all(table[name].share(is_amount) == 1 for name in names)
    if priced and not given.option_names and all(len(s.options) < counted for s in ranked):
        raise InputError(
            f"column {given.choice!r} counts to {counted}, as many as there are other columns. If "
            "they hold prices, set pattern to price={option} and numbers to price=lower"
        )
    if not ranked:
        raise InputError(
            "no columns come in sets such as price1 and price2, so set pattern to their form. If "
            "there is a row per option, set group to the column that is the same within a task"
        )
    [best, *rivals] = ranked
    if rivals:
        forms = (listed(dict.fromkeys(each.patterns.values())) for each in (best, rivals[0]))
        raise InputError(
            f"the options could be {some(best.options)} or {some(rivals[0].options)}. Set pattern "
            f"to {' or to '.join(forms)}"
        )
    if not (given.option_names or _are_named(best.options, answers)):
        raise InputError(
            f"column {given.choice!r} names none of the options {some(best.options)}. Set "
            "option_names to them, in the order in which it counts them from 1"
        )
    # A set may be named the other way round, as `bus_av` beside `cost_bus`.
    for form in _forms(best.options, guessing=False):
        rest = [name for name in starred if name not in best.patterns]
        more = _sets(form, rest, answers, given.but(option_names=best.options), whole=True)
        best.patterns.update(more.patterns)
    guess.set(pattern=[*dict.fromkeys(best.patterns.values())], option_names=best.options)
    matching = reshape.option_columns(starred, guess.layout)[0].values()
    strays = [name for own in matching for name in own.values() if name not in best.patterns]
    strays = [c for s in strays for c in (task_columns(names, s).values() if tasks else [s])]
    guess.reasons |= dict.fromkeys(strays, LONE)
    guess.set(ignore=[*(given.ignore or ()), *strays] or None)


def _keys(answers: Collection[str]) -> set[str | int]:
    return {option_key(answer) for answer in answers if not means_none(answer)}


def _are_named(options: Sequence[str], answers: Collection[str]) -> bool:
    return are_numbered(options) or not _keys(options).isdisjoint(_keys(answers))


def _options(patterns: Sequence[str], names: Sequence[str]) -> list[str]:
    """Numbers, or failing those letters, or else any names in the order of their columns."""
    for options in (r"(?<!\d)\d+", "[a-z]", ".+"):
        forms = [reshape.compiled(p, options, r"\d+|[a-z]|\*") for p in patterns if "{option}" in p]
        found = [match["option"] for n in names for form in forms if (match := form.fullmatch(n))]
        if len(found := [*dict.fromkeys(found)]) > 1:
            return sorted(found, key=option_key) if are_numbered(found) else found
    raise InputError(f"no two options have a column that matches the pattern {some(patterns)}")


def _of_qualtrics(names: Sequence[str], tasks: Sequence[str]) -> list[str]:
    matches = filter(None, map(_QUALTRICS.fullmatch, names))
    if not (found := [match for match in matches if match[2].join(match.group(1, 3, 5)) in names]):
        return []
    if not tasks and len({match[3] for match in found}) > 1:
        raise InputError('a row has several tasks. Put * for their number, as in --choice "Q*"')
    gap, start = found[0][2], [found[0][1], "*" if tasks else found[0][3]]
    return [gap.join([*start, "{option}", "{attribute}"]), gap.join([*start, "{attribute}"])]


def _starred(names: Sequence[str], tasks: Sequence[str], asking: bool = True) -> list[str]:
    """The names that come once for each task, with a `*` in its place. Where a name has two such
    places, as `price_1_1` does, its words and the range of its numbers decide for all like it."""
    known, starred, wrong = set(map(fold, names)), [], set[str]()
    token = rf"(?<!\d){tasks[0]}(?!\d)" if tasks[0].isdecimal() else re.escape(tasks[0])

    def merit(form: str) -> tuple[bool, ...]:
        ours, theirs = (re.search(rf"({w}){_GAP}?\*", fold(form)) for w in (_TASK, OPTION_WORDS))
        return bool(ours), not theirs, len(task_columns(names, form)) == len(tasks)

    for name in names:
        forms = [f"{name[: m.start()]}*{name[m.end() :]}" for m in re.finditer(token, name, re.I)]
        forms = [form for form in forms if all(fold(form.replace("*", t)) in known for t in tasks)]
        if len(forms) > 1:
            forms.sort(key=merit, reverse=True)
            if asking and merit(forms[0]) == merit(forms[1]):
                raise InputError(
                    f"which part of {name!r} is the task? Set pattern to the form of such names, "
                    "as in {attribute}_*_{option}"
                )
            wrong |= {re.sub(r"\d+", "0", form) for form in forms[1:]}
        starred += forms
    return [form for form in starred if re.sub(r"\d+", "0", form) not in wrong]


def _ask_about_other_tasks(table: Table, answers: set[str], given: SubsetsLayout) -> None:
    """`choice_a` may be one of several answers in a row, each with columns of its own."""
    choice = table.spelt(str(given.choice))
    for found in re.finditer(r"\d+|(?<![a-z])[a-z]$|(?<=[a-z])[A-Z]$", choice):
        form = f"{choice[: found.start()]}*{choice[found.end() :]}"
        choices = task_columns(table.header, form)
        if len(choices) < 2 or _of_qualtrics(table.header, [*choices]):
            continue
        alike = table.cells(choices.values()).share(lambda c: c in answers or c.isdecimal()) > 0.9
        starred = _starred(table.others(choices.values()), [*choices], asking=False)
        if alike and _ranked_sets(starred, answers, given):
            raise InputError(
                f"{some([*choices.values()])} look like the answers to several tasks in a row. To "
                f"read them all, set choice to {listed([form])}. If the row is one task, set "
                "pattern to the form of its columns, as in {attribute}_{option}"
            )


def _ranked_sets(names: list[str], answers: set[str], given: SubsetsLayout) -> list[Sets]:
    """The best way to part the names, and any others that are as good. `attr1_alt2` parts in two.
    The answers decide, and so does a word for an option."""
    forms, keys = _forms(given.option_names or answers, not given.option_names), _keys(answers)

    def merit(sets: Sets) -> tuple[int, ...]:
        own, size = set(map(option_key, sets.options)), len(sets.patterns)
        worded = any(re.match(OPTION_WORDS, fold(option)) for option in sets.options)
        numbered = are_numbered(sets.options)
        return bool(own & keys), size, worded, len(own & keys), -len(own - keys), numbered

    found = [sets for form in forms if (sets := _sets(form, names, answers, given)).patterns]
    best = [sets for sets in found if merit(sets) == max(map(merit, found))]
    return [*{_grouping(sets, given): sets for sets in reversed(best)}.values()]


def _grouping(sets: Sets, given: SubsetsLayout) -> frozenset[frozenset[str]]:
    layout = given.but(pattern=[*dict.fromkeys(sets.patterns.values())], option_names=sets.options)
    found = reshape.option_columns(sets.patterns, layout)[0].values()
    return frozenset(frozenset(own.values()) for own in found)


def _forms(known: Collection[str], guessing: bool) -> Iterator[Form]:
    listed = any_of(sorted(known)[:100])
    counted = rf"(?:{OPTION_WORDS}|choice){_GAP}?(?:\d+|[a-z](?![a-z]))"
    guessed = [
        rf"(?P<name>.+?){_GAP}+(?P<option>{counted}|{listed}|[^\W_]+)",  # cost.bus
        rf"(?P<option>{counted}|{listed}|[^\W_]+){_GAP}+(?P<name>.+)",  # bus_cost
        rf"(?P<name>.*?){_GAP}*(?P<option>\d+)",  # cost1
        rf"(?P<option>{counted})(?P<name>.+)",  # alt1cost
        r"(?P<name>.*\d)(?P<option>\d)",  # x21
        r"(?P<name>.*(?-i:[a-z\d])|)(?P<option>(?-i:[A-Z]))",  # costA
    ]
    given = [
        rf"(?P<name>.*?){_GAP}*(?P<option>{listed})",
        rf"(?P<option>{listed}){_GAP}*(?P<name>.*)",
    ]
    return (re.compile(form, re.IGNORECASE) for form in (guessed if guessing else given))


def _sets(
    form: Form, names: list[str], answers: set[str], given: SubsetsLayout, whole: bool = False
) -> Sets:
    """The options are those that most attributes have, among the sets that best fit the answers."""
    columns, spelt = defaultdict[str, dict[str, tuple[str, str]]](dict), dict[str, str]()
    for column in names:
        # A task's mark counts as a gap, and gaps at either end are passed over.
        plain = re.sub(rf"(?i)({_TASK})?\*", lambda mark: "_" * len(mark[0]), column)
        ends = re.search(r"[^\W_](.*[^\W_])?", plain, re.DOTALL)
        if ends and (found := form.fullmatch(plain, *ends.span())):
            name, option = (spelt.setdefault(fold(p), p) for p in found.group("name", "option"))
            columns[name][option] = column, _pattern(column, found)
    if not (times := Counter(frozenset(own) for own in columns.values() if len(own) > 1)):
        return Sets([], {})
    best = max(times, key=lambda s: (len(_keys(answers) & _keys(s)), times[s], -len(s)))
    options = [*next(own for own in columns.values() if own.keys() == best)]
    if given.option_names:
        options = [spelt.get(fold(name), name) for name in given.option_names]
    elif are_numbered(options):
        options.sort(key=option_key)
    # A bus has no cost of parking. But Q1 and Q2 beside four options are other questions.
    asked, patterns = set(map(fold, given.names_given)), dict[str, str]()
    for name, own in columns.items():
        all_but_one = len(own) == len(options) - 1 > 1 and fold(name) not in ("q", "v", "var")
        may_lack = not whole and (not are_numbered(options) or all_but_one or fold(name) in asked)
        if own.keys() == {*options} or (own.keys() < {*options} and may_lack):
            patterns.update(own.values())
    return Sets(options, patterns)


def _pattern(column: str, found: re.Match[str]) -> str:
    parts = {"{option}": found.span("option"), "{attribute}": found.span("name")}
    for part, (start, end) in sorted(parts.items(), key=lambda each: each[1], reverse=True):
        column = column[:start] + part + column[end:] if end > start else column
    return column
