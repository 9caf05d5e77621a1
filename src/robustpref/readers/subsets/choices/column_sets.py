"""Columns that come in sets, one for each option: `price1, price2`, or `bus_cost, car_cost`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from robustpref.core.errors import InputError
from robustpref.core.names import fold, some
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.choices.option_names import (
    OPTION_WORDS,
    Key,
    means_none,
    option_key,
)

_GAP = r"[\W_]"


class Sets(NamedTuple):
    options: list[str]
    columns: dict[str, dict[str, str]]  # By attribute and option.

    @property
    def keys(self) -> set[Key]:
        return set(map(option_key, self.options))

    @property
    def numbered(self) -> bool:
        return all(isinstance(key, int) for key in self.keys)

    @property
    def grouping(self) -> set[frozenset[str]]:
        return {frozenset(own.values()) for own in self.columns.values()}


def find_sets(names: list[str], answers: set[str], layout: SubsetsLayout) -> Sets | None:
    """`attr1_alt2` parts in two ways. The answers decide, and so does a word for an option."""
    keys = {option_key(answer) for answer in answers if not means_none(answer)}
    patterns = _patterns(layout.option_names or answers, guessing=not layout.option_names)
    found = (_sets_under(pattern, names, keys, layout) for pattern in patterns)

    def merit(sets: Sets) -> tuple[int, ...]:
        worded = any(re.match(OPTION_WORDS, fold(option)) for option in sets.options)
        size, named = sum(map(len, sets.columns.values())), len(sets.keys & keys)
        return named > 0, size, worded, named, -len(sets.keys - keys), sets.numbered

    if not (ranked := sorted((sets for sets in found if sets), key=merit, reverse=True)):
        return None
    for rival in ranked[1:]:
        if merit(rival) == merit(ranked[0]) and rival.grouping != ranked[0].grouping:
            raise InputError(
                f"the options could be {some(ranked[0].options)} or {some(rival.options)}. Set "
                "option_names to the part of the columns' names that tells them apart"
            )
    # A set may be named the other way round, as `bus_av` beside `cost_bus`.
    best, given = ranked[0], layout.model_copy(update={"option_names": ranked[0].options})
    for pattern in _patterns(best.options, guessing=False):
        rest = [name for name in names if not any(name in own for own in best.grouping)]
        for name, own in (_sets_under(pattern, rest, keys, given) or best).columns.items():
            if len(own) == len(best.options):
                best.columns.setdefault(name, own)
    return best


def _patterns(known: Collection[str], guessing: bool) -> Iterator[re.Pattern[str]]:
    listed = "|".join(map(re.escape, sorted(known, key=len, reverse=True)[:100])) or "(?!)"
    counted = rf"(?:{OPTION_WORDS}|choice){_GAP}?(?:\d+|[a-z](?![a-z]))"
    guessed = [
        rf"(?P<name>.+?){_GAP}+(?P<option>{counted}|{listed}|[^\W_]+)\W?",  # cost.bus
        rf"(?P<option>{counted}|{listed}|[^\W_]+){_GAP}+(?P<name>.+)",  # bus_cost
        rf"(?P<name>.*?){_GAP}*(?P<option>\d+)\W?",  # cost1
        rf"(?P<option>{counted})(?P<name>.+)",  # alt1cost
        r"(?P<name>.*\d)(?P<option>\d)",  # x21
        r"(?P<name>.*(?-i:[a-z\d])|)(?P<option>(?-i:[A-Z]))",  # costA
    ]
    given = [
        rf"(?P<name>.*?){_GAP}*(?P<option>{listed})\W?",
        rf"(?P<option>{listed}){_GAP}*(?P<name>.*)",
    ]
    return (re.compile(form, re.IGNORECASE) for form in (guessed if guessing else given))


def _sets_under(
    pattern: re.Pattern[str], names: list[str], keys: set[Key], layout: SubsetsLayout
) -> Sets | None:
    """The options are those that most attributes have, among the sets that best fit the answers."""
    columns, spelt = defaultdict[str, dict[str, str]](dict), dict[str, str]()
    for found in filter(None, map(pattern.fullmatch, names)):
        name, option = (spelt.setdefault(fold(p), p) for p in found.group("name", "option"))
        columns[name or "bundle"][option] = found[0]
    if not (times := Counter(frozenset(own) for own in columns.values() if len(own) > 1)):
        return None
    best = max(times, key=lambda s: (len(keys & set(map(option_key, s))), times[s], -len(s)))
    sets = Sets(list(next(own for own in columns.values() if own.keys() == best)), {})
    if layout.option_names:
        sets.options[:] = [spelt.get(fold(name), name) for name in layout.option_names]
    elif sets.numbered:
        sets.options.sort(key=option_key)
    # A bus has no cost of parking. But Q1 and Q2 beside four options are other questions.
    asked, options = set(map(fold, layout.names_given)), set(sets.options)
    for name, own in columns.items():
        all_but_one = len(own) == len(options) - 1 > 1 and fold(name) not in ("q", "v", "var")
        may_lack_some = not sets.numbered or all_but_one or fold(name) in asked
        if own.keys() == options or (own.keys() < options and may_lack_some):
            sets.columns[name] = own
    return sets if sets.columns else None
