"""Orderings as they were written, to orderings of labels that have earned the name."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold
from robustpref.core.options import RankingsLayout
from robustpref.readers.notes import rows_named
from robustpref.readers.numbers import far_off
from robustpref.readers.rankings.counts import take_counts
from robustpref.readers.rankings.judged import Judged, Ordering
from robustpref.readers.table import Table
from robustpref.readers.words import FAULTS, MISSING, key_of

_NO_ANSWER = re.compile(
    r"skip(ped)?|(under|over) ?vote|\(?blank\)?|no (answer|response|selection)|not ranked|unranked"
    r"|don.?t know|\(empty\)|-[0-9]+|--+|\.\.+"
)
_PERHAPS = re.compile("none|[0-9]{1,2}|9+")  # These are labels if anything ever comes after them.
_LEFTOVERS = [
    re.compile(pattern, re.DOTALL)
    for pattern in [
        r"(?:.*[:)\],\t]|\d+\.|[-*•])\s*(\S.*)",  # A voter's name or a line's number in front.
        r"(.*?\S)\s*(?:#|//|%|--|\*).*",  # A comment.
        r"(.*\S)\s*[-:,;]",  # A piece of an arrow, or of a list.
    ]
]


def blanks(options: RankingsLayout) -> set[str | int]:
    """The keys of the cells that mean no entry."""
    listed = ("0", *MISSING) if options.missing is None else options.missing
    usual = () if options.missing == () else set(MISSING) - {"na", "-", "?", "."}
    return {"", *map(key_of, [*listed, *usual])} - set(map(key_of, options.labels or ()))


def typed(names: Sequence[str]) -> list[Any]:
    keys = list(map(key_of, names))
    return list(keys if all(isinstance(key, int) for key in keys) else names)


def spelt_alike(orderings: Sequence[Ordering]) -> list[Ordering]:
    """Each label in its commonest spelling, or as an integer if they all are."""
    names = as_labels(Counter(name for each in orderings for group in each for name in group))
    return [[[names[name] for name in group] for group in ordering] for ordering in orderings]


def as_labels(spellings: Counter[str]) -> dict[str, Any]:
    """From how often each spelling occurs, to the label that it stands for."""
    first = {key_of(name): name for name, _ in reversed(spellings.most_common())}
    types = dict(zip(first, typed(list(first.values())), strict=True))
    return {name: types[key_of(name)] for name in spellings}


def naturally(label: str | int) -> tuple[list[str | int], str]:
    """A key by which L2 comes before L10."""
    if isinstance(label, int):
        return [label], ""
    parts = re.split("([0-9]{1,18})", label)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], label


def judged_from(table: Table, written: Sequence[Ordering], options: RankingsLayout) -> Judged:
    """From an ordering for each of the table's rows."""
    meant, orderings = set(map(fold, options.labels or ())), list(map(list, written))
    counts = take_counts(table, orderings, meant)
    orderings = spelt_alike(orderings)
    for label, place, fault in _suspects(orderings, meant, options):
        raise InputError(
            f"{table.unit} {table.rows[place]}: {quoted(str(label))} {fault}. If it is a label, "
            "list it under labels"
        )
    orderings, notes = first_mentions(table, orderings)
    if options.order == "worst_first":
        orderings = [ordering[::-1] for ordering in orderings]
    return Judged(orderings, counts, table.rows, notes=notes)


def first_mentions(table: Table, orderings: list[Ordering]) -> tuple[list[Ordering], list[str]]:
    """A ballot may repeat a label by mistake. A table that does so all the time is no ballot."""
    spoiled, used, repeated = {}, Counter[Any](), Counter[Any]()
    for place, ordering in enumerate(orderings):
        listed = [label for group in ordering for label in group]
        used.update(set(listed))
        if len(set(listed)) < len(listed):
            spoiled[place] = [label for label, n in Counter(listed).items() if n > 1]
            repeated.update(spoiled[place])
    for place, [label, *_] in spoiled.items():
        if 2 * len(spoiled) >= len(orderings) or 2 * repeated[label] >= used[label] > 1:
            raise InputError(
                f"{table.unit} {table.rows[place]} lists {label!r} twice, and that is too common "
                "here to be a slip. If it is no label, list it under missing; or check layout"
            )
        seen: set[Any] = set()
        groups = []
        for group in orderings[place]:
            groups.append([each for each in dict.fromkeys(group) if each not in seen])
            seen.update(group)
        orderings[place] = list(filter(None, groups))
    where = rows_named(table.unit, (table.rows[place] for place in spoiled))
    return orderings, [f"A label is repeated in {where}, and its first mention counts."] * bool(
        spoiled
    )


def _suspects(
    orderings: Sequence[Ordering], meant: Collection[str], options: RankingsLayout
) -> Iterator[tuple[Any, int, str]]:
    """Labels that look like something else, each with the place of its first ordering."""
    flat = [tuple(label for group in ordering for label in group) for ordering in orderings]
    homes: dict[Any, list[tuple[Any, ...]]] = {}
    for labels in dict.fromkeys(flat):
        for label in labels:
            homes.setdefault(label, []).append(labels)
    known = {fold(str(label)): label for label in homes}
    codes = _codes(homes, options)
    for label, own in homes.items():
        if (text := fold(str(label))) in meant:
            continue
        pieces = _pieces(str(label), known)
        if label in codes:
            fault = "may mean no answer; then list it under missing"
        elif pieces and not any(piece in labels for piece in pieces for labels in own):
            fault = f"is {pieces[0]!r} and something left over; write a tie as a=b, a count as 4: a"
        elif "\n" in str(label) and len(own) == 1:
            fault = "has a line break, so a quotation mark may be missing"
        elif len(homes) > 2 and own == [(label,)] and re.search(r": |^#|^```|( \S+){3}", text):
            fault = "is ranked against nothing, and looks like a remark; then delete its row"
        else:
            continue
        yield label, flat.index(own[0]), fault


def _codes(homes: Mapping[Any, list[tuple[Any, ...]]], options: RankingsLayout) -> set[Any]:
    """The labels that look like a way to write "no answer". `homes` has each one's orderings."""
    if all(isinstance(label, int) for label in homes):
        code = far_off(list(map(float, homes))) if len(homes) > 2 else None
        shortest = 2 if len(homes) <= 20 else 3  # Among many, 99 is one more.
        far = {label for label in homes if label == code and len(str(label)) >= shortest}
        return far if options.missing is None else set()
    unlisted = ("0", *MISSING) if options.missing else ()
    return {
        label
        for label, own in homes.items()
        if label in FAULTS
        or fold(label) in unlisted
        or _NO_ANSWER.fullmatch(fold(label))
        or (_PERHAPS.fullmatch(fold(label)) and len(homes) > 2 and all(o[-1] == label for o in own))
    }


def _pieces(label: str, known: dict[str, Any]) -> list[Any]:
    """The other labels that this one is made of, with nothing more than punctuation or a remark."""
    parts = [fold(part) for part in re.split(r"[~∼≈,;/|&{}]", label[:1_000]) if part.strip()]
    joined = len(parts) > 1 or label.startswith("{") or label.endswith("}")
    if joined and parts and all(part in known for part in parts):
        return [known[part] for part in parts]
    found = (pattern.fullmatch(label[:1_000]) for pattern in _LEFTOVERS)
    return [known[fold(match[1])] for match in found if match and fold(match[1]) in known]
