"""Alternatives by the names of their items."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from robustpref.core.arrays import Bools, Rows
from robustpref.core.errors import InputError, quoted, suggestion
from robustpref.core.names import NOTHING, QUOTED, fold, in_quotes, split_names, unquoted
from robustpref.subsets.data.attributes import (
    LARGEST_NUMBER,
    Attribute,
    Number,
    items_of,
    numbers_in,
    standing_alone,
    with_columns,
)

_BIT = re.compile(r"[01](\.0?)?|true|false", re.IGNORECASE)
_UNITS = "[$€£¥₹%]"
_MOST_COMMAS = 10  # In a name without quotation marks.


def find_item(name: str, items: Sequence[str]) -> int:
    """Case may differ, and `red` will do for `colour=red`, so long as only one item fits."""
    if name in items:
        return items.index(name)
    wanted = "=".join(map(fold, name.split("=")))
    keys = ["=".join(map(fold, item.split("="))) for item in items]
    found = [place for place, key in enumerate(keys) if key == wanted]
    found = found or [place for place, key in enumerate(keys) if key.partition("=")[2] == wanted]
    if len(found) > 1:
        raise InputError(f"{name!r} could be {' or '.join(repr(items[place]) for place in found)}")
    if not (found := found or _in_ranges(wanted, keys)):
        siblings = [item for item in items if fold(item).startswith(wanted.partition("=")[0] + "=")]
        advice = f"choose from {', '.join(siblings)}" if siblings else suggestion(name, items)
        raise InputError(f"no item is named {quoted(name)}; {advice}")
    return found[0]


def find_items(names: str | Iterable[str], items: Sequence[str]) -> Bools:
    """From names, or from text: `wifi, pool`, with quotes round a name that has a comma."""
    held = np.zeros(len(items), dtype=bool)
    if isinstance(names, str):
        text = names.strip()
        if len(text) == len(items) > 1 and not text.strip("01") and text not in items:
            return np.array([digit == "1" for digit in text])
        names = _split(text, items)
    held[[find_item(str(name), items) for name in names]] = True
    return held


def find_values(names: str | Iterable[str], attributes: Sequence[Attribute]) -> dict[int, float]:
    """The same where there may be numbers, as in `price=7.5`: the named cells, by place."""
    items, numbers = items_of(attributes), numbers_in(attributes)
    if not numbers:
        return dict.fromkeys(np.flatnonzero(find_items(names, items)).tolist(), 1.0)
    places, cells = (
        {fold(number.name): place for place, number in numbers.items()},
        dict[int, float](),
    )
    parts = _split(names.strip(), items) if isinstance(names, str) else list(map(str, names))
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        name, _, text = part.rpartition("=")
        if part not in items and fold(name) in places:
            place = find_item(name.strip(), items)
            if following.isdecimal() and f"{part},{following}" in names:
                raise InputError(f"write {part},{following} with a decimal point, and no comma")
            value = _number(text, numbers[place])
        else:
            place, value = find_item(part, items), 1.0
            if place in numbers and not numbers[place].binary:
                raise InputError(f"{items[place]!r} needs a number, as in {items[place]}=10")
        if cells.setdefault(place, value) != value:
            raise InputError(f"{items[place]!r} is given two different numbers")
    return cells


def as_bundle(names: str | Iterable[str], attributes: Sequence[Attribute]) -> Rows:
    """A whole alternative, which must meet its attributes' rules."""
    alone, numbers = np.array(standing_alone(attributes)), numbers_in(attributes)
    held = np.zeros(len(alone), float if numbers else bool)
    if alone.any() and isinstance(names, str) and fold(names) == "none":
        return held + alone
    cells = find_values(names, attributes)
    held[list(cells)] = list(cells.values())
    if alone.any() and (held == alone).all():
        return held
    if lacking := [n.name for place, n in numbers.items() if place not in cells and not n.binary]:
        named = " and ".join(map(repr, lacking))
        raise InputError(f"an alternative needs a number for {named}, as in {lacking[0]}=10")
    for attribute, own in with_columns(attributes):
        for rule, met in attribute.rules(held[own]).items():
            if not met:
                raise InputError(f"an alternative needs {rule}")
    return held


def written(names: Sequence[str], items: Sequence[str]) -> str:
    """A bundle as text that reads back the same, whatever the items are called."""
    alike = Counter(map(fold, items))
    # Bare, they could pass for another item, or for a vector of 0 and 1.
    parts = (in_quotes(n, alike[fold(n)] > 1 or bool(_BIT.fullmatch(n))) for n in names)
    text = ", ".join(parts)
    return f"{{ {text} }}" if f"{{{text}}}" in items else f"{{{text}}}"


def _number(text: str, number: Number) -> float:
    with suppress(ValueError):
        if abs(value := float(re.sub(_UNITS, "", text.replace("−", "-")))) <= LARGEST_NUMBER:
            return value
    raise InputError(f"{number.name!r} needs a number, not {quoted(text.strip())}")


def _in_ranges(wanted: str, keys: Sequence[str]) -> list[int]:
    """A number stands for the category's value that equals it, or is a range that holds it."""
    name, _, text = wanted.rpartition("=")
    found = []
    for place, (own, _, value) in enumerate(key.rpartition("=") for key in keys):
        with suppress(ValueError):
            ends = value.split("..")
            if own == name != "" and float(ends[0]) <= float(text) <= float(ends[-1]):
                found.append(place)
    return found


def _split(text: str, items: Sequence[str]) -> list[str]:
    if text in items:
        return [text]
    if text[:1] + text[-1:] == "{}":
        text = text[1:-1].strip()
        if text in items and "," not in text and '"' not in text:
            return [text]
    if fold(text) in NOTHING and fold(text) not in map(fold, items):
        return []
    bare = re.sub(QUOTED, "", text)
    if ";" in bare and not any(";" in item for item in items):
        parts = split_names(text, ";")
    elif " + " in bare and "," not in bare and not any(" + " in item for item in items):
        parts = split_names(text, r" \+ ")
    else:
        parts = _rejoined(split_names(text, ","), items)
    return [part if part in items and part[0] != '"' else unquoted(part) for part in parts]


def _rejoined(parts: list[str], items: Sequence[str]) -> list[str]:
    """A name with a comma needs no quotation marks, unless its parts are items too."""

    def key(name: str) -> str:
        return re.sub(r" ?([,=]) ?", r"\1", fold(name))

    values = {item: item.partition("=")[2] for item in items}
    known = {key(name): name for pair in values.items() for name in pair if name}
    names, start = [], 0
    while start < len(parts):
        ends = range(start + 1, min(len(parts), start + _MOST_COMMAS) + 1)
        runs = ((end, key(",".join(parts[start:end]))) for end in ends)
        fitting = [(end, run) for end, run in runs if run in known]
        # The shortest name after which the text goes on with another, or else the longest.
        going_on = [(e, r) for e, r in fitting if e == len(parts) or key(parts[e]) in known]
        end, run = (going_on or fitting[::-1] or [(start + 1, "")])[0]
        names.append(known[run] if end > start + 1 else parts[start])
        start = end
    return names
