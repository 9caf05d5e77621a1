"""Which end of a ranking is the best, as far as a header or a title says."""

import re
from collections.abc import Iterable

from robustpref.errors import InputError, quoted
from robustpref.names import fold
from robustpref.readers.words import BEST, ORDINALS, PLACE, WORST, words_in

LAST = 10**9
_MIDDLE = LAST // 2
_NAMED = {"silver": 2, "runner": 2, "bronze": 3, "middle": _MIDDLE, "mid": _MIDDLE}
_BAD, _GOOD = r"(worst|least|lowest)", r"(best|most|highest)"
_ONE_IS = r"(?<![\d.])1(st)?\W{1,3}((is|being|for|as|means) )?(the |your )?"
_WORST_FIRST = re.compile(
    rf"\b{_BAD}\b[^.?]{{0,30}}\bto\b[^.?]{{0,12}}\b{_GOOD}\b|{_ONE_IS}{_BAD}\b"
    rf"|\b{_BAD}( \w+)? first\b|\b{_GOOD}( \w+)? last\b|\b{_BAD}( \w+)? ?[=(] ?1\b"
    rf"|\b([2-9]|\d\d) ?(=|is|being) ?(the |your )?{_GOOD}\b"
)
_ONE_IS_BEST = re.compile(rf"{_ONE_IS}{_GOOD}\b")


def refuse_if_worst_first(texts: Iterable[str]) -> None:
    for text in texts:
        plain = fold(text.replace("_", " "))
        if _WORST_FIRST.search(plain) and not _ONE_IS_BEST.search(plain):
            raise InputError(
                f"{quoted(text)} suggests that the first place is the worst. Set order to "
                "worst_first, or to best_first"
            )


def position(name: str) -> int | None:
    """The place that a column's name gives in so many words. Those from the end count from LAST."""
    words = words_in(name)
    counted = [int(w[:9]) if w.isdecimal() else ORDINALS.get(w) for w in words]
    number = next((each for each in reversed(counted) if each is not None), None)
    if {*WORST, "last"} & set(words):
        return LAST + 1 - (number or 1)
    worded = {*ORDINALS, *BEST, "st", "nd", "rd", "th"} & set(words) or re.search(PLACE, fold(name))
    if number is not None:
        return number if worded else None
    named = [_NAMED[word] for word in words if word in _NAMED]
    return named[0] if named else 1 if {*BEST, "favourite", "favorite"} & set(words) else None
