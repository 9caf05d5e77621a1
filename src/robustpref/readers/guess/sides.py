"""Two columns that hold a contest's sides, and the words by which another says who won."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.readers.cells import MISSING, is_number, to_number
from robustpref.readers.guess.names import Guess, L
from robustpref.readers.table import Table
from robustpref.readers.winners import FIRST, SECOND, TIE, Sides, by_points, repeated

Pair = tuple[str, str]
Meanings = dict[str, float]  # The first side's share of the win, by the word.

_PLACED = [("left", "right"), ("a", "b"), ("1", "2")]
SIDES = [*_PLACED, ("first", "second"), ("x", "y"), ("home", "away"), ("home", "visitor")]
SIDES += [("white", "black"), ("red", "blue"), ("team", "opponent"), ("player", "opponent")]
RESULTS = [("winner", "loser"), ("winning", "losing"), ("won", "lost"), ("w", "l")]
RESULTS += [("chosen", "rejected"), ("preferred", "rejected"), ("better", "worse")]
LABELS = {"model", "team", "player", "item", "name", "label", "system", "option", "design"}

_BY_POSITION = [*_PLACED, ("l", "r"), ("1st", "2nd")]
_GRADES = {"much", "slightly", "somewhat", "strongly", "significantly", "clearly", "far", "little"}
_AROUND_A_SIDE = {"option", "alternative", "alt", "model", "side", "response", "bundle", "the"}
_AROUND_A_SIDE |= {"is", "better", "wins", "won", "win", "preferred", "prefer", "team", "player"}
_AROUND_A_SIDE |= {"assistant", "answer", "system", *_GRADES}
_OF_THE_FIRST = {"w": FIRST, "win": FIRST, "l": SECOND, "loss": SECOND, "d": TIE, "t": TIE}
_COMPARED = re.compile(r"\W*?(\w[\w ]*?) ?(>+|<+|≻|≫|=+|~|≈) ?(\w[\w ]*?)\W*")
_TIE = re.compile(
    r"(about the )?(tie|tied|draw|drawn|equal|equally|same|both(bad|good)?|neither|indifferent"
    r"|no preference|no difference)(?![a-z]).*|="
)
_MOST_CODES = 50


def guess_winner_codes(table: Table, column: str, sides: Sides, guess: Guess[L]) -> None:
    """`table` has only rows with an answer."""
    cells, given = table[column], guess.layout.winner_codes
    known = meanings(table, [*cells.values, *(given or ())], sides)
    by_name = repeated(table, column, sides)
    by_word = cells.map(lambda cell: known.get(cell, np.nan), float)
    named, worded = ~np.isnan(by_name), ~np.isnan(by_word)
    if given:
        known = _with_those_given(given, known, cells.values)
    elif (named | (by_word == TIE)).all() or named.sum() > worded.sum():
        if worded.all() and (clash := named & (by_word != by_name)).any():
            raise InputError(
                f"{table.at(clash.argmax(), column)}: {quoted(cells[clash.argmax()])} could name a "
                "side or what it holds. Set winner_codes if it is a side, or write first or second"
            )
        known = {cell: TIE for cell in cells.take(~named).values if known.get(cell) == TIE}
    elif are_shares(cells.values):
        known = meanings(table, ["1", "2"], sides)
    elif cells.share(lambda cell: by_points(cell) >= 0) and not in_order(table, sides):
        raise InputError(f"{column!r} gives the points, so name the sides in the file's order")
    codes = ["|".join(w for w in known if known[w] == share) for share in (FIRST, SECOND, TIE)]
    guess.set(winner_codes=codes if any(codes) else None)
    graded = (w for w in known if _GRADES & {*words_in(w)} or re.search(">>|<<|≫", w))
    if wins := [word for word in graded if known[word] != TIE]:
        guess.notes.append(f"Grades count as plain wins: {some(wins)}.")


def decides(table: Table, column: str, sides: Sides, surely: bool = False) -> bool:
    """Whether nearly each of its cells says who won, and each side sometimes wins."""
    answered = table[column].where(lambda cell: fold(cell) not in ("", *MISSING))
    shares = likely_shares(table, column, sides, surely)[answered]
    return FIRST in shares and SECOND in shares and np.isnan(shares).mean() <= 0.1


def likely_shares(table: Table, column: str, sides: Sides, surely: bool = False) -> Floats:
    """NaN where a cell says nothing. `surely`: it takes more than a 1, an A or a time of day."""
    cells = table[column].values
    known = meanings(table, [c for c in cells if not (surely and is_number(c))], sides, surely)
    if not surely or "score" in words_in(column):
        known = {cell: by_points(cell) for cell in cells} | known
    shares = table[column].map(lambda cell: known.get(cell, np.nan), float)
    if surely and len(cells) < 4 and all(map(is_number, cells)):
        return shares
    return np.where(np.isnan(shares), repeated(table, column, sides), shares)


def are_shares(cells: Sequence[str]) -> bool:
    """From 1 for the first side to 2 for the second, as some judges write them."""
    numbers = [to_number(cell) if re.fullmatch(r"\d([.,]\d+)?", cell) else 0 for cell in cells]
    return all(1 <= number <= 2 for number in numbers) and any(number % 1 for number in numbers)


def meanings(table: Table, cells: Sequence[str], sides: Sides, surely: bool = False) -> Meanings:
    """Of those cells that name a side or a tie. A word of one side's names, such as the `b` of
    `model_b`, means that side, and so may its initial. Other words for a position count only if the
    sides stand in the file in the order in which they were named."""
    first, second = ([set(words_in(name)) for name in side] for side in sides)
    ours = set.intersection(*first) - set.union(*second)
    theirs = set.intersection(*second) - set.union(*first)
    own = dict.fromkeys(ours, FIRST) | dict.fromkeys(theirs, SECOND)
    both = {word[0] for word in ours} & {word[0] for word in theirs}
    initials = {word[0]: share for word, share in own.items() if word[0] not in both}
    for share, [name, *others] in zip((FIRST, SECOND), sides, strict=True):
        own[" ".join(w for w in words_in(name) if all(w in words_in(n) for n in others))] = share
    plain = {"first": FIRST, "second": SECOND} | own
    ways = [plain, {"d": TIE, "t": TIE} | initials | own]
    if in_order(table, sides) and not surely:
        placed = {word: share for a, b in _BY_POSITION for word, share in ((a, FIRST), (b, SECOND))}
        ways[0] = placed | {"x": TIE} | plain
        ways += [_OF_THE_FIRST] if "opponent" in theirs else []
    few = [c for c in cells if len(c) < 200 and (len(cells) <= _MOST_CODES or not is_number(c))]
    found = [{c: part for c in few if (part := _share(c, way)) is not None} for way in ways]
    # `A` alone, beside Home and Away, is the first in one way and the second in another.
    best, *rivals = (each for each in found if len(each) == max(map(len, found)))
    return {c: share for c, share in best.items() if all(r.get(c, share) == share for r in rivals)}


def in_order(table: Table, sides: Sides) -> bool:
    first, second = (side[0] for side in sides)
    return table.place(first) < table.place(second) and not are_reversed(first, second)


def are_reversed(first: str, second: str) -> bool:
    """As `model_b` and `model_a` are."""
    ours, theirs = set(words_in(first)), set(words_in(second))
    pairs = [*_BY_POSITION, ("first", "second"), ("home", "away"), ("white", "black")]
    return any(right in ours - theirs or left in theirs - ours for left, right in pairs)


def paired(columns: Sequence[str], marks: Sequence[Pair]) -> list[Pair]:
    """Those whose names differ in nothing but such a pair of words, as model_a and model_b do."""
    marked = {word for pair in marks for word in pair}
    candidates = [column for column in columns if marked & set(words_in(column))][:200]
    return [pair for pair in permutations(candidates, 2) if marks_of(pair) in marks]


def marks_of(pair: Sequence[str]) -> Pair:
    ours, theirs = (set(words_in(name)) for name in pair)
    return " ".join(sorted(ours - theirs)), " ".join(sorted(theirs - ours))


def stem_of(pair: Sequence[str]) -> set[str]:
    return set(words_in(pair[0])) & set(words_in(pair[1]))


def of_labels(table: Table, pairs: Sequence[Pair]) -> list[Pair]:
    """Those that are named for labels, as `response_a` and `response_b` are not. Names come before
    ids."""
    named = [pair for pair in pairs if stem_of(pair) <= LABELS]
    named = named or [pair for pair in pairs if stem_of(pair) <= {*LABELS, "id"}]
    return [pair for pair in named if len(named) == 1 or names_in(table, pair[0])]


def sharing(table: Table, columns: Sequence[str]) -> list[Pair]:
    """Those that have a name in common."""
    names = {column: names_in(table, column) for column in columns[:200]}
    return [(a, b) for a, b in combinations(names, 2) if names[a] & names[b]]


def names_in(table: Table, column: str) -> set[str]:
    return {fold(cell) for cell in table[column].values if not is_number(cell)} - {*MISSING}


def _share(cell: str, way: Mapping[str, float]) -> float | None:
    if found := _COMPARED.fullmatch(cell):
        left, right = (_share(name, way) for name in found.group(1, 3))
        if {left, right} == {FIRST, SECOND}:
            return TIE if found[2][0] in "=~≈" else right if found[2][0] == "<" else left
    words = [] if re.match(r"[-−]\d", cell) else words_in(re.sub(r"[.,]0+$", "", cell))
    for phrase in (words, [word for word in words if word not in _AROUND_A_SIDE]):
        if phrase and " ".join(phrase) in way:
            return way[" ".join(phrase)]
    return TIE if _TIE.fullmatch(fold(cell.strip("[]"))) else None


def _with_those_given(given: Sequence[str], usual: Meanings, cells: Sequence[str]) -> Meanings:
    """The usual words for a tie join the user's. So do the others, if the user's are usual too."""
    if len(given) > 3 and usual.keys() >= set(given):
        return usual
    if odd := [word for word in given[3:] if usual.get(word) != TIE]:
        raise InputError(
            f"winner_codes has three places, so it does not say what {odd[0]!r} means. Join the "
            f'words for one result with |, as in "{",".join(given[:3])}|{odd[0]}" if it is a tie'
        )
    places = zip(given, (FIRST, SECOND, TIE), strict=False)
    codes = {word: share for code, share in places for word in code.split("|") if word}
    agreed = any(given[:2]) and all(usual.get(w) == codes[w] for w in codes if codes[w] != TIE)
    new = [cell for cell in cells if cell in usual and key_of(cell) not in map(key_of, codes)]
    new = new if agreed else [cell for cell in new if any(given[:2]) and _TIE.fullmatch(fold(cell))]
    return codes | {cell: usual[cell] for cell in new}
