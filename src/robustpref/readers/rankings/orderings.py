"""Rankings that are written as labels in order: a column per place, `a>b=c`, or a list."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from robustpref.core.errors import InputError, quoted, suggestion
from robustpref.core.names import fold, key_of, split_names, unquoted
from robustpref.readers.cells import MARKS, MISSING, to_amount
from robustpref.readers.rankings import judged
from robustpref.readers.rankings.judged import Judged, Ordering
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import Table

_COUNT = r"(?P<count>[+\-−]?(?:\d[\d.,]*|\.\d+)(?:[eE][+-]?\d+)?)"
_LABEL = r"(?P<label>.*\S)"
_VOTES = r"(?:votes?|voters?|ballots?|times|people)"
_EQUALS = re.compile(r"(?<!\(n)(?<!\(n )=")  # But not that of `(n=4)`.


class Form(NamedTuple):
    """A way to write a count at one end of a ranking."""

    pattern: str

    @property
    def end(self) -> int:
        return -1 if self.pattern.startswith(_LABEL) else 0

    def match(self, label: str) -> re.Match[str] | None:
        return re.fullmatch(self.pattern, label, re.DOTALL) if len(label) < 1_000 else None

    def label_in(self, ordering: Ordering) -> str:
        return ordering[self.end][self.end] if ordering else ""

    def without(self, ordering: Ordering, label: str) -> Ordering:
        if self.end:
            return (*ordering[:-1], (*ordering[-1][:-1], label))
        return ((label, *ordering[0][1:]), *ordering[1:])


PLAIN_COUNTS = [
    Form(rf"{_COUNT}\s*(?:{_VOTES}\s*)?:\s+{_LABEL}"),
    Form(rf"{_COUNT}\s*[*×]\s*(?!\s?\d){_LABEL}"),
    Form(rf"{_LABEL}\s*\*\s*{_COUNT}"),
    Form(rf"{_LABEL}\s*[(\[]{_COUNT} {_VOTES}[)\]]"),
]
COUNTS = [  # Labels such as `2 x 4` and `Dune (1984)` have these forms too.
    *PLAIN_COUNTS,
    Form(rf"{_COUNT}\s*(?::|[xX*×]\s)\s*{_LABEL}"),
    Form(rf"[(\[]{_COUNT}[)\]]\s*{_LABEL}"),
    Form(rf"{_LABEL}\s*(?:\sx|\s-\s|[×:^])\s*{_COUNT}"),
    Form(rf"{_LABEL}\s*[(\[](?:[xX×]|n ?=)?\s*{_COUNT}[xX×]?[)\]]"),
]
BARE_COUNTS = [  # These are never read as counts.
    Form(rf"{_COUNT}\s+(?:{_VOTES}\s+)?{_LABEL}"),
    Form(rf"{_LABEL}\s+(?:X\s*)?{_COUNT}(?:[xX×]| {_VOTES})?"),
]


def as_written(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    """Its labels still have their counts and their spellings."""
    absent, column = judged.blanks(layout), columns[0]

    def apart(names: Sequence[str]) -> Ordering:
        return tuple((name,) for name in names if key_of(name) not in absent)

    if layout.layout == "strings":
        codes, declared = set(map(key_of, layout.missing or ())), table.ranked.get(column, ())
        found = table.parse(column, partial(_string, codes, declared), missing={*MISSING, *codes})
        return Judged(table, found.tolist(), declared, roles={column: "the ranking"})
    if layout.layout == "lists":
        found = table.parse(column, lambda c: apart(entries(c, layout.separator)), missing=absent)
        return Judged(table, found.tolist(), roles={column: "the ranking, as a list"})
    places = [table.parse(name, lambda cell: apart([cell]), missing=absent) for name in columns]
    best_first = columns[::-1] if layout.order == "worst_first" else columns
    roles = {name: f"the label in place {place}" for place, name in enumerate(best_first, 1)}
    padding = sorted(cell for cell in table.cells(columns).values if key_of(cell) in absent)
    notes = [f"Padding, not labels: {', '.join(padding)}."] if padding else []
    rows = [tuple(chain(*row)) for row in zip(*places, strict=True)]
    return Judged(table, rows, roles=roles, notes=notes)


def finished(written: Judged, layout: RankingsLayout) -> Judged:
    """Counts are taken out of all labels but those under `labels`. A first mention counts."""
    table, meant = written.table, set(map(fold, [*(layout.labels or ()), *written.labels]))
    rows: Sequence[Any] = written.judgements
    firsts = judged.first_places(rows)
    bare = {own: _without_counts(table, place, own, meant) for own, place in firsts.items()}
    names = judged.as_labels(judged.mentions_in([bare[ordering][0] for ordering in rows]))
    clean, spoiled = {}, set()
    for ordering, (groups, _) in bare.items():
        seen, kept = set[Any](), []
        for group in groups:
            own = [name if written.labels else names[name] for name in group]
            kept.append(tuple(label for label in dict.fromkeys(own) if label not in seen))
            seen.update(own)
        spoiled |= {ordering} if len(seen) < sum(map(len, groups)) else set()
        clean[ordering] = tuple(filter(None, kept[::-1] if layout.order == "worst_first" else kept))
    notes = list(written.notes)
    if spoiled:
        where = table.named([own in spoiled for own in rows])
        notes.append(f"A label is repeated in {where}, and its first mention counts.")
    counts = np.array([bare[ordering][1] for ordering in rows])
    return replace(written, judgements=[clean[own] for own in rows], counts=counts, notes=notes)


def entries(cell: str, separator: str | None) -> list[str]:
    """Of a list, which may have brackets, and numbers as in `1. tea, 2. juice`."""
    text = cell[1:-1] if re.fullmatch(r"\[.*\]|\{.*\}|\('.*'\)", cell) else cell
    if separator is None:
        return [text] if text else []
    pattern = separator if separator == r"\n" else re.escape(separator)
    names = list(map(unquoted, split_names(text, pattern, r"\([^()]{0,200}\)|.")))
    found = [re.fullmatch(rf"#?{place}[.):]\s*(\D.*)", name) for place, name in enumerate(names, 1)]
    return [match[1] for match in found if match] if all(found) else names


def _string(codes: Collection[object], declared: Sequence[str], cell: str) -> Ordering:
    if fold(re.sub(r"^[0-9]+\s*:(\s|$)", "", cell)) in ("", *MISSING):
        return ()
    groups = [[name.strip() for name in _EQUALS.split(tie)] for tie in re.split("[>≻]", cell)]
    names = [name for group in groups for name in group]
    if "<" in cell or not all(names):
        raise ValueError("labels joined by > and =, best first")
    if declared and (unknown := [name for name in names if name not in declared]):
        raise ValueError(f"declared labels; for {unknown[0]!r}, {suggestion(unknown[0], declared)}")
    kept = (tuple(name for name in group if key_of(name) not in codes) for group in groups)
    return tuple(filter(None, kept))


def _without_counts(
    table: Table, place: int, ordering: Ordering, meant: Collection[str]
) -> tuple[Ordering, float]:
    total = 1.0
    for form in COUNTS:
        if (found := form.match(label := form.label_in(ordering))) and fold(label) not in meant:
            values, where = to_amount(text := found["count"]).values, table.at(place)
            if len({*values.values()}) > 1 and not table.decimal:
                raise InputError(
                    f"{where}: {text} may have a thousands separator. Set decimal to point or comma"
                )
            count = values.get(MARKS[table.decimal or "point"], max(values.values(), default=-1))
            if not 0 <= count <= 1e12:
                raise InputError(f"{where}: found {quoted(text)}, expected a count from 0 to 1e12")
            ordering, total = form.without(ordering, found["label"]), total * count
    return ordering, total
