"""Whether the labels of some orderings have earned the name, or are counts, codes or leftovers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold
from robustpref.readers.cells import FAULTS, MISSING, NO_ANSWER
from robustpref.readers.guess.names import Ranked, listed
from robustpref.readers.guess.scores import far_off
from robustpref.readers.rankings.judged import Ordering, as_labels, first_places, mentions_in
from robustpref.readers.rankings.orderings import BARE_COUNTS, COUNTS, PLAIN_COUNTS, Form
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import Table

Homes = Mapping[Any, list[tuple[Any, ...]]]  # Each label's distinct orderings, without their ties.

_VOUCH = "If it is a label, list it under labels"
_PERHAPS = re.compile("none|[0-9]{1,2}|9+")  # These are labels if anything ever comes after them.
_LEFTOVERS = [
    re.compile(pattern, re.DOTALL)
    for pattern in [
        r"(?:.*[:)\],\t]|\d+\.|[-*•])\s*(\S.*)",  # A voter's name or a line's number in front.
        r"(.*?\S)\s*(?:#|//|%|--|\*).*",  # A comment.
        r"(.*\S)\s*[-:,;]",  # A piece of an arrow, or of a list.
    ]
]


def guess_labels(table: Table, written: Sequence[Ordering], guess: Ranked) -> None:
    """Those that only look as if they held a count go under `labels`."""
    given, places = guess.layout, first_places(written)
    orderings, rows, vouched = [*places], [*places.values()], dict[str, None]()
    for form in [*COUNTS, *BARE_COUNTS]:
        ends = [*map(form.label_in, orderings)]
        found = filter(None, map(form.match, dict.fromkeys(ends)))
        bare = {match[0]: match["label"] for match in found if fold(match[0]) not in given.vouched}
        counted, suspects = _counted(form, orderings, bare) if bare else ({}, [])
        if suspects:
            raise InputError(
                f"{table.at(rows[ends.index(suspects[0])])}: {quoted(suspects[0])} may hold a "
                "count. If so, write it in front, as in 4: a>b; if not, list the label under labels"
            )
        vouched |= dict.fromkeys(bare if form in COUNTS else ())
        vouched = {label: None for label in vouched if label not in counted}
        for place in (place for place, end in enumerate(ends) if end in counted):
            orderings[place] = form.without(orderings[place], counted[ends[place]])
    names, homes = as_labels(mentions_in(orderings)), defaultdict(list)
    flat = [tuple(names[name] for tie in own for name in tie) for own in orderings]
    for labels in flat:
        for label in dict.fromkeys(labels):
            homes[label].append(labels)
    for label, fault in _suspects(homes, given):
        if fold(str(label)) not in given.vouched:
            where = table.at(rows[flat.index(homes[label][0])])
            raise InputError(f"{where}: {quoted(str(label))} {fault}. {_VOUCH}")
    for label in _repeated(flat, [*Counter(written).values()]):
        if fold(str(label)) not in given.vouched:
            where = table.at(rows[[own.count(label) > 1 for own in flat].index(True)])
            raise InputError(
                f"{where} lists {label!r} twice, and that is too common here to be a slip. If it "
                f"is no label, list it under missing. {_VOUCH}"
            )
    guess.set(labels=[*(given.labels or ()), *vouched] or None)


def _counted(
    form: Form, orderings: Sequence[Ordering], bare: dict[str, str]
) -> tuple[dict[str, str], list[str]]:
    """`bare` has the labels of this form, each without its count. Gives those that do hold one, and
    those that leave doubt. `Rocky 2` holds none if it is ranked beside `Rocky`. A form that is not
    plain must be seen on two labels, each with it and without."""
    beside, plain = defaultdict[str, set[str]](set), form in PLAIN_COUNTS
    for ordering in filter(None, orderings):
        labels = [label for group in ordering for label in group]
        beside[form.label_in(ordering)].update(labels[:-1] if form.end else labels[1:])
    within = set(map(fold, inner := set[str]().union(*beside.values())))
    bare = {end: own for end, own in bare.items() if fold(end) not in within}
    bare = {e: own for e, own in bare.items() if plain or fold(own) not in map(fold, beside[e])}
    known = within | {fold(end) for end in beside if end not in bare}
    suspects = [end for end in bare if fold(bare[end]) in known]
    habit = any(map(form.match, inner))  # Labels have this form where no count can stand.
    if plain:
        return bare if suspects or not habit else {}, []
    if form in BARE_COUNTS or habit:
        return {}, [] if habit and form in BARE_COUNTS else suspects
    if len(suspects) > 1:
        return bare, []
    return {}, suspects + ([*bare] if inner and len(bare) == len(beside) else [])


def _repeated(flat: Sequence[tuple[Any, ...]], times: Sequence[int]) -> Iterator[Any]:
    """A ballot may repeat a label by mistake. A table that does so all the time is no ballot."""
    used, repeated, spoiled = Counter[Any](), Counter[Any](), 0
    for labels, size in zip(flat, times, strict=True):
        used.update(dict.fromkeys(labels, size))
        if len({*labels}) < len(labels):
            repeated.update({label: size for label in labels if labels.count(label) > 1})
            spoiled += size
    for label in repeated:
        if 2 * spoiled >= sum(times) or 2 * repeated[label] >= used[label] > 1:
            yield label


def _suspects(homes: Homes, layout: RankingsLayout) -> Iterator[tuple[Any, str]]:
    known = {fold(str(label)): label for label in homes}
    codes = [code for code in _codes(homes, layout) if fold(str(code)) not in layout.vouched]
    for text, (label, own) in zip(map(str, homes), homes.items(), strict=True):
        pieces = _pieces(text, known)
        if label in codes:
            missing = listed([*(layout.missing or ()), *codes])
            yield label, f"may mean no answer; then list it under missing: --missing {missing}"
        elif pieces and not any(piece in labels for piece in pieces for labels in own):
            advice = "write a tie as a=b, a count as 4: a"
            yield label, f"is {pieces[0]!r} and something left over; {advice}"
        elif "\n" in text and len(own) == 1:
            yield label, "has a line break, so a quotation mark may be missing"
        elif len(homes) > 2 and {*own} == {(label,)} and re.search(r": |^#|^```|( \S+){3}", text):
            yield label, "is ranked against nothing, and looks like a remark; then delete its row"


def _codes(homes: Homes, layout: RankingsLayout) -> list[Any]:
    """The labels that look like a way to write "no answer"."""
    if all(isinstance(label, int) for label in homes):
        code = far_off([*map(float, homes)]) if len(homes) > 2 and layout.missing is None else None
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
