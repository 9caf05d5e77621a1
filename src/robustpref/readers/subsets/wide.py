"""A row per task, with each option's attributes side by side: `price1, price2`, or `bus_cost`.

Such a table is spread into one with a row per option.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from robustpref.errors import InputError
from robustpref.layout import SubsetsLayout
from robustpref.names import fold
from robustpref.readers.notes import some
from robustpref.readers.numbers import is_amount
from robustpref.readers.subsets.choices import read_choices, tasks_in
from robustpref.readers.subsets.columns import Kind, blank_is_a_value
from robustpref.readers.subsets.marks import OPTION_WORDS, answers_in, means_none, option_key
from robustpref.readers.subsets.stated import Stated
from robustpref.readers.table import WEIGHT, Table
from robustpref.readers.words import is_bit
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past

_TASK, _OPTION = "(task)", "option"
_GAP = r"[\W_]"


class Spread(NamedTuple):
    options: list[str]
    columns: dict[str, dict[str, str]]  # By attribute and option.


def read_wide(table: Table, layout: SubsetsLayout) -> Stated | None:
    """None if no columns come in sets."""
    judging = set(map(fold, [*layout.judging_columns, *(layout.ignore or ())]))
    names = [name for name in table.header if fold(name) not in judging]
    answers = set(answers_in(table, str(layout.choice), layout)) - {""}
    if (spread := _best_spread(names, answers, layout)) is None:
        return None
    options, named = spread.options, {option_key(answer) for answer in answers}
    numbered = all(isinstance(option_key(option), int) for option in options)
    labelled = not numbered and len({re.sub(r"\d+", "", option) for option in options}) > 1
    by_number = not numbered and not named & set(map(option_key, options))
    if by_number and not layout.option_names:
        raise InputError(
            f"column {layout.choice!r} names none of the options {some(options)}. Set option_names "
            "to them, in the order in which it counts them from 1"
        )
    long = _spread_out(table, layout, spread, labelled)
    keys = set(map(option_key, options))
    option = "position" if by_number else long.header[-1] if named & keys else layout.option
    ignore = (*(layout.ignore or ()), *[long.header[-1]] * (not labelled))
    own = layout.model_copy(update={"group": _TASK, "option": option, "ignore": ignore})
    stated = read_choices(long, own, tasks_in(long, own))
    gathered = {
        column: (name, o) for name, own in spread.columns.items() for o, column in own.items()
    }
    found, roles = stated.alternatives, {**stated.alternatives.roles, **stated.roles}
    ignored = {
        n: "no column like it for each option" for n in names if n not in gathered and n != WEIGHT
    }
    ignored |= {
        name: Kind.IGNORED.value
        for name in table.header
        if fold(name) in judging
        and name not in roles
        and fold(name) not in map(fold, layout.judging_columns)
    }
    ignored |= {
        c: found.ignored[name] for c, (name, _) in gathered.items() if name in found.ignored
    }
    roles = {name: role for name, role in roles.items() if table.has(name)} | {
        column: f"{name or 'the bundle'} of option {o}: {roles[name]}"
        for column, (name, o) in gathered.items()
        if name in roles
    }
    notes = [f"A row per task, with the options {some(options)}.", *stated.notes]
    return replace(
        stated, alternatives=replace(found, roles={}, ignored=ignored), roles=roles, notes=notes
    )


def _best_spread(names: list[str], answers: set[str], layout: SubsetsLayout) -> Spread | None:
    """`attr1_alt2` parts in two ways. The answers decide, and so does a word for an option."""
    keys = {option_key(answer) for answer in answers if not means_none(answer)}
    patterns = _patterns(layout.option_names or answers, not layout.option_names)
    found = filter(None, (_spread(names, pattern, keys, layout) for pattern in patterns))

    def merit(spread: Spread) -> tuple[int, ...]:
        own = set(map(option_key, spread.options))
        worded = any(re.match(OPTION_WORDS, fold(option)) for option in spread.options)
        numbered = all(isinstance(key, int) for key in own)
        size = sum(map(len, spread.columns.values()))
        return bool(own & keys), size, worded, len(own & keys), -len(own - keys), numbered

    ranked = sorted(found, key=merit, reverse=True)
    for rival in ranked[1:]:
        if merit(rival) == merit(ranked[0]) and _sets(rival) != _sets(ranked[0]):
            raise InputError(
                f"the options could be {some(ranked[0].options)} or {some(rival.options)}. Set "
                "option_names to the part of the columns' names that tells them apart"
            )
    return next(iter(ranked), None)


def _sets(spread: Spread) -> set[frozenset[str]]:
    return {frozenset(own.values()) for own in spread.columns.values()}


def _patterns(known: Collection[str], guessing: bool) -> Iterator[re.Pattern[str]]:
    listed = "|".join(map(re.escape, sorted(known, key=len, reverse=True)[:100])) or "(?!)"
    counted = rf"(?:{OPTION_WORDS}|choice){_GAP}?(?:\d+|[a-z])"
    forms = [
        rf"(?P<name>.+?){_GAP}+(?P<option>{counted}|{listed}|[^\W_]+)\W?",
        rf"(?P<option>{counted}|{listed}|[^\W_]+){_GAP}+(?P<name>.+)",
        rf"(?P<name>.*?){_GAP}*(?P<option>\d+)\W?",
        rf"(?P<option>{counted})(?P<name>.+)",
        r"(?P<name>.*\d)(?P<option>\d)",
        r"(?P<name>.*(?-i:[a-z\d])|)(?P<option>(?-i:[A-Z]))",
    ]
    given = [
        rf"(?P<name>.*?){_GAP}*(?P<option>{listed})\W?",
        rf"(?P<option>{listed}){_GAP}*(?P<name>.*)",
    ]
    return (re.compile(form, re.IGNORECASE) for form in (forms if guessing else given))


def _spread(
    names: list[str], pattern: re.Pattern[str], keys: set[str | int], layout: SubsetsLayout
) -> Spread | None:
    """The options are those that most attributes have, among the sets that best fit the answers."""
    columns: dict[str, dict[str, str]] = defaultdict(dict)
    spelt: dict[str, str] = {}
    for found in filter(None, map(pattern.fullmatch, names)):
        name, option = (
            spelt.setdefault(fold(part), part) for part in found.group("name", "option")
        )
        columns[name or "bundle"][option] = found[0]
    sets = Counter(frozenset(own) for own in columns.values() if len(own) > 1)
    if not sets:
        return None
    best = max(sets, key=lambda s: (len(keys & set(map(option_key, s))), sets[s], -len(s)))
    options = list(next(own for own in columns.values() if own.keys() == best))
    if layout.option_names:
        options = [spelt[fold(name)] for name in layout.option_names if fold(name) in spelt]
        if len(options) < len(layout.option_names):
            return None
    elif all(isinstance(option_key(option), int) for option in options):
        options.sort(key=option_key)
    # A bus has no cost of parking. But Q1 and Q2 beside four options are other questions.
    partly = not all(isinstance(option_key(option), int) for option in options)
    asked = set(map(fold, layout.names_given))
    kept = {
        name: own
        for name, own in columns.items()
        if own.keys() == set(options)
        or (own.keys() < set(options) and (partly or fold(name) in asked))
    }
    return Spread(options, kept) if kept else None


def _spread_out(table: Table, layout: SubsetsLayout, spread: Spread, labelled: bool) -> Table:
    """Its last column has the options' names. If they are not numbers, it is an attribute."""
    options, size = spread.options, len(table.rows)
    refuse_past(MAX_ROWS, size * len(options), "options in all")
    shared = [table.spelt(n) for n in [*layout.judging_columns, WEIGHT] if table.has(n)]
    columns: dict[str, Sequence[str]] = {
        name: [cell for cell in table.cells(name) for _ in options] for name in shared
    }
    columns[_TASK] = [str(task) for task in range(size) for _ in options]
    origins = {}
    for name, own in spread.columns.items():
        if fold(name) in map(fold, columns):
            raise InputError(
                f"{name!r} is both a column and an attribute of each option; rename one"
            )
        cells = {cell for column in own.values() for cell in table.cells(column)}
        absent = ["0" if all(is_amount(c) or is_bit(c) for c in cells if c) else "none"] * size
        by_option = [table.cells(own[o]) if o in own else absent for o in options]
        columns[name] = [cell for row in zip(*by_option, strict=True) for cell in row]
        origins[name] = [own.get(option, name) for option in options] * size
    columns[_OPTION if labelled and _OPTION not in map(fold, columns) else "(option)"] = (
        options * size
    )
    nominal = [n for n, own in spread.columns.items() if set(own.values()) <= set(table.nominal)]
    long = replace(
        table,
        header=list(columns),
        columns=list(columns.values()),
        rows=[row for row in table.rows for _ in options],
        origins=origins,
        nominal=nominal,
    )
    return _without_empty_slots(long, list(spread.columns))


def _without_empty_slots(table: Table, attributes: list[str]) -> Table:
    """A task with fewer options leaves some blank."""
    columns = list(map(table.cells, attributes))
    if all(map(blank_is_a_value, columns)):
        return table
    return table.take(place for place, row in enumerate(zip(*columns, strict=True)) if any(row))
