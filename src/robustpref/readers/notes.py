"""What a reader says about a file: how it read each column, and which names may be slips."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from robustpref.core.errors import quoted
from robustpref.core.names import fold, some

_SHOWN = 8
_MOST_COLUMNS = 30

COUNT = "how many times the row counts"
SURVEY = "a survey weight, which adds no evidence"


def rows_named(unit: str, rows: Iterable[int]) -> str:
    numbers = list(dict.fromkeys(rows))
    return f"{unit if len(numbers) == 1 else f'{unit}s'} {some(numbers)}"


def survey_note(column: str) -> str:
    return f"Column {column!r} holds survey weights, which add no evidence."


def ignored_notes(reasons: Mapping[str, str]) -> list[str]:
    """From each column that is left out to the reason."""
    by_reason = defaultdict(list)
    for column, reason in reasons.items():
        by_reason[reason].append(column)
    return [
        f"Ignored columns: {some(columns, _MOST_COLUMNS)} ({reason})."
        for reason, columns in by_reason.items()
    ]


def twins(names: Iterable[str]) -> list[list[str]]:
    """Those that differ only in case, accents and punctuation."""
    by_letters = defaultdict(list)
    for name in names:
        by_letters[re.sub(r"\W|_", "", unicodedata.normalize("NFKD", fold(name)))].append(name)
    return [sorted(own) for key, own in by_letters.items() if key and len(own) > 1]


def twin_notes(counts: Mapping[str, int]) -> list[str]:
    """From how often each name occurs. Names that are nearly the same are kept apart."""
    groups = twins(counts)
    shown = "; ".join(" and ".join(map(quoted, names)) for names in groups[:_SHOWN])
    notes = [f"These are nearly the same, and are kept apart: {shown}."] if groups else []
    common = [name for name, count in counts.items() if count > 3]
    once = {name for name, count in counts.items() if count == 1}.difference(*groups)
    slips = [
        f"{quoted(name)} occurs once, and was kept apart from {quoted(near)}."
        for name in sorted(once)[:100]
        for near in get_close_matches(name[:100], common, n=1, cutoff=0.8)
        if re.sub(r"\d", "", name) != re.sub(r"\d", "", near)
    ]
    return notes + slips[:_SHOWN]
