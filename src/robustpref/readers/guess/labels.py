"""Whether the labels of some orderings have earned the name, or are counts, codes or leftovers."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from shlex import quote
from typing import Any

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold
from robustpref.readers.cells import FAULTS, MISSING, NO_ANSWER
from robustpref.readers.guess.names import Guess
from robustpref.readers.guess.scores import far_off
from robustpref.readers.rankings.judged import Ordering, as_labels, mentions_in
from robustpref.readers.rankings.orderings import (
    BARE_COUNTS,
    COUNTS,
    PLAIN_COUNTS,
    Form,
    first_places,
)
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import Table

Homes = Mapping[Any, list[tuple[Any, ...]]]  # Each label's distinct orderings, without their ties.

_PERHAPS = re.compile("none|[0-9]{1,2}|9+")  # These are labels if anything ever comes after them.
_LEFTOVERS = [
    re.compile(pattern, re.DOTALL)
    for pattern in [
        r"(?:.*[:)\],\t]|\d+\.|[-*•])\s*(\S.*)",  # A voter's name or a line's number in front.
        r"(.*?\S)\s*(?:#|//|%|--|\*).*",  # A comment.
        r"(.*\S)\s*[-:,;]",  # A piece of an arrow, or of a list.
    ]
]


def guess_labels(table: Table, written: Sequence[Ordering], guess: Guess[RankingsLayout]) -> None:
    """Those that only look as if they held a count go under `labels`."""
    given, places, times = guess.layout, first_places(written), Counter(written)
    meant, orderings, vouched = set(map(fold, given.labels or ())), [*places], dict[str, None]()
    for form in [*COUNTS, *BARE_COUNTS]:
        found = {
            label: match
            for label in dict.fromkeys(map(form.label_in, orderings))
            if fold(label) not in meant and (match := form.match(label))
        }
        counted, suspects = _counted(form, orderings, found) if found else ({}, [])
        if suspects:
            place = [*places.values()][[*map(form.label_in, orderings)].index(suspects[0])]
            raise InputError(
                f"{table.at(place)}: {quoted(suspects[0])} may hold a count. If so, write it in "
                "front, as in 4: a>b; if not, list the label under labels"
            )
        vouched |= dict.fromkeys(
            label for label in found if label not in counted and form in COUNTS
        )
        vouched = {label: None for label in vouched if label not in counted}
        orderings = [
            form.without(own, counted[label]) if (label := form.label_in(own)) in counted else own
            for own in orderings
        ]
    names = as_labels(mentions_in(orderings))
    flat = [tuple(names[name] for tie in own for name in tie) for own in orderings]
    homes, used, repeated = defaultdict(list), Counter[Any](), Counter[Any]()
    for labels, size in zip(flat, times.values(), strict=True):
        for label, n in Counter(labels).items():
            homes[label].append(labels)
            used[label], repeated[label] = used[label] + size, repeated[label] + size * (n > 1)
    for label, fault in _suspects(homes, meant, given):
        place = [*places.values()][flat.index(homes[label][0])]
        raise InputError(
            f"{table.at(place)}: {quoted(str(label))} {fault}. If it is a label, list it under labels"
        )
    spoiled = [k for k, labels in enumerate(flat) if len({*labels}) < len(labels)]
    always = 2 * sum(map([*times.values()].__getitem__, spoiled)) >= len(written)
    for k in (
        spoiled
    ):  # A ballot may repeat a label by mistake. A table that does so all the time is no ballot.
        [(label, _)] = Counter(flat[k]).most_common(1)
        if (always or 2 * repeated[label] >= used[label] > 1) and fold(str(label)) not in meant:
            raise InputError(
                f"{table.at([*places.values()][k])} lists {label!r} twice, and that is too common here to be a "
                "slip. If it is no label, list it under missing; if it is one, under labels"
            )
    guess.set(labels=[*(given.labels or ()), *vouched] or None)


def _counted(
    form: Form, orderings: Sequence[Ordering], found: Mapping[str, re.Match[str]]
) -> tuple[dict[str, str], list[str]]:
    """Those of the `found` that hold a count, each without it, and those that leave doubt. `Rocky 2`
    holds none if it is ranked beside `Rocky`. A form that is not plain must be seen on two labels,
    each with it and without."""
    beside = defaultdict[str, set[str]](set)
    for ordering in filter(None, orderings):
        labels = [label for group in ordering for label in group]
        beside[form.label_in(ordering)].update(labels[:-1] if form.end else labels[1:])
    inner = set[str]().union(*beside.values())
    within, plain = set(map(fold, inner)), form in PLAIN_COUNTS
    bare = {
        label: match["label"]
        for label, match in found.items()
        if fold(label) not in within
        and (plain or fold(match["label"]) not in map(fold, beside[label]))
    }
    known = within | {fold(label) for label in beside if label not in bare}
    suspects = [label for label in bare if fold(bare[label]) in known]
    habit = any(map(form.match, inner))  # Labels have this form where no count can stand.
    if plain:
        return bare if suspects or not habit else {}, []
    if form in BARE_COUNTS or habit:
        return {}, [] if habit and form in BARE_COUNTS else suspects
    if len(suspects) > 1:
        return bare, []
    return {}, suspects + ([*bare] if inner and len(bare) == len(beside) else [])


def _suspects(
    homes: Homes, meant: Collection[str], layout: RankingsLayout
) -> Iterator[tuple[Any, str]]:
    known, codes = {fold(str(label)): label for label in homes}, _codes(homes, layout)
    for label, own in homes.items():
        if (text := fold(str(label))) in meant:
            continue
        pieces = _pieces(str(label), known)
        if label in codes:
            yield (
                label,
                f"may mean no answer; then list it under missing, as in --missing {quote(','.join(map(str, [*(layout.missing or ()), *(c for c in codes if fold(str(c)) not in meant)])))}",
            )
        elif pieces and not any(piece in labels for piece in pieces for labels in own):
            yield (
                label,
                f"is {pieces[0]!r} and something left over; write a tie as a=b, a count as 4: a",
            )
        elif "\n" in str(label) and len(own) == 1:
            yield label, "has a line break, so a quotation mark may be missing"
        elif len(homes) > 2 and own == [(label,)] and re.search(r": |^#|^```|( \S+){3}", text):
            yield label, "is ranked against nothing, and looks like a remark; then delete its row"


def _codes(homes: Homes, layout: RankingsLayout) -> list[Any]:
    """The labels that look like a way to write "no answer"."""
    if all(isinstance(label, int) for label in homes):
        code = (
            far_off(list(map(float, homes))) if len(homes) > 2 and layout.missing is None else None
        )
        shortest = 2 if len(homes) <= 20 else 3  # Among many, 99 is one more.
        return [label for label in homes if label == code and len(str(label)) >= shortest]
    unlisted = ("0", *MISSING) if layout.missing else ()
    return [
        label
        for label, own in homes.items()
        if label in FAULTS
        or fold(label) in unlisted
        or NO_ANSWER.fullmatch(fold(label))
        or (_PERHAPS.fullmatch(fold(label)) and len(homes) > 2 and all(o[-1] == label for o in own))
    ]


def _pieces(label: str, known: dict[str, Any]) -> list[Any]:
    """The other labels that this one is made of, with nothing more than punctuation or a remark."""
    parts = [fold(part) for part in re.split(r"[~∼≈,;/|&{}]", label[:1_000]) if part.strip()]
    joined = len(parts) > 1 or label.startswith("{") or label.endswith("}")
    if joined and parts and all(part in known for part in parts):
        return [known[part] for part in parts]
    found = (pattern.fullmatch(label[:1_000]) for pattern in _LEFTOVERS)
    return [known[fold(match[1])] for match in found if match and fold(match[1]) in known]
