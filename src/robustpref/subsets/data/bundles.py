"""Alternatives by the names of their items."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError, quoted, suggestion
from robustpref.names import NOTHING, QUOTED, fold, in_quotes, split_names, unquoted
from robustpref.subsets.data.attributes import Attribute, items_of, standing_alone, with_columns

_BIT = re.compile(r"[01](\.0?)?|true|false", re.IGNORECASE)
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
    if not found:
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


def as_bundle(names: str | Iterable[str], attributes: Sequence[Attribute]) -> Bools:
    """The same, for a whole alternative, which must meet its attributes' rules."""
    alone, items = np.array(standing_alone(attributes)), items_of(attributes)
    if alone.any() and isinstance(names, str) and fold(names) == "none":
        return alone
    held = find_items(names, items)
    if alone.any() and (held == alone).all():
        return held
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
