"""A count at either end of a ranking, as in `4: a>b` or `a>b * 4`, which is no part of a label."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from robustpref.errors import InputError, quoted
from robustpref.names import fold
from robustpref.readers.numbers import MARKS, to_amount
from robustpref.readers.rankings.judged import Ordering
from robustpref.readers.table import Table

_COUNT = r"(?P<count>[+\-−]?(?:\d[\d.,]*|\.\d+)(?:[eE][+-]?\d+)?)"
_LABEL = r"(?P<label>.*\S)"
_VOTES = r"(?:votes?|voters?|ballots?|times|people)"


class Form(NamedTuple):
    pattern: re.Pattern[str]
    end: int  # 0 for the first label, and −1 for the last.
    # With 0 it is always a count. With 1, if two labels are seen both with it and without. With 2,
    # that is only a cause to ask.
    doubt: int


_FORMS = [
    Form(re.compile(pattern, re.DOTALL), end, doubt)
    for pattern, end, doubt in [
        (rf"{_COUNT}\s*(?:{_VOTES}\s*)?:\s+{_LABEL}", 0, 0),
        (rf"{_COUNT}\s*[*×]\s*(?!\s?\d){_LABEL}", 0, 0),
        (rf"{_LABEL}\s*\*\s*{_COUNT}", -1, 0),
        (rf"{_LABEL}\s*[(\[]{_COUNT} {_VOTES}[)\]]", -1, 0),
        (rf"{_COUNT}\s*(?::|[xX*×]\s)\s*{_LABEL}", 0, 1),
        (rf"[(\[]{_COUNT}[)\]]\s*{_LABEL}", 0, 1),
        (rf"{_LABEL}\s*(?:\sx|[×:])\s*{_COUNT}", -1, 1),
        (rf"{_LABEL}\s*[(\[](?:[xX×]|n ?=)?\s*{_COUNT}[xX×]?[)\]]", -1, 1),
        (rf"{_COUNT}\s+(?:{_VOTES}\s+)?{_LABEL}", 0, 2),
        (rf"{_LABEL}\s+(?:X\s*)?{_COUNT}(?:[xX×]| {_VOTES})?", -1, 2),
    ]
]


def without_count(label: str) -> str:
    found = (form.pattern.fullmatch(label[:1_000]) for form in _FORMS if form.doubt < 2)
    return next((match["label"] for match in found if match), label)


def take_counts(table: Table, orderings: Sequence[Ordering], meant: Collection[str]) -> list[float]:
    """Each ordering's count, which is taken out of its label. `meant` has folded labels to keep."""
    counts = [1.0] * len(orderings)
    for form in _FORMS:
        at_end = defaultdict(list)
        for place, ordering in enumerate(orderings):
            if ordering:
                at_end[ordering[form.end][form.end]].append(place)
        found = {
            label: match
            for label in at_end
            if fold(label) not in meant and (match := form.pattern.fullmatch(label[:1_000]))
        }
        for label, match in _counted(table, form, orderings, at_end, found).items():
            count = _number(table, at_end[label][0], match["count"])
            for place in at_end[label]:
                counts[place] *= count
                groups = orderings[place]
                groups[form.end] = list(groups[form.end])
                groups[form.end][form.end] = label.replace(match[0], match["label"], 1)
    return counts


def _counted(
    table: Table,
    form: Form,
    orderings: Sequence[Ordering],
    at_end: dict[str, list[int]],
    found: dict[str, re.Match[str]],
) -> dict[str, re.Match[str]]:
    """Those of the `found` that hold a count. `Rocky 2` does not, if ranked beside `Rocky`."""
    if not found:
        return {}
    flat = [[label for group in ordering for label in group] for ordering in orderings]
    others = [labels[1:] if form.end == 0 else labels[:-1] for labels in flat]
    inner = {label for labels in others for label in labels}
    within = set(map(fold, inner))
    found = {
        label: match
        for label, match in found.items()
        if fold(label) not in within
        and not (
            form.doubt and any(fold(match["label"]) in map(fold, others[p]) for p in at_end[label])
        )
    }
    plain = within | {fold(label) for label in at_end if label not in found}
    seen_without = [label for label, match in found.items() if fold(match["label"]) in plain]
    habit = any(form.pattern.fullmatch(label[:1_000]) for label in inner)
    if form.doubt == 0:
        return found if seen_without or not habit else {}
    if form.doubt == 1 and len(seen_without) > 1 and not habit:
        return found
    everywhere = form.doubt == 1 and not habit and len(found) == len(at_end) and inner
    if (
        suspects := []
        if habit and form.doubt == 2
        else seen_without or (list(found) if everywhere else [])
    ):
        raise InputError(
            f"{table.unit} {table.rows[at_end[suspects[0]][0]]}: {quoted(suspects[0])} may hold a "
            "count. If so, write it in front, as in 4: a>b; if not, list the label under labels"
        )
    return {}


def _number(table: Table, place: int, text: str) -> float:
    amount, where = to_amount(text), f"{table.unit} {table.rows[place]}"
    if amount.doubtful and not table.decimal:
        raise InputError(
            f"{where}: {text} may have a thousands separator. Set decimal to point or comma"
        )
    count = (
        amount.values[MARKS[table.decimal]]
        if amount.doubtful and table.decimal
        else next(iter(amount.values.values()), -1)
    )
    if not 0 <= count <= 1e12:
        raise InputError(f"{where}: found {quoted(text)}, expected a count from 0 to 1e12")
    return count
