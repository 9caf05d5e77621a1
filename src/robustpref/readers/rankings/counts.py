"""A count at either end of a ranking, as in `4: a>b` or `a>b * 4`, which is no part of a label."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold
from robustpref.readers.numbers import MARKS, to_amount
from robustpref.readers.rankings.judged import Ordering
from robustpref.readers.table import Table

_COUNT = r"(?P<count>[+\-−]?(?:\d[\d.,]*|\.\d+)(?:[eE][+-]?\d+)?)"
_LABEL = r"(?P<label>.*\S)"
_VOTES = r"(?:votes?|voters?|ballots?|times|people)"


class Evidence(Enum):
    """What it takes for a form to count, given labels such as `2 x 4` and `Dune (1984)`."""

    NONE = auto()
    TWO_LABELS = auto()  # Each is seen with it and without. Less than that is a cause to ask.
    NEVER_ENOUGH = auto()


class Form(NamedTuple):
    pattern: re.Pattern[str]
    end: int  # 0 for the first label, and −1 for the last.
    needs: Evidence

    def match(self, label: str) -> re.Match[str] | None:
        return self.pattern.fullmatch(label) if len(label) < 1_000 else None


_FORMS = [
    Form(re.compile(pattern, re.DOTALL), -1 if pattern.startswith(_LABEL) else 0, needs)
    for needs, patterns in {
        Evidence.NONE: [
            rf"{_COUNT}\s*(?:{_VOTES}\s*)?:\s+{_LABEL}",
            rf"{_COUNT}\s*[*×]\s*(?!\s?\d){_LABEL}",
            rf"{_LABEL}\s*\*\s*{_COUNT}",
            rf"{_LABEL}\s*[(\[]{_COUNT} {_VOTES}[)\]]",
        ],
        Evidence.TWO_LABELS: [
            rf"{_COUNT}\s*(?::|[xX*×]\s)\s*{_LABEL}",
            rf"[(\[]{_COUNT}[)\]]\s*{_LABEL}",
            rf"{_LABEL}\s*(?:\sx|\s-\s|[×:^])\s*{_COUNT}",
            rf"{_LABEL}\s*[(\[](?:[xX×]|n ?=)?\s*{_COUNT}[xX×]?[)\]]",
        ],
        Evidence.NEVER_ENOUGH: [
            rf"{_COUNT}\s+(?:{_VOTES}\s+)?{_LABEL}",
            rf"{_LABEL}\s+(?:X\s*)?{_COUNT}(?:[xX×]| {_VOTES})?",
        ],
    }.items()
    for pattern in patterns
]


def without_count(label: str) -> str:
    found = (form.match(label) for form in _FORMS if form.needs is not Evidence.NEVER_ENOUGH)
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
            if fold(label) not in meant and (match := form.match(label))
        }
        for label, match in _counted(table, form, orderings, at_end, found).items():
            count = _number(table, at_end[label][0], match["count"])
            for place in at_end[label]:
                counts[place] *= count
                groups = orderings[place]
                groups[form.end] = list(groups[form.end])
                groups[form.end][form.end] = match["label"]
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

    def beside_itself(label: str) -> bool:
        bare = fold(found[label]["label"])
        return any(bare in map(fold, others[place]) for place in at_end[label])

    found = {
        label: match
        for label, match in found.items()
        if fold(label) not in within and (form.needs is Evidence.NONE or not beside_itself(label))
    }
    plain = within | {fold(label) for label in at_end if label not in found}
    suspects = [label for label, match in found.items() if fold(match["label"]) in plain]
    habit = any(map(form.match, inner))  # Labels have this form where no count can stand.
    match form.needs:
        case Evidence.NONE:
            return found if suspects or not habit else {}
        case Evidence.TWO_LABELS if not habit:
            if len(suspects) > 1:
                return found
            suspects += list(found) if inner and len(found) == len(at_end) else []
        case Evidence.NEVER_ENOUGH if habit:
            return {}
    if suspects:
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
    preferred = amount.values.get(MARKS[table.decimal or "point"])
    count = max(amount.values.values(), default=-1) if preferred is None else preferred
    if not 0 <= count <= 1e12:
        raise InputError(f"{where}: found {quoted(text)}, expected a count from 0 to 1e12")
    return count
