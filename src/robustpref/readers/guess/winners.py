"""The words by which a column says which of two sides won."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.readers.cells import MISSING, is_number, to_number
from robustpref.readers.guess.names import Guess, L
from robustpref.readers.table import Table
from robustpref.readers.winners import FIRST, SECOND, TIE, Sides, by_points, repeated

_TIE = re.compile(
    r"(about the )?(tie|tied|draw|drawn|equal|equally|same|both ?(bad|good)?|neither|indifferent|no preference|no difference)"
    r"(?![a-z]).*|="
)
_BY_POSITION = (("left", "right"), ("a", "b"), ("1", "2"), ("l", "r"), ("1st", "2nd"))
_GRADES = {"much", "slightly", "somewhat", "strongly", "significantly", "clearly", "far", "little"}
_AROUND_A_SIDE = {"option", "alternative", "alt", "model", "side", "response", "bundle", "the"}
_AROUND_A_SIDE |= {"is", "better", "wins", "won", "win", "preferred", "prefer", "team", "player"}
_AROUND_A_SIDE |= {"assistant", "answer", "system", *_GRADES}
_COMPARED = re.compile(r"\W*?(\w[\w ]*?) ?(>+|<+|≻|≫|=+|~|≈) ?(\w[\w ]*?)\W*")
_OF_THE_FIRST = {
    "w": FIRST,
    "win": FIRST,
    "won": FIRST,
    "l": SECOND,
    "loss": SECOND,
    "lost": SECOND,
}
_MOST_CODES = 50


def guess_winner_codes(table: Table, column: str, sides: Sides, guess: Guess[L]) -> None:
    """`table` has only rows with an answer."""
    cells, given = table[column].values, guess.layout.winner_codes
    by_name = repeated(table, column, sides)
    unnamed = table[column].take(np.isnan(by_name)).values
    known = meanings(table, cells, sides)
    if given:
        known = _with_those_given(given, meanings(table, [*cells, *given], sides), cells)
    elif (
        all(known.get(cell) == TIE for cell in unnamed)
        or (~np.isnan(by_name)).sum() > table[column].where(known.__contains__).sum()
    ):
        said = table[column].map(lambda cell: known.get(cell, np.nan), float)
        if len(known) == len(cells) and (clash := ~np.isnan(by_name) & (said != by_name)).any():
            raise InputError(
                f"{table.at(place := clash.argmax(), column)}: {quoted(table[column][place])} could name a side or what it "
                "holds. Set winner_codes if it is a side, or else write first or second"
            )
        known = {cell: TIE for cell in unnamed if known.get(cell) == TIE}
    elif are_shares(cells) and known.keys() <= {cell for cell in cells if key_of(cell) in (1, 2)}:
        known = meanings(table, ["1", "2"], sides)
    elif any(not np.isnan(by_points(cell)) for cell in unnamed) and not in_order(table, sides):
        raise InputError(
            f"column {column!r} gives the points in the file's order, so name {sides[1][0]!r} as the first side"
        )
    codes = [
        "|".join(word for word in known if known[word] == share) for share in (FIRST, SECOND, TIE)
    ]
    guess.set(winner_codes=codes if any(codes) else None)
    if graded := [
        word
        for word in known
        if known[word] != TIE and (_GRADES & {*words_in(word)} or re.search(">>|<<|≫", word))
    ]:
        guess.notes.append(f"Grades count as plain wins: {some(graded)}.")


def decides(table: Table, column: str, sides: Sides, own_words: bool = False) -> bool:
    """Whether nearly each of its cells names a side, repeats one or gives their points, and each
    side sometimes wins. With `own_words`, that takes more than a 1, an A or a time of day."""
    shares = likely_shares(table, column, sides, own_words)[
        table[column].where(lambda c: fold(c) not in ("", *MISSING))
    ]
    return FIRST in shares and SECOND in shares and 10 * np.isnan(shares).sum() <= len(shares)


def likely_shares(table: Table, column: str, sides: Sides, own_words: bool = False) -> np.ndarray:
    cells = table[column].values
    known = meanings(
        table, [cell for cell in cells if not (own_words and is_number(cell))], sides, own_words
    )
    if not own_words or "score" in words_in(column):
        known = {cell: by_points(cell) for cell in cells} | known
    shares = table[column].map(lambda cell: known.get(cell, np.nan), float)
    numbered = own_words and all(map(is_number, cells)) and len(cells) < 4
    return (
        shares
        if numbered or not np.isnan(shares).any()
        else np.where(np.isnan(shares), repeated(table, column, sides), shares)
    )


def are_shares(cells: Sequence[str]) -> bool:
    """From 1 for the first side to 2 for the second, as some judges write them."""
    numbers = [to_number(cell) if re.fullmatch(r"\d([.,]\d+)?", cell) else 0 for cell in cells]
    return all(1 <= number <= 2 for number in numbers) and any(number % 1 for number in numbers)


def meanings(
    table: Table, cells: Sequence[str], sides: Sides, own_words: bool = False
) -> dict[str, float]:
    """The first side's share for those cells that name a side or a tie. A word of one side's names,
    such as the `b` of `model_b`, means that side, and so may its initial. Other words for a position
    count only if the sides stand in the file in the order in which they were named."""
    first, second = ([set(words_in(name)) for name in side] for side in sides)
    own = dict.fromkeys(set.intersection(*first) - set.union(*second), FIRST)
    own |= dict.fromkeys(set.intersection(*second) - set.union(*first), SECOND)
    initials = {
        word[0]: share
        for word, share in own.items()
        if {s for w, s in own.items() if w[0] == word[0]} == {share}
    }
    for share, names in zip((FIRST, SECOND), sides, strict=True):
        own[
            " ".join(word for word in words_in(names[0]) if all(word in words_in(n) for n in names))
        ] = share
    plain = {"first": FIRST, "second": SECOND}
    vocabularies = [plain | own, initials | {"d": TIE, "t": TIE} | own]
    if in_order(table, sides) and not own_words:
        placed = {
            word: share
            for pair in _BY_POSITION
            for word, share in zip(pair, (FIRST, SECOND), strict=True)
        }
        vocabularies = [placed | {"x": TIE} | plain | own, vocabularies[1]]
        vocabularies += [_OF_THE_FIRST | {"d": TIE, "t": TIE}] if "opponent" in own else []
    few = cells if len(cells) <= _MOST_CODES else [cell for cell in cells if not is_number(cell)]
    found = [
        {cell: share for cell in few if (share := _share(cell, words)) is not None}
        for words in vocabularies
    ]
    best = max(found, key=len)
    # `A` alone, beside Home and Away, is the first by one way and the second by another.
    return {
        cell: share
        for cell, share in best.items()
        if all(each.get(cell, share) == share for each in found if len(each) == len(best))
    }


def in_order(table: Table, sides: Sides) -> bool:
    first, second = (side[0] for side in sides)
    return table.place(first) < table.place(second) and not names_are_reversed(first, second)


def names_are_reversed(first: str, second: str) -> bool:
    """As `model_b` and `model_a` are."""
    ours, theirs = set(words_in(first)), set(words_in(second))
    pairs = (*_BY_POSITION, ("first", "second"), ("home", "away"), ("white", "black"))
    return any(right in ours - theirs or left in theirs - ours for left, right in pairs)


def _share(cell: str, vocabulary: Mapping[str, float]) -> float | None:
    if len(cell) > 200:
        return None
    if found := _COMPARED.fullmatch(cell):
        left, right = (_share(name, vocabulary) for name in found.group(1, 3))
        if {left, right} == {FIRST, SECOND}:
            return TIE if found[2][0] in "=~≈" else right if found[2][0] == "<" else left
    words = [] if re.match(r"[-−]\d", cell) else words_in(re.sub(r"[.,]0+$", "", cell))
    for phrase in (words, [word for word in words if word not in _AROUND_A_SIDE]):
        if phrase and " ".join(phrase) in vocabulary:
            return vocabulary[" ".join(phrase)]
    return TIE if _TIE.fullmatch(fold(cell.strip("[]"))) else None


def _with_those_given(
    given: Sequence[str], usual: Mapping[str, float], cells: Sequence[str]
) -> dict[str, float]:
    """The usual words join the user's, if those for the sides are usual too. Ties always do."""
    codes = {
        word: share
        for code, share in zip(given, (FIRST, SECOND, TIE), strict=False)
        for word in code.split("|")
        if word
    }
    if len(given) > 3 and usual.keys() >= set(given):
        return {word: usual[word] for word in (*given, *cells) if word in usual}
    if odd := [word for word in given[3:] if usual.get(word) != TIE]:
        raise InputError(
            f"winner_codes has three places, so it does not say what {odd[0]!r} means. Join several "
            f'words for one result with |, as in "{given[0]},{given[1]},{given[2]}|{odd[0]}" if it is a tie'
        )
    agreed = all(usual.get(word) == share for word, share in codes.items() if share != TIE)
    new = (cell for cell in cells if cell in usual and key_of(cell) not in map(key_of, codes))
    return codes | {
        cell: usual[cell]
        for cell in new
        if (agreed and any(given[:2])) or (usual[cell] == TIE and _TIE.fullmatch(fold(cell)))
    }
