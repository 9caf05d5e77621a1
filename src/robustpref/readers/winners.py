"""A column that says which of two sides won."""

import re
from collections.abc import Sequence

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, words_in
from robustpref.readers.table import Table

FIRST, SECOND, TIE = range(3)
NAMES_THE_WINNER = re.compile(
    r"^(wins?|winner|won|choice|chosen|preferred|result|outcome)(?![a-z])"
)
_TIE = re.compile(
    r"(tie|tied|draw|drawn|equal|equally|same|both|neither|indifferent|no preference|no difference)"
    r"(?![a-z]).*|="
)
_BY_POSITION = (("left", "right"), ("a", "b"), ("1", "2"), ("l", "r"), ("1st", "2nd"))
_AROUND_A_SIDE = {"option", "alternative", "alt", "model", "side", "response", "bundle", "the"}
_AROUND_A_SIDE |= {"is", "better", "wins", "won", "win", "preferred", "prefer"}


def read_winners(
    table: Table, column: str, sides: Sequence[Sequence[str]], codes: Sequence[str] | None
) -> list[int]:
    """FIRST, SECOND or TIE for each row. `sides` has each side's columns, and `codes` the user's
    words for the three. Otherwise a cell names a side, or repeats what the winning side holds."""
    if codes:
        return _by_codes(table, column, codes)
    cells, meanings = table.cells(column), _meanings(table, sides)
    by_side = {cell: _side(cell, meanings) for cell in set(cells)}
    named = [by_side[cell] for cell in cells]
    repeated = _by_content(table, column, sides)
    if None not in repeated:
        clashes = [p for p, side in enumerate(named) if side != repeated[p]]
        if None not in named and clashes:
            raise InputError(
                f"{table.where(column, clashes[0])}: {quoted(cells[clashes[0]])} could name a side "
                "or what it holds. Set winner_codes if it is a side, or else write first or second"
            )
        return [side for side in repeated if side is not None]
    if None in named:
        # The reading that fails later is the one that the file means.
        place = max(named.index(None), repeated.index(None))
        table.refuse(
            column,
            place if named[place] is None else named.index(None),
            "a side, such as first, left, A or 1; the winner itself; or tie. Set winner_codes to "
            "the words for the first side, the second and a tie; or list it under missing",
        )
    return [side for side in named if side is not None]


def content_of(cell: str) -> tuple[str, ...]:
    """Equal for a winner that repeats a side, however either lists what it holds."""
    return tuple(sorted(map(fold, re.split("[,;|+]", cell.strip("{}")))))


def names_are_reversed(first: str, second: str) -> bool:
    """As `model_b` and `model_a` are."""
    ours, theirs = set(words_in(first)), set(words_in(second))
    pairs = (*_BY_POSITION, ("first", "second"))
    return any(right in ours - theirs or left in theirs - ours for left, right in pairs)


def _by_codes(table: Table, column: str, codes: Sequence[str]) -> list[int]:
    known = {fold(code): min(place, TIE) for place, code in enumerate(codes)}

    def outcome(cell: str) -> int:
        if (key := fold(cell).removesuffix(".0")) in known:
            return known[key]
        if _TIE.fullmatch(key):
            return TIE
        raise ValueError(f"one of winner_codes: {', '.join(codes)}")

    return table.parse(column, outcome)


def _meanings(table: Table, sides: Sequence[Sequence[str]]) -> dict[str, int]:
    """A word of one side's names, such as the `b` of `model_b`, means that side. Other words for a
    position count only if the sides stand in the file in the order in which they were named."""
    first, second = ([set(words_in(name)) for name in side] for side in sides)
    own = (
        set.intersection(*first) - set.union(*second),
        set.intersection(*second) - set.union(*first),
    )
    places = [table.header.index(table.spelt(side[0])) for side in sides]
    meanings = {"first": FIRST, "second": SECOND}
    if places == sorted(places) and not names_are_reversed(sides[0][0], sides[1][0]):
        meanings |= {word: side for pair in _BY_POSITION for side, word in enumerate(pair)}
    for side, names in enumerate(sides):
        shared = [word for word in words_in(names[0]) if all(word in words_in(n) for n in names)]
        meanings |= dict.fromkeys([*own[side], " ".join(shared)], side)
    return meanings


def _side(cell: str, meanings: dict[str, int]) -> int | None:
    words = [] if re.match(r"[-−]\d", cell) else words_in(re.sub(r"[.,]0+$", "", cell))
    for phrase in (words, [word for word in words if word not in _AROUND_A_SIDE]):
        if phrase and " ".join(phrase) in meanings:
            return meanings[" ".join(phrase)]
    return TIE if _TIE.fullmatch(fold(cell)) else None


def _by_content(table: Table, column: str, sides: Sequence[Sequence[str]]) -> list[int | None]:
    held = [table.cells(side[0]) if len(side) == 1 else [""] * len(table.rows) for side in sides]
    outcomes: dict[tuple[str, ...], int | None] = dict.fromkeys(
        rows := list(zip(table.cells(column), *held, strict=True))
    )
    for row in outcomes:
        winner, *both = map(content_of, row)
        if row[0] and winner in both:
            outcomes[row] = both.index(winner)
        elif _TIE.fullmatch(fold(row[0])):
            outcomes[row] = TIE
    return [outcomes[row] for row in rows]
