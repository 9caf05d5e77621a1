"""The rules on which items go together: those that the user declares, and those in the data."""

from collections import defaultdict

from robustpref.core.errors import InputError
from robustpref.readers.roles import SubsetsLayout
from robustpref.subsets.data.attributes import standing_alone, with_columns
from robustpref.subsets.data.bundles import find_item
from robustpref.subsets.data.exclusions import Group, exclusive_groups, rules_for
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.rules import Rule

_MOST_SHOWN = 10


def read_rules(
    preferences: Preferences, layout: SubsetsLayout
) -> tuple[tuple[Rule, ...], list[str]]:
    """And a note. An empty group asks that none be looked for."""
    items, given = preferences.items, layout.exclusive or ()
    bundles = ~preferences.table[:, standing_alone(preferences.attributes)].any(axis=1)
    table = preferences.table[bundles] != 0
    groups = [tuple(sorted({find_item(name, items) for name in names})) for names in given if names]
    for group in groups:
        if len(group) < 2:
            raise InputError(f"exclusive needs two items or more, not {items[group[0]]!r} alone")
        if numbers := [
            n.name for place, n in preferences.numbers.items() if place in group and not n.binary
        ]:
            raise InputError(f"exclusive takes items, but {numbers[0]!r} is a number")
        if (several := table[:, group].sum(axis=1) > 1).any():
            both = [items[place] for place in group if table[several.argmax(), place]]
            row = preferences.rows[bundles][several.argmax()]
            raise InputError(f"row {row} has both {both[0]!r} and {both[1]!r}, under exclusive")
    flags = [own.start for each, own in with_columns(preferences.attributes) if each.adds_to_size]
    seen = [] if () in given else [*exclusive_groups(table, flags), *_levels(preferences, flags)]
    noticed = [new for new in dict.fromkeys(seen) if not any(set(new) <= set(g) for g in groups)]
    rules = rules_for(table, [*groups, *noticed])
    said = "; ".join(rule.describe(items) for rule in rules[:_MOST_SHOWN])
    said += f"; and {len(rules) - _MOST_SHOWN} more rules" * (len(rules) > _MOST_SHOWN)
    advice = " If your rows do so by chance, set exclusive to an empty value." * bool(noticed)
    return rules, [f"Bundles that are proposed will have {said}.{advice}"] * bool(rules)


def _levels(preferences: Preferences, flags: list[int]) -> list[Group]:
    """Items of a list such as `colour=red` and `colour=blue`, as `next` writes a category."""
    by_name = defaultdict[str, list[int]](list)
    for place in flags:
        name, sign, _ = preferences.items[place].partition("=")
        by_name[name] += [place] * bool(sign)
    groups = (tuple(own) for own in by_name.values() if len(own) > 1)
    return [group for group in groups if preferences.table[:, group].sum(axis=1).max() == 1]
