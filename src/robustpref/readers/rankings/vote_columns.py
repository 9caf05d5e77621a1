"""Which columns of a table hold a vote's two labels, and which say who won."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from robustpref.core.errors import InputError
from robustpref.core.names import fold, words_in
from robustpref.core.options import RankingsLayout
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings.direction import positions
from robustpref.readers.rankings.pairs import labels_in, share_a_label, the_sides
from robustpref.readers.table import Table
from robustpref.readers.words import is_bit

_WINNER = {"winner", "result", "outcome", "preferred", "choice", "chosen", "vote", "answer"}
_WINNER |= {"preference", "verdict", "judgement", "judgment", "decision", "ftr"}
_SIDES = [
    *(("left", "right"), ("a", "b"), ("1", "2"), ("first", "second"), ("x", "y")),
    *(("home", "away"), ("home", "visitor"), ("white", "black"), ("red", "blue")),
]
_RESULTS = [
    *(("winner", "loser"), ("winning", "losing"), ("won", "lost"), ("w", "l")),
    *(("chosen", "rejected"), ("preferred", "rejected"), ("better", "worse")),
]
_LABELS = {"model", "team", "player", "item", "name", "label", "system", "option", "design"}
_POINTS = {"score", "scores", "points", "pts", "goals", "runs"}
_NEUTRAL = (["neutral"], *(["neutral", word] for word in ("site", "venue", "ground")))
_TIED = [[*start, word] for word in ("tie", "tied", "draw", "drawn") for start in ([], ["is"])]


class VoteColumns(NamedTuple):
    sides: Sequence[str]
    deciding: Sequence[str]  # The winner's, or each side's points. With none, the first side won.

    @property
    def roles(self) -> dict[str, str]:
        sides = ["the first label", "the second label"] if self.deciding else ["won", "lost"]
        deciding = [[], ["says which won"], ["the first one's points", "the second one's points"]]
        roles = [*sides, *deciding[len(self.deciding)]]
        return dict(zip([*self.sides, *self.deciding], roles, strict=True))


def recognises(table: Table, columns: Sequence[str], options: RankingsLayout) -> bool:
    """`Winner, Runner-up, Third` are places. So are a winner and a loser alone, as an ordering."""
    if not (found := _found(table, columns)):
        return False
    if found.deciding:
        if not set(positions(found.sides)) <= {None, 1, 2}:
            return False
        return len(found.deciding) == 2 or _is_no_place(table, [*found.sides, *found.deciding])
    labels = {fold(cell) for side in found.sides for cell in set(table.cells(side))}
    others = [set(table.cells(column)) for column in columns if column not in found.sides]
    as_places = options.features or options.order or options.labels or options.unlisted == "last"
    shared = any(fold(cell) in labels and not is_number(cell) for own in others for cell in own)
    return bool(others) and not (as_places or options.columns or shared)


def are_results(columns: Sequence[str]) -> bool:
    """Just a winner and a loser, in either order."""
    return len(columns) == 2 and bool(_paired(columns, _RESULTS))


def paired_sides(names: Sequence[str]) -> list[tuple[str, str]]:
    """Names of a first and a second side's labels."""
    return [pair for pair in _paired(names, _SIDES) if _stem(pair) <= _LABELS]


def vote_columns(table: Table, columns: Sequence[str], options: RankingsLayout) -> VoteColumns:
    if options.columns and len(columns) == 2 and _marks(columns[::-1]) in _RESULTS:
        raise InputError(f"under columns, the winner comes first: {columns[1]}, {columns[0]}")
    if options.columns and 2 <= len(columns) <= 4:
        if len(columns) == 2 and _paired(columns, _SIDES):
            raise InputError("for votes, add to columns the one that says which side won")
        return VoteColumns(columns[:2], columns[2:])
    if options.columns or not (found := _found(table, columns)):
        raise InputError(
            "for votes, set columns to: first, second, winner; or first, second and the points of "
            "each; or winner, loser"
        )
    if found.deciding and not _paired(found.sides, _SIDES) and not _hold_labels(table, found):
        raise InputError(
            "{!r} and {!r} have no label in common, so they may not be a vote's two sides. "
            "Set columns to: first, second, winner".format(*found.sides)
        )
    return found


def marking_columns(table: Table, found: VoteColumns) -> dict[str, str]:
    """One that marks neutral ground; or, beside a winner and a loser, one that marks the ties."""
    key, names = ("neutral", _NEUTRAL) if found.deciding else ("tied", _TIED)
    for name in (name for name in table.header if words_in(name) in names):
        if any(map(is_bit, set(table.cells(name)))):  # Any other cell in it is then refused.
            return {key: name}
    return {}


def _found(table: Table, columns: Sequence[str]) -> VoteColumns | None:
    winners = [column for column in columns if fold(column) in _WINNER]
    points = [column for column in columns if _POINTS & set(words_in(column))]
    others = [column for column in columns if column not in points]
    if result := _of_labels(table, _paired(others, _RESULTS)):
        return VoteColumns(result, [])
    others = [column for column in others if column not in winners]
    sides = _of_labels(table, _paired(others, _SIDES))
    if sides and not winners:
        winners = [c for c in others if c not in sides and _names_sides(table, c, sides)]
    if len(winners) > 1:  # `result` may be a score line beside it.
        winners = [column for column in winners if fold(column) == "winner"]
    if len(winners) == 1 and (sides := sides or the_sides(table, others)):
        return VoteColumns(sides, winners)
    own = [pair for pair in _paired(points, _SIDES) if sides and _marks(pair) == _marks(sides)]
    plain = [pair for pair in own if _stem(pair) <= _POINTS | _LABELS]
    return VoteColumns(sides, plain[0]) if len(plain) == 1 else None


def _hold_labels(table: Table, found: VoteColumns) -> bool:
    """Sides that were only left over could be a label and its voter. Real ones share a label, or
    the winner's column names labels of both."""
    # A number may be a side's code.
    named = {cell for cell in labels_in(table, found.deciding[0]) if not is_number(cell)}
    return share_a_label(table, found.sides) or all(
        named & labels_in(table, side) for side in found.sides
    )


def _names_sides(table: Table, column: str, sides: Sequence[str]) -> bool:
    """Whatever its own name, a column of left, right and tie says who won."""
    own = [set(words_in(side)) - _stem(sides) for side in sides]
    cells = [set(words_in(cell)) for cell in set(table.cells(column))]
    return (
        len(cells) <= 6
        and all(any(words <= cell for cell in cells) for words in own)
        and all(any(word.isalpha() for word in words) for words in own)
    )


def _paired(columns: Sequence[str], marks: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those whose names differ in nothing but such a pair of words, as model_a and model_b do."""
    marked = {word for pair in marks for word in pair}
    candidates = [column for column in columns if marked & set(words_in(column))][:200]
    return [pair for pair in permutations(candidates, 2) if _marks(pair) in marks]


def _marks(pair: Sequence[str]) -> tuple[str, str]:
    ours, theirs = (set(words_in(name)) for name in pair)
    return " ".join(sorted(ours - theirs)), " ".join(sorted(theirs - ours))


def _stem(pair: Sequence[str]) -> set[str]:
    return set(words_in(pair[0])) & set(words_in(pair[1]))


def _of_labels(table: Table, pairs: Sequence[tuple[str, str]]) -> list[str]:
    """The one pair that is named for labels, where `response_a` and `response_b` are not. Names
    come before ids."""
    named = [pair for pair in pairs if _stem(pair) <= _LABELS]
    named = named or [pair for pair in pairs if _stem(pair) <= {*_LABELS, "id"}]
    if len(named) > 1:
        named = [pair for pair in named if not all(map(is_number, set(table.cells(pair[0]))))]
    return list(named[0]) if len(named) == 1 else []


def _is_no_place(table: Table, columns: Sequence[str]) -> bool:
    """As a place, the winner would be a third label in its row, and one of the others' labels."""
    first, second, winner = ([fold(cell) for cell in table.cells(column)] for column in columns)
    labels = {*first, *second}
    third = [w in labels and w not in pair for w, *pair in zip(winner, first, second, strict=True)]
    return 2 * sum(third) < len(third)
