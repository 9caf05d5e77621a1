"""Numbers as people write them: with either decimal mark, grouped thousands, and a unit."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from math import isfinite, sqrt
from typing import NamedTuple

MARKS = {"point": ".", "comma": ","}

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
# What surveys write for "no answer", "refused" and "does not apply".
_CODE = re.compile(r"-?(9+|9{1,5}[5-8]|8{2,6}|7{2,6}|6{2,6})|-[1-8]")
_LONGEST_SCALE = 10  # Steps.
_ROWS_TO_SHOW_A_SCALE = 20
_STANDARD_ERRORS = 2.5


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


def is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell))


def far_off(values: Collection[float]) -> float | None:
    """A value so far from the scale of the others that it may be a code for "no answer"."""
    counts = Counter(values)
    codes = {value for value in counts if is_code(f"{value:g}")}
    for suspect in dict.fromkeys([min(counts), max(counts)]):
        company = {code for code in codes if not -7 < code < 10}  # A file may use several codes.
        rest = counts.keys() - company - {suspect}
        n_rows = sum(counts[value] for value in rest)
        if len(rest) > 1 and _is_off(suspect, suspect in codes, rest, n_rows):
            return suspect
    return None


def apart_at_an_end(values: Collection[float]) -> float | None:
    """An end of a short scale that is given far more often than the step beside it, though answers
    thin out toward that step. So it may be a code, as 0 or 6 often is beside 1 to 5."""
    counts = Counter(values)
    for end, inward in ((min(counts), 1), (max(counts), -1)):
        scale = sorted(counts.keys() - {end})
        whole = len(scale) > 2 and scale == [*range(int(scale[0]), int(scale[0]) + len(scale))]
        if whole and 0 <= scale[0] <= 2 and scale[-1] <= _LONGEST_SCALE and not 0 < end < 5:
            beside, commonest = counts[end + inward], max(map(counts.__getitem__, scale))
            if all(_is_clearly_more(count, beside) for count in (counts[end], commonest)):
                return end
    return None


def _is_clearly_more(count: int, other: int) -> bool:
    return count >= 2 * other and count - other >= _STANDARD_ERRORS * sqrt(count + other)


def _is_off(value: float, is_code: bool, rest: set[float], n_rows: int) -> bool:
    low, high = min(rest), max(rest)
    scale = high - low <= _LONGEST_SCALE and all(step.is_integer() for step in rest)
    evident = scale and n_rows >= _ROWS_TO_SHOW_A_SCALE and len(rest) > 3 and low in (0, 1)
    if is_code and abs(value) > 10:
        return abs(value) > 3 * max(-low, high) or value < 0 <= low
    if is_code and value < 0:
        return (
            scale
            and low >= 0
            and len(rest) > 2
            and (value == -9 or (low == 1 and 2 * n_rows >= _ROWS_TO_SHOW_A_SCALE))
        )
    return evident and (high <= 5 if is_code else abs(value) > 4 * high)
