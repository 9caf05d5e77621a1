"""How a cell spells a value, whatever the layout: a yes or a no, a place, a number, or nothing."""

import re
from collections import Counter
from collections.abc import Iterable
from math import isfinite
from typing import NamedTuple

from robustpref.core.names import fold, words_in

NO_VALUE = "? (missing)"  # ARFF's bare question mark. One in quotes is a value like any other.
# Cells in which the file itself says that it has no value.
FAULTS = frozenset(
    [NO_VALUE, "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"]
)
MISSING = ("na", "n/a", "#n/a", "#null!", "<na>", "nan", "null", "?", "-", ".", NO_VALUE)
SUMS = ("total", "totals", "total:", "grand total", "sum")

NO_ANSWER = re.compile(
    r"skip(ped)?|(under|over)[ _-]?(voted?)?|\(?blank\)?|no (answer|response|selection|opinion)"
    r"|not ranked|unranked|do(n.?t| not) know|refused|exhausted|spoil(t|ed)|invalid|abstain(ed)?"
    r"|\(empty\)|undefined|bye|tb[ad]|-[0-9]+|--+|\.\.+"
)

BEST = {"best", "most", "top", "winner", "winning", "won", "chosen", "preferred", "better", "gold"}
BEST |= {"high", "highest", "strongest", "like", "favourite", "favorite"}
WORST = {"worst", "least", "bottom", "loser", "losing", "lost", "rejected", "dispreferred", "worse"}
WORST |= {"low", "lowest", "weakest", "dislike"}
ORDINALS = {
    word: place
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "erste zweite dritte vierte fünfte",
        "premier deuxième troisième quatrième cinquième",
        "primero segundo tercero cuarto quinto",
    )
    for place, word in enumerate(words.split(), 1)
}
PLACE = "choice|preference|pref|place|position|rank|ranked|pick|priority|best|favou?rite"
PLACE += "|platz|wahl|choix"

MARKS = {"point": ".", "comma": ","}
LAST = 10**9  # The last place, however many there are.

_BETWEEN = {"silver": 2, "runner": 2, "bronze": 3}
_BETWEEN |= dict.fromkeys(["middle", "mid", "medium", "average", "neutral"], LAST // 2)
_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
SUFFIXES = {"st", "nd", "rd", "th"}
_SUFFIX = r"st|nd|rd|th|er|re|e|ème|o|°|\.(?= )"
_ORDINAL = re.compile(
    rf"(?:(?:(\d{{1,4}}) ?(?:{_SUFFIX})|({'|'.join(ORDINALS)}))(?:[ -](?:{PLACE}))?"
    rf"|(?:#|no\.|(?:{PLACE}) ?#?) ?(\d{{1,4}}))(?: ?\(.*\))?"
    r"|(\d{1,4}) ?[-–=(:] ?(?:most|least|best|worst|highest|lowest|top|bottom)\b.*"
)
_PRESENT = re.compile(r"1([.,]0+)?(e\+00)?|y|yes|true|x|[×✓✔✗☑]", re.IGNORECASE)
_ABSENT = re.compile(r"0([.,]0+)?(e\+00)?|n|no|false|☐", re.IGNORECASE)
_UNIT = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪%]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr|zł"
_AMOUNT = re.compile(rf"([+-]?)({_UNIT})?\s*([+-]?[\d.,](?:[\d.,'’\s]*[\d.,])?)\s*({_UNIT})?")
_PLAIN = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9](?:\d{{0,2}}([{other}'’\s])\d{{3}}(?:\1\d{{3}})*|\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}


def is_present(cell: str) -> bool:
    return bool(_PRESENT.fullmatch(cell))


def is_absent(cell: str) -> bool:
    return bool(_ABSENT.fullmatch(cell))


def is_bit(cell: str) -> bool:
    return is_present(cell) or is_absent(cell)


def to_bit(cell: str) -> bool:
    if cell and not is_bit(cell):
        raise ValueError("0 or 1, yes or no, or x or a blank")
    return is_present(cell)


def ordinal(cell: str) -> int | None:
    """The place that a whole cell names, as `2nd choice`, `Second`, `#2` and `Rank 2` do."""
    if not (found := _ORDINAL.fullmatch(fold(cell))):
        return None
    [word] = filter(None, found.groups())
    return int(word) if word.isdigit() else ORDINALS[word]


def place_in_words(cell: str) -> int | None:
    """The place that a whole cell may name, as `2nd choice`, `Worst` and `two` do."""
    if len(cell) > 100:
        return None
    if fold(cell) in _CARDINALS:
        return _CARDINALS.index(fold(cell)) + 1
    words = words_in(cell)
    known = {*BEST, *WORST, *_BETWEEN, *ORDINALS, "last", "liked", "important", "choice", "place"}
    return ordinal(cell) or (position(words, False) if words and known.issuperset(words) else None)


def position(words: list[str], shared: bool) -> int | None:
    """The place that these words give. If others have them too, only a number tells."""
    counted = [int(word[:9]) if word.isdecimal() else ORDINALS.get(word) for word in words]
    number = next((each for each in reversed(counted) if each is not None), None)
    is_ordinal = not {*ORDINALS, *SUFFIXES}.isdisjoint(words)
    if not shared and not {*WORST, "last"}.isdisjoint(words):
        return LAST + 1 - (number if number and is_ordinal else 1)  # As in `second worst`.
    if number is not None:
        worded = is_ordinal or not BEST.isdisjoint(words) or re.search(PLACE, " ".join(words))
        return number if worded else None
    between = [_BETWEEN[word] for word in words if word in _BETWEEN]
    return between[0] if between else None if BEST.isdisjoint(words) else 1


class Amount(NamedTuple):
    unit: str
    values: dict[str, float]  # By decimal mark, for those under which it is a number.

    @property
    def doubtful(self) -> bool:
        return len(set(self.values.values())) > 1


def to_amount(cell: str) -> Amount:
    text, unit = cell.replace("−", "-"), ""
    if not _PLAIN.fullmatch(text) and (found := _AMOUNT.fullmatch(text)):
        text, unit = found[1] + found[3], found[2] or found[4] or ""
    values = {}
    for mark, other in (".,", ",."):
        if other not in text and _PLAIN.fullmatch(text):
            values[mark] = float(text.replace(mark, "."))
        elif _GROUPED[mark].fullmatch(text) and text.count(mark) < 2:
            values[mark] = float(re.sub(rf"[{other}'’\s]", "", text).replace(mark, "."))
    return Amount(unit, {mark: value for mark, value in values.items() if isfinite(value)})


def is_amount(cell: str) -> bool:
    """A number, perhaps with a currency or a percent sign."""
    return bool(_PLAIN.fullmatch(cell) or to_amount(cell).values)


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or ((found := to_amount(cell)).values and not found.unit))


def to_number(cell: str) -> float:
    """A number on its own, in which a single point or comma is the decimal mark."""
    text = cell.replace("−", "-")
    if not _PLAIN.fullmatch(text) or not isfinite(number := float(text.replace(",", "."))):
        raise ValueError("a number")
    return number


def marks_shown(amounts: Iterable[Amount]) -> list[str]:
    """The decimal marks that some of them leave no doubt about, the commoner first."""
    shown = Counter(mark for each in amounts if len(each.values) == 1 for mark in each.values)
    return [mark for mark, _ in shown.most_common()]
