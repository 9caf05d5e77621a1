"""Which columns hold a contest's two labels and its result, and whether that explains the file."""

from collections.abc import Sequence

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.readers.cells import BEST, NO_ANSWER, WORST, is_bit, is_number, to_amount
from robustpref.readers.guess import sides as two
from robustpref.readers.guess.names import WINNER, Ranked, is_about_the_row, listed
from robustpref.readers.guess.sides import LABELS, RESULTS, SIDES, Pair, marks_of, paired, stem_of
from robustpref.readers.rankings.votes import absent_in
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import Table
from robustpref.readers.winners import FIRST, SECOND, repeated

_WINNER = {"winner", "result", "res", "outcome", "preferred", "choice", "chosen", "vote", "answer"}
_WINNER |= {"preference", "verdict", "judgement", "judgment", "decision", "ftr", "ft", "full time"}
_POINTS = {"score", "scores", "points", "pts", "goals", "runs"}
_PLACES = {"rank", "ranking", "place", "position", "pos"}
_COSTS = {"time", "seconds", "error", "errors", "loss", "cost", "penalty", "latency", "strokes"}
_NEUTRAL = (["neutral"], *(["neutral", word] for word in ("site", "venue", "ground")))
_TIED = [[*start, word] for word in ("tie", "tied", "draw", "drawn") for start in ([], ["is"])]
_COUNTS = (("wins", "won"), ("losses", "lost"), ("ties", "draws", "drawn"))


def guess_pairs(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """Whether each row has two labels and their counts, by the layout or by the names."""
    given, named = guess.layout, _counts_by_name(table, columns)
    by_name = named and table[named[2]].share(is_number)
    if given.layout != "pairs" and (given.layout or not by_name):
        return False
    if len(found := [*columns] if given.columns else named) not in (4, 5):
        raise InputError("for pairs, set columns to: first, second, wins, losses and perhaps ties")
    if named and named != found:
        note = f"{found[2]!r} counts the first one's wins, as it is third under columns"
        guess.notes.append(f"Warning: {note}.")
    # One method against several rivals looks the same, so this cannot be refused.
    if not given.columns and len(table) > 1 and not _share_a_label(table, found):
        note = f"{found[0]!r} and {found[1]!r} have no label in common"
        guess.notes.append(f"Warning: {note}. Check that they are a pair's two sides.")
    guess.set(layout="pairs", columns=found)
    return True


def guess_votes(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """Whether each row is a vote, by the layout, the names or the cells."""
    if (given := guess.layout).layout not in (None, "votes"):
        return False
    found = _found(table, columns)
    if given.columns and ({*found} != {*columns} or {*found[:2]} == {*columns[:2]}):
        decided = len(columns) == 3 and two.decides(table, columns[2], _sides(columns))
        meant = given.layout or given.winner_codes or given.best
        found = [*columns] if meant or found or decided else []
    if not given.layout and (not found or _are_places(table, found, columns, given)):
        return False
    if not 2 <= len(found) <= 4:
        raise InputError(
            "for votes, set columns to: first, second, winner; or first, second and the points of "
            "each; or winner, loser"
        )
    if len(found) == 2 and marks_of(found[::-1]) in RESULTS:
        raise InputError(f"under columns, the winner comes first: {found[1]}, {found[0]}")
    if len(found) == 3 and not (given.columns or _hold_labels(table, found)):
        raise InputError(
            f"{found[0]!r} and {found[1]!r} have no label in common, so they may not be a vote's "
            "two sides. Set columns to: first, second, winner"
        )
    guess.set(layout="votes", columns=found)
    _guess_result(table, found, guess)
    key, names = ("tied", _TIED) if len(found) == 2 else ("neutral", _NEUTRAL)
    for name in table.others([*given.names_given, *(given.ignore or ())]):
        if words_in(name) in names and table[name].share(is_bit):  # Any other cell is then refused.
            guess.set(**{key: getattr(guess.layout, key) or name})
    _ask_about_labels(table, found[:2], given)
    return True


def ask_if_sides_are_labels(table: Table, labels: Sequence[str], layout: RankingsLayout) -> None:
    """A reading must account for the file, so its labels may not be codes for other columns."""
    if layout.labels or layout.layout in ("ranks", "scores", "matrix") or len(labels) > 5:
        return
    left = _left_over(table, layout)
    for sides in two.of_labels(table, paired(left, SIDES)) or two.sharing(table, left):
        known = two.meanings(table, labels, _sides(sides))
        if len(known) == len(labels) and {FIRST, SECOND} <= {*known.values()}:
            raise InputError(
                f"the labels {some(labels)} look like codes for {sides[0]!r} and {sides[1]!r}. If "
                f"so, set layout to votes and columns to {listed([*sides, *layout.used[:1]])}. If "
                "not, list them under labels"
            )


def ask_if_first_always_wins(table: Table, sides: Sequence[str], layout: RankingsLayout) -> None:
    """Nor are two columns an ordering while another holds a result."""
    if marks_of(sides) in RESULTS:
        return
    left = _left_over(table, layout.but(columns=sides))
    left.sort(key=lambda name: fold(name) not in _WINNER)
    answers = [[name] for name in left if _may_decide(table, name, sides)]
    pairs = [*paired(left, SIDES), *_by_initials(left, sides)]
    for found in [*answers, *(pair for pair in pairs if _may_be_points(table, pair))][:1]:
        raise InputError(
            f"{some([*map(repr, found)])} may say which side won. If so, set layout to votes and "
            f"columns to {listed([*sides, *found])}. If {sides[0]!r} always wins, set ignore to "
            f"{listed([*(layout.ignore or ()), *found])}"
        )
    named = marks_of(sides) in SIDES and stem_of(sides) <= LABELS and len(sides[0]) > 1
    if named and "first" not in marks_of(sides) and not layout.order:
        raise InputError(
            f"{sides[0]!r} and {sides[1]!r} are two sides, but no column says which side won. Add "
            "it to columns. Or if it is the first, set layout to orderings and order to best_first"
        )


def _found(table: Table, columns: Sequence[str]) -> list[str]:
    """The two sides, and then any columns that decide between them."""
    points = [name for name in columns if (_POINTS | _PLACES) & {*words_in(name)}]
    others = [name for name in columns if name not in points]
    if len(results := two.of_labels(table, paired(others, RESULTS))) == 1:
        return [*results[0]]
    winners = [name for name in columns if fold(name) in _WINNER]
    others = [name for name in others if name not in winners]
    named = two.of_labels(table, paired(others, SIDES))
    if not (sides := named[0] if len(named) == 1 else _likely_sides(table, others, bool(winners))):
        return []
    if len(found := [name for name in winners if fold(name) == "winner"] or winners) != 1:
        rest = [c for c in found or columns if c not in sides and table[c].has_few_values]
        found = [name for name in rest if two.decides(table, name, _sides(sides), not winners)]
    if len(found) == 1 or (found and _agree(table, found, sides)):
        return [*sides, found[0]]
    own = [pair for pair in paired(points, SIDES) if marks_of(pair) == marks_of(sides)]
    own = [pair for pair in own if stem_of(pair) <= _POINTS | _PLACES | LABELS]
    return [*sides, *own[0]] if len(own) == 1 else []


def _likely_sides(table: Table, columns: Sequence[str], decided: bool) -> Sequence[str]:
    """Two columns that share labels, or that are named alike. Beside a column that is named for the
    result, they may just be the only ones left."""
    texts = [c for c in columns if table[c].has_few_values and two.names_in(table, c)]
    alike = [p for p in paired(texts, SIDES) if 2 * len(table.cells(p).values) < len(table)]
    shared = two.sharing(table, texts)
    if len(texts) == 3 and not decided:  # The third may repeat the winner.
        shared = shared[:1]
    ways: list[Sequence[Sequence[str]]] = [shared, alike]
    for found in [[columns], *ways, [texts]] if decided else ways:
        if len(found) == 1 and len(found[0]) == 2:
            return found[0][::-1] if two.are_reversed(*found[0]) else found[0]
    return []


def _guess_result(table: Table, found: Sequence[str], guess: Ranked) -> None:
    given, absent = guess.layout, absent_in(guess.layout)
    if len(found) == 3:
        cast = np.all([table[name].where(lambda c: key_of(c) not in absent) for name in found], 0)
        if cast.any():
            two.guess_winner_codes(table.take(cast), found[2], _sides(found), guess)
    elif given.winner_codes:
        raise InputError("winner_codes needs a column that says which side won")
    elif len(found) == 4 and not given.best:
        if (words := stem_of(found[2:])) & _COSTS or (words & _PLACES and words & _POINTS):
            raise InputError(f"which end of {found[2]!r} wins? Set best to highest or lowest")
        guess.set(best="lowest" if words & _PLACES else "highest")


def _agree(table: Table, columns: Sequence[str], sides: Sequence[str]) -> bool:
    """The file says its result twice."""
    first, *others = (two.likely_shares(table, name, _sides(sides)) for name in columns)
    return all((own == first).all() for own in others)


def _may_decide(table: Table, name: str, sides: Sequence[str]) -> bool:
    """Unless it only confirms that the first side won."""
    cells, shares = table[name].values, two.likely_shares(table, name, _sides(sides))
    if is_about_the_row(name) or (shares[table[name].filled] == FIRST).all():
        return False
    if fold(name) in _WINNER or any(map(WINNER.fullmatch, words_in(name))) or two.are_shares(cells):
        return True
    return two.decides(table, name, _sides(sides), surely=all(map(is_number, cells)))


def _may_be_points(table: Table, pair: Pair) -> bool:
    """Each is sometimes the larger."""
    ours, theirs = (table[name].map(_number_or_nan, float) for name in pair)
    return bool((ours < theirs).any() and (ours > theirs).any())


def _number_or_nan(cell: str) -> float:
    return max(to_amount(cell).values.values(), default=np.nan)


def _are_places(table: Table, found: list[str], rest: Sequence[str], given: RankingsLayout) -> bool:
    """`Winner, Runner-up, Third` are places, where another column has a third label in its row."""
    labels, sides = two.names_in(table, found[0]) | two.names_in(table, found[1]), _sides(found)
    if len(found) == 2 and (given.features or given.order or given.unlisted == "last"):
        return True
    if len(found) == 3 and {*words_in(" ".join(found[:2]))} & {*BEST, *WORST, "third", "3"}:
        return True
    others = found[2:] or [c for c in rest if c not in found and table[c].has_few_values]
    return any(
        table[name].where(lambda c: fold(c) in labels)[np.isnan(repeated(table, name, sides))].sum()
        > table[name].filled.sum() / 2
        for name in others
    )


def _ask_about_labels(table: Table, sides: Sequence[str], given: RankingsLayout) -> None:
    known = {*absent_in(given), *map(key_of, given.labels or ())}
    for side in (c for c in sides if table[c].has_few_values and two.names_in(table, c)):
        for cell in table[side].values:
            if (cell == "None" or NO_ANSWER.fullmatch(fold(cell))) and key_of(cell) not in known:
                raise InputError(
                    f"{table.at(table[side].index(cell), side)}: {cell!r} may mean no answer; then "
                    "list it under missing. If it is a label, list it under labels"
                )


def _counts_by_name(table: Table, columns: Sequence[str]) -> list[str]:
    """The two sides and the counts, if the names leave no doubt."""
    known = {fold(name): name for name in columns}
    if len(sides := [key for key in known if f"winner_{key}" in known]) == 2:
        # As in model_a, model_b, winner_model_a, winner_model_b, winner_tie.
        keys = [*sides, *(f"winner_{key}" for key in (*sides, "tie"))]
        return [known[key] for key in keys if key in known]
    counts = [[known[key] for key in names if key in known] for names in _COUNTS]
    if [len(own) for own in counts] not in ([1, 1, 0], [1, 1, 1]):
        return []
    counting = [own[0] for own in counts if own]
    found = _likely_sides(table, [name for name in columns if name not in counting], True)
    return [*found, *counting] if found else []


def _hold_labels(table: Table, found: Sequence[str]) -> bool:
    """Sides that were only left over could be a label and its voter. Real ones are named alike or
    share a label, or the winner's column names labels of both."""
    first, second, named = (two.names_in(table, name) for name in found)
    alike = paired(found[:2], SIDES) or _share_a_label(table, found)
    return bool(alike or (named & first and named & second))


def _share_a_label(table: Table, found: Sequence[str]) -> bool:
    return not set(map(fold, table[found[0]].values)).isdisjoint(map(fold, table[found[1]].values))


def _by_initials(columns: Sequence[str], sides: Sequence[str]) -> list[Pair]:
    """As HG and AG are the goals of Home and Away."""
    ours, theirs = (fold(side)[:1] for side in sides)
    short = {fold(name): name for name in columns if len(name) < 6}
    twins = ((name, key.replace(ours, theirs, 1)) for key, name in short.items() if ours in key)
    return [(name, short[twin]) for name, twin in twins if twin in short]


def _left_over(table: Table, layout: RankingsLayout) -> list[str]:
    names = table.others([*layout.names_given, *(layout.ignore or ())])
    return [name for name in names if table[name].has_few_values]


def _sides(found: Sequence[str]) -> list[list[str]]:
    return [[side] for side in found[:2]]
