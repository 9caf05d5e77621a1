"""What a reader says about a file: how it read each column, and which names may be slips."""

import re
import unicodedata
from collections import Counter, defaultdict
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


def twin_notes(mentions: Mapping[str, int]) -> list[str]:
    """From how often each name occurs. Names that are nearly the same are kept apart."""
    by_letters, counts = defaultdict(list), Counter[str]()
    for name, count in mentions.items():
        by_letters[re.sub(r"\W|_", "", unicodedata.normalize("NFKD", fold(name)))].append(name)
        counts[name] += count
    groups = [sorted(names) for key, names in by_letters.items() if key and len(names) > 1]
    twins = [" and ".join(map(quoted, names)) for names in groups]
    notes = [f"These are nearly the same, and are kept apart: {'; '.join(twins[:_SHOWN])}."]
    common = [name for name, count in counts.items() if count > 3]
    once = {name for name, count in counts.items() if count == 1}.difference(*groups)
    slips = [
        f"{quoted(name)} occurs once, and was kept apart from {quoted(near)}."
        for name in sorted(once)[:100]
        for near in get_close_matches(name[:100], common, n=1, cutoff=0.8)
        if re.sub(r"\d", "", name) != re.sub(r"\d", "", near)
    ]
    return [*(notes if twins else ()), *slips[:_SHOWN]]
