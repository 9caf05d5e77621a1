"""Alternatives by the names of their items."""

import csv
from collections.abc import Iterable, Sequence

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError, suggestion
from robustpref.names import fold
from robustpref.subsets.data.attributes import Attribute, items_of, with_columns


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
    if not found:
        siblings = [item for item in items if fold(item).startswith(wanted.partition("=")[0] + "=")]
        advice = f"choose from {', '.join(siblings)}" if siblings else suggestion(name, items)
        raise InputError(f"no item is named {name!r}; {advice}")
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


def as_bundle(names: str | Iterable[str], attributes: Sequence[Attribute]) -> Bools:
    """The same, for a whole alternative, which must meet its attributes' rules."""
    held = find_items(names, items_of(attributes))
    for attribute, own in with_columns(attributes):
        for rule, met in attribute.rules(held[own]).items():
            if not met:
                raise InputError(f"an alternative needs {rule}")
    return held


def _split(text: str, items: Sequence[str]) -> list[str]:
    if text in items:
        return [text]
    if text[:1] + text[-1:] == "{}":
        return _split(text[1:-1].strip(), items)
    if fold(text) in ("", "-", "none", "nothing") and fold(text) not in map(fold, items):
        return []
    if ";" in text and not any(";" in item for item in items):
        parts = text.split(";")
    elif " + " in text and "," not in text and not any(" + " in item for item in items):
        parts = text.split(" + ")
    else:
        parts = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))
    return [part.strip() for part in parts if part.strip()]
