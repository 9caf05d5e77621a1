"""Which columns hold a contest's two labels, and which say who won."""

from collections.abc import Sequence
from itertools import combinations, permutations
from shlex import quote

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.readers.cells import BEST, MISSING, NO_ANSWER, WORST, is_bit, is_number
from robustpref.readers.guess.names import Guess, is_about_the_row
from robustpref.readers.guess.winners import (
    are_shares,
    decides,
    guess_winner_codes,
    likely_shares,
    meanings,
    names_are_reversed,
)
from robustpref.readers.rankings.judged import blanks
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import Table
from robustpref.readers.winners import FIRST, SECOND, repeated

_WINNER = {"winner", "result", "res", "outcome", "preferred", "choice", "chosen", "vote", "answer"}
_WINNER |= {"preference", "verdict", "judgement", "judgment", "decision", "ftr", "ft", "full time"}
_SIDES = [
    *(("left", "right"), ("a", "b"), ("1", "2"), ("first", "second"), ("x", "y")),
    *(
        ("home", "away"),
        ("home", "visitor"),
        ("white", "black"),
        ("red", "blue"),
        ("team", "opponent"),
        ("player", "opponent"),
    ),
]
_RESULTS = [
    *(("winner", "loser"), ("winning", "losing"), ("won", "lost"), ("w", "l")),
    *(("chosen", "rejected"), ("preferred", "rejected"), ("better", "worse")),
]
_LABELS = {"model", "team", "player", "item", "name", "label", "system", "option", "design"}
_POINTS = {"score", "scores", "points", "pts", "goals", "runs"}
_NEUTRAL = (["neutral"], *(["neutral", word] for word in ("site", "venue", "ground")))
_TIED = [[*start, word] for word in ("tie", "tied", "draw", "drawn") for start in ([], ["is"])]
_PLACES = {"rank", "ranking", "place", "position", "pos"}
_COSTS = {"time", "seconds", "error", "errors", "loss", "cost", "penalty", "latency", "strokes"}
_COUNTS = (("wins", "won"), ("losses", "lost"), ("ties", "draws", "drawn"))
_CODES = {
    "a",
    "b",
    "1",
    "2",
    "0",
    "left",
    "right",
    "first",
    "second",
    "home",
    "away",
    "tie",
    "draw",
}
_VOTES = "first, second, winner; or first, second and the points of each; or winner, loser"


def guess_pairs(table: Table, columns: Sequence[str], guess: Guess[RankingsLayout]) -> bool:
    """Whether each row has two labels and their counts, by the layout or by the names."""
    given, named = guess.layout, _counts_by_name(table, columns)
    if given.layout != "pairs" and (
        given.layout or not named or not table[named[2]].share(is_number)
    ):
        return False
    if len(found := columns if given.columns else named) not in (4, 5):
        raise InputError("for pairs, set columns to: first, second, wins, losses and perhaps ties")
    if named and named != found:
        guess.notes.append(
            f"Warning: {found[2]!r} counts the first one's wins, as it is third under columns."
        )
    # One method against several rivals looks the same, so this cannot be refused.
    if not given.columns and len(table) > 1 and not _share_a_label(table, found[:2]):
        guess.notes.append(
            f"Warning: {found[0]!r} and {found[1]!r} have no label in common. Check that they are a pair's two sides."
        )
    guess.set(layout="pairs", columns=[*found])
    return True


def guess_votes(table: Table, columns: Sequence[str], guess: Guess[RankingsLayout]) -> bool:
    """Whether each row is a vote, by the layout, the names or the cells."""
    given = guess.layout
    if given.layout not in (None, "votes"):
        return False
    found = _found(table, columns)
    if given.columns and not (found and {*found} == {*columns} and {*found[:2]} != {*columns[:2]}):
        decided = len(columns) == 3 and decides(table, columns[2], _each(columns[:2]))
        found = (
            [*columns]
            if given.layout or found or decided or given.winner_codes or given.best
            else []
        )
    if not given.layout and (not found or _are_places(table, found, columns, given)):
        return False
    if not 2 <= len(found) <= 4:
        raise InputError(f"for votes, set columns to: {_VOTES}")
    sides, deciding = found[:2], found[2:]
    if not deciding and _marks(sides[::-1]) in _RESULTS:
        raise InputError(f"under columns, the winner comes first: {sides[1]}, {sides[0]}")
    if (
        deciding
        and not given.columns
        and not _paired(sides, _SIDES)
        and not _hold_labels(table, found)
    ):
        raise InputError(
            f"{sides[0]!r} and {sides[1]!r} have no label in common, so they may not be a vote's "
            "two sides. Set columns to: first, second, winner"
        )
    guess.set(layout="votes", columns=found)
    absent = blanks(given, MISSING)
    if len(deciding) == 1:
        answered = table[deciding[0]].where(lambda cell: key_of(cell) not in absent)
        for side in sides:
            answered &= table[side].where(lambda cell: key_of(cell) not in absent)
        if answered.any():
            guess_winner_codes(table.take(answered), deciding[0], _each(sides), guess)
    elif given.winner_codes:
        raise InputError("winner_codes needs a column that says which side won")
    elif deciding and not given.best:
        guess.set(best=_best_points(deciding))
    key, names = ("neutral", _NEUTRAL) if deciding else ("tied", _TIED)
    for name in table.others([*given.names_given, *(given.ignore or ())]):
        # Any other cell in it is then refused.
        if words_in(name) in names and table[name].share(is_bit) and not getattr(guess.layout, key):
            guess.set(**{key: name})
    _ask_about_sides(table, sides, given, absent)
    return True


def account_for_the_rest(table: Table, labels: Sequence[object], layout: RankingsLayout) -> None:
    """A reading must account for the file. Its labels may not be mere codes for sides that other
    columns name, and two columns are no ordering while another holds a result."""
    used, vouched = [*(layout.columns or ())], set(map(fold, layout.labels or ()))
    left = [
        name
        for name in table.others([*layout.names_given, *(layout.ignore or ())])
        if table[name].has_few_values
    ]
    names = [str(label) for label in labels]
    if (
        layout.layout not in ("ranks", "scores", "matrix")
        and len(names) < 6
        and vouched.isdisjoint(map(fold, names))
    ):
        for sides in _of_labels(table, _paired(left, _SIDES)) or _sharing(table, left):
            known = meanings(table, names, _each(sides))
            if all(name in known or fold(name) in _CODES for name in names) and {FIRST, SECOND} <= {
                *known.values()
            }:
                raise InputError(
                    f"the labels {some(names)} look like codes for the sides {sides[0]!r} and {sides[1]!r}. "
                    f"Set columns to {_listed([*sides, used[0]])} for votes, or list them under labels"
                )
    if len(used) != 2 or layout.layout not in ("orderings", "votes") or _marks(used) in _RESULTS:
        return
    points = [
        pair
        for pair in _paired(left, _SIDES) + _by_initials(left, used)
        if _are_numbers(table, pair)
    ]
    for found in [
        *([name] for name in sorted(left, key=lambda name: fold(name) not in _WINNER)),
        *points,
    ]:
        if _may_decide(table, [*found], used):
            raise InputError(
                f"{some(list(map(repr, found)))} may say which side won. If so, set layout to votes and columns to "
                f"{_listed([*used, *found])}. If {used[0]!r} always wins, set ignore to {_listed([*(layout.ignore or ()), *found])}"
            )
    if (
        _marks(used) in _SIDES
        and _marks(used) != ("first", "second")
        and (_stem(used) <= _LABELS and (_stem(used) or len(used[0]) > 1))
        and layout.order is None
    ):
        raise InputError(
            f"{used[0]!r} and {used[1]!r} are two sides, but no column says which side won. Add that one to "
            "columns; or if the first always wins, set order to best_first"
        )


def paired_sides(names: Sequence[str]) -> list[tuple[str, str]]:
    """Names of a first and a second side's labels."""
    return [pair for pair in _paired(names, _SIDES) if _stem(pair) <= _LABELS]


def _found(table: Table, columns: Sequence[str]) -> list[str]:
    """The two sides, and then any columns that decide between them."""
    points = [name for name in columns if (_POINTS | _PLACES) & {*words_in(name)}]
    others = [name for name in columns if name not in points]
    if len(results := _of_labels(table, _paired(others, _RESULTS))) == 1:
        return [*results[0]]
    winners = [name for name in columns if fold(name) in _WINNER]
    others = [name for name in others if name not in winners]
    named = _of_labels(table, _paired(others, _SIDES))
    for sides in named[: len(named) == 1] or _leftover_sides(table, others, bool(winners)):
        rest = [name for name in columns if name not in sides and table[name].has_few_values]
        told = [
            name
            for name in rest
            if decides(table, name, _each(sides), own_words=name not in winners)
        ]
        own = [
            pair
            for pair in _paired(points, _SIDES)
            if _marks(pair) == _marks(sides) and _stem(pair) <= _POINTS | _PLACES | _LABELS
        ]
        exact = [name for name in winners if fold(name) == "winner"]
        for found in (exact, winners, [name for name in winners if name in told], told):
            if len(found) == 1 or (found and _agree(table, found, sides)):
                return [*sides, found[0]]
        if len(own) == 1:
            return [*sides, *own[0]]
    return []


def _leftover_sides(
    table: Table, columns: Sequence[str], has_winner: bool
) -> list[tuple[str, str]]:
    """Two columns that share labels, or that are named alike, or the only ones left."""
    texts = [name for name in columns if table[name].has_few_values and _labels_in(table, name)]
    alike = [
        pair for pair in _paired(texts, _SIDES) if 2 * len(table.cells(pair).values) < len(table)
    ]
    for found in (
        [tuple(columns)] if has_winner and len(columns) == 2 else [],
        _sharing(table, texts),
        alike,
        [tuple(texts)] if has_winner and len(texts) == 2 else [],
    ):
        if len(found) == 1 or (found and len(columns) == 3 and not has_winner):
            return [(b, a) if names_are_reversed(a, b) else (a, b) for a, b in found[:1]]
    return []


def _agree(table: Table, columns: Sequence[str], sides: Sequence[str]) -> bool:
    """The file says its result twice."""
    first, *others = (likely_shares(table, name, _each(sides)) for name in columns)
    return all((own == first).all() for own in others)


def _may_decide(table: Table, found: Sequence[str], sides: Sequence[str]) -> bool:
    """Unless it only confirms that the first side won."""
    if len(found) == 2:
        ours, theirs = (
            table[name].map(
                lambda cell: (
                    float(cell.replace(",", "."))
                    if cell.replace(".", "", 1).isdecimal()
                    else np.nan
                ),
                float,
            )
            for name in found
        )
        return bool((ours < theirs).any() and (ours > theirs).any())
    [name] = found
    shares, named = (
        likely_shares(table, name, _each(sides)),
        fold(name) in _WINNER or {*words_in(name)} & {"won", "win", "wins", "winner"},
    )
    if (
        is_about_the_row(name)
        or not table[name].values
        or np.isin(shares[table[name].filled], [FIRST]).all()
    ):
        return False
    values = table[name].values
    return (
        bool(named)
        or are_shares(values)
        or decides(table, name, _each(sides), own_words=all(map(is_number, values)))
    )


def _are_places(
    table: Table, found: Sequence[str], columns: Sequence[str], given: RankingsLayout
) -> bool:
    """`Winner, Runner-up, Third` are places, where the winner is a third label in its row."""
    if len(found) == 4:
        return False
    labels = {fold(cell) for cell in table.cells(found[:2]).values if not is_number(cell)}
    if len(found) == 3:
        third = table[found[2]].where(lambda cell: fold(cell) in labels)
        ranked = any({*words_in(side)} & (BEST | WORST | {"third", "3"}) for side in found[:2])
        return ranked or (
            third.any()
            and 2 * (third & np.isnan(repeated(table, found[2], _each(found[:2])))).sum()
            >= len(table)
        )
    others = [name for name in columns if name not in found and table[name].has_few_values]
    shared = any(
        table[name].share(lambda cell: fold(cell) in labels) > 0.5
        and np.isnan(repeated(table, name, _each(found))).mean() > 0.5
        for name in others
    )
    return bool(shared or given.features or given.order or given.unlisted == "last")


def _best_points(columns: Sequence[str]) -> str:
    words = _stem(columns)
    if words & _COSTS or (words & _PLACES and words & _POINTS):
        raise InputError(
            f"does the higher of {columns[0]!r} and {columns[1]!r} win, or the lower? Set best to highest or lowest"
        )
    return "lowest" if words & _PLACES else "highest"


def _ask_about_sides(
    table: Table, sides: Sequence[str], given: RankingsLayout, absent: set[str | int]
) -> None:
    for side in (side for side in sides if table[side].has_few_values):
        for cell in table[side].values:
            odd = cell == "None" or (
                NO_ANSWER.fullmatch(fold(cell)) and table[side].share(is_number) < 1
            )
            if (
                odd
                and key_of(cell) not in absent
                and fold(cell) not in map(fold, given.labels or ())
            ):
                raise InputError(
                    f"{table.at(table[side].index(cell), side)}: {cell!r} may mean no answer; then list it under "
                    "missing. If it is a label, list it under labels"
                )


def _counts_by_name(table: Table, columns: Sequence[str]) -> list[str]:
    """The two sides and the counts, if the names leave no doubt."""
    known = set(map(fold, columns))
    marked = [
        c
        for c in columns
        if fold(c).startswith("winner_") and fold(c).removeprefix("winner_") in known
    ]
    if len(marked) == 2:  # As in model_a, model_b, winner_model_a, winner_model_b, winner_tie.
        sides = [table.spelt(column[len("winner_") :]) for column in marked]
        return [*sides, *marked, *(c for c in columns if fold(c) == "winner_tie")]
    counts = [[c for c in columns if fold(c) in names] for names in _COUNTS]
    if [len(own) for own in counts] not in ([1, 1, 0], [1, 1, 1]):
        return []
    found = _leftover_sides(
        table, [c for c in columns if not any(c in own for own in counts)], True
    )
    return [*found[0], *(own[0] for own in counts if own)] if found else []


def _hold_labels(table: Table, found: Sequence[str]) -> bool:
    """Sides that were only left over could be a label and its voter. Real ones share a label, or
    the winner's column names labels of both."""
    named = _labels_in(table, found[2])  # A number may be a side's code.
    return _share_a_label(table, found[:2]) or all(
        named & _labels_in(table, side) for side in found[:2]
    )


def _labels_in(table: Table, column: str) -> set[str]:
    return {fold(cell) for cell in table[column].values if not is_number(cell)}


def _share_a_label(table: Table, sides: Sequence[str]) -> bool:
    return not set(map(fold, table[sides[0]].values)).isdisjoint(map(fold, table[sides[1]].values))


def _sharing(table: Table, columns: Sequence[str]) -> list[tuple[str, str]]:
    labels = {name: _labels_in(table, name) - {*MISSING} for name in columns[:200]}
    return [(a, b) for a, b in combinations(labels, 2) if labels[a] & labels[b]]


def _are_numbers(table: Table, columns: Sequence[str]) -> bool:
    return all(table[name].share(is_number) > 0.9 for name in columns)


def _by_initials(columns: Sequence[str], sides: Sequence[str]) -> list[tuple[str, str]]:
    """As HG and AG are the goals of Home and Away."""
    ours, theirs = (fold(side)[:1] for side in sides)
    names = {fold(name): name for name in columns}
    found = (
        (name, key.replace(ours, theirs, 1))
        for key, name in names.items()
        if ours != theirs and ours in key and len(key) < 6
    )
    return [(name, names[other]) for name, other in found if other in names]


def _of_labels(table: Table, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Those that are named for labels, where `response_a` and `response_b` are not. Names come
    before ids."""
    named = [pair for pair in pairs if _stem(pair) <= _LABELS]
    named = named or [pair for pair in pairs if _stem(pair) <= {*_LABELS, "id"}]
    return [pair for pair in named if len(named) == 1 or table[pair[0]].share(is_number) < 1]


def _listed(names: Sequence[str]) -> str:
    return quote(",".join(names))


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


def _each(sides: Sequence[str]) -> list[list[str]]:
    return [[side] for side in sides]
