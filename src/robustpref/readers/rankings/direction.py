"""Which end of a ranking is the best, as far as a header or a title says."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, words_in
from robustpref.readers.words import BEST, ORDINALS, PLACE, WORST, is_about_the_row, ordinal

LAST = 10**9
_BETWEEN = {"silver": 2, "runner": 2, "bronze": 3}
_BETWEEN |= dict.fromkeys(["middle", "mid", "medium", "average", "neutral"], LAST // 2)
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_SUFFIXES = {"st", "nd", "rd", "th"}

_BAD, _GOOD = r"(?<!at )(worst|least|lowest)", r"(?<!least )(best|most|highest|favou?rite)"
_ONE_IS = r"(?<![\d.])1(st)?\W{1,3}((is|being|for|as|means) )?(the |your )?"
_WORST_FIRST = re.compile(
    rf"\b{_BAD}\b[^.?]{{0,30}}\bto\b[^.?]{{0,12}}\b{_GOOD}\b|{_ONE_IS}{_BAD}\b"
    rf"|\b{_BAD}( \w+)? first\b|\b{_GOOD}( \w+)? last\b|\b{_BAD}( \w+)? ?[=(] ?1\b"
    rf"|\b([2-9]|\d\d) ?(=|is|being) ?(the |your )?{_GOOD}\b|^{_BAD}( \w+)?\W+1$"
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


def positions(names: Sequence[str]) -> list[int | None]:
    """The place that each column's name gives in so many words. Those from the end count from LAST.

    The words of a question that several share, such as `From best to worst`, give none.
    """
    if {*map(fold, names)} == {*_ROMAN[: len(names)]}:
        return [_ROMAN.index(fold(name)) + 1 for name in names]
    words = [[] if is_about_the_row(name) else words_in(name) for name in names]
    stems = [tuple(word for word in own if not _is_number(word)) for own in words]
    shared = {stem for stem, n in Counter(stems).items() if n > 1} - set(map(tuple, words))
    return [_position(own, stem in shared) for own, stem in zip(words, stems, strict=True)]


def place_in_words(cell: str) -> int | None:
    """The place that a whole cell may name, as `2nd choice`, `Worst` and `two` do."""
    if fold(cell) in _CARDINALS:
        return _CARDINALS.index(fold(cell)) + 1
    words = words_in(cell)
    known = {*BEST, *WORST, *_BETWEEN, *ORDINALS, "last", "liked", "important", "choice", "place"}
    return ordinal(cell) or (_position(words, False) if words and known.issuperset(words) else None)


def _is_number(word: str) -> bool:
    return word.isdecimal() or word in ORDINALS or word in _SUFFIXES


def _position(words: list[str], shared: bool) -> int | None:
    counted = [int(word[:9]) if word.isdecimal() else ORDINALS.get(word) for word in words]
    number = next((each for each in reversed(counted) if each is not None), None)
    is_ordinal = not {*ORDINALS, *_SUFFIXES}.isdisjoint(words)
    if not shared and not {*WORST, "last"}.isdisjoint(words):
        return LAST + 1 - (number if number and is_ordinal else 1)  # As in `second worst`.
    if number is not None:
        worded = is_ordinal or not BEST.isdisjoint(words) or re.search(PLACE, " ".join(words))
        return number if worded else None
    between = [_BETWEEN[word] for word in words if word in _BETWEEN]
    return between[0] if between else None if BEST.isdisjoint(words) else 1
