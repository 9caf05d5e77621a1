"""The layout of a table of rankings, and the columns that say who gave them and what they weigh."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.labels.circumstances import are_survey_weights
from robustpref.labels.units import noun_of
from robustpref.readers.cells import (
    LAST,
    MISSING,
    ORDINALS,
    SUFFIXES,
    is_bit,
    is_number,
    ordinal,
    place_in_words,
    position,
)
from robustpref.readers.guess.header import is_string, without_count
from robustpref.readers.guess.names import (
    Guess,
    is_about_the_row,
    names_a_count,
    names_a_survey_weight,
    says_more_is_better,
)
from robustpref.readers.guess.scores import ask_about_codes
from robustpref.readers.guess.votes import guess_pairs, guess_votes
from robustpref.readers.header import is_type_row, questions
from robustpref.readers.rankings.grids import NOT_A_RANKING, scores_in
from robustpref.readers.rankings.judged import blanks, units
from robustpref.readers.rankings.orderings import entries
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import WEIGHT, Table

Ranked = Guess[RankingsLayout]

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_BAD, _GOOD = r"(?<!at )(worst|least|lowest)", r"(?<!least )(best|most|highest|favou?rite)"
_ONE_IS = r"(?<![\d.])1(st)?\W{1,3}((is|being|for|as|means) )?(the |your )?"
_WORST_FIRST = re.compile(
    rf"\b{_BAD}\b[^.?]{{0,30}}\bto\b[^.?]{{0,12}}\b{_GOOD}\b|{_ONE_IS}{_BAD}\b"
    rf"|\b{_BAD}( \w+)? first\b|\b{_GOOD}( \w+)? last\b|\b{_BAD}( \w+)? ?[=(] ?1\b"
    rf"|\b([2-9]|\d\d) ?(=|is|being) ?(the |your )?{_GOOD}\b|^{_BAD}( \w+)?\W+1$"
)
_ONE_IS_BEST = re.compile(rf"{_ONE_IS}{_GOOD}\b")
_MAY_COUNT = ("n", "weight", "weights", "times")
_LIKE_AN_ID = {"id", "ids", "uid", "uuid", "hash", "session", "ip", "conversation", "task"}
_SEPARATORS = (";#", ";", "|", r"\n", ",", " / ")  # A comma beside another is part of a label.
_SCORED = {"model", "system", "method", "label", "candidate", "name", "id"}
_CONTESTS = ("votes", "pairs", "matrix")
_ONLY_FOR = {
    **dict.fromkeys(["winner_codes", "tied"], ("votes",)),
    **dict.fromkeys(["label", "question", "score"], ("scores",)),
    **dict.fromkeys(
        ["order", "unlisted", "features"], ("ranks", "orderings", "strings", "lists", "scores")
    ),
    "neutral": ("votes", "pairs"),
    "best": ("votes", "scores"),
    "names": ("ranks", "scores"),
    "separator": ("lists",),
}


def guess_rankings(table: Table, given: RankingsLayout) -> Ranked:
    guess = Guess(given)
    if table.ranked:
        _from_declarations(table, guess)
    features = guess.layout.features
    features = (
        table.header[:features]
        if isinstance(features, int)
        else [*map(table.spelt, features or ())]
    )
    about = {*map(table.spelt, guess.layout.about_rows)}
    columns = [*map(table.spelt, guess.layout.columns or ())] or table.others(
        [*features, *about, *(given.ignore or ())]
    )
    if any(map(is_type_row, table.above)) and not given.columns:
        if given.layout not in (None, "ranks"):
            raise InputError(f"this is a KEBI file, which holds ranks, not {given.layout}")
        ranks = [name for name in columns if re.fullmatch("[Ll][0-9]+", name)]
        features, columns = features or [name for name in columns if name not in ranks], ranks
        guess.set(layout="ranks", columns=columns)
    if repeated := [name for name, n in Counter([*columns, *features, *about]).items() if n > 1]:
        raise InputError(f"the column {repeated[0]!r} is named twice")
    if not columns:
        raise InputError("no column is left to hold the rankings")
    guess.set(features=features or None)
    steps = _scores, guess_pairs, guess_votes, _strings, _matrix, _lists, _ranks, _orderings
    next(step for step in steps if step(table, columns, guess))
    layout = guess.layout
    for key, layouts in _ONLY_FOR.items():
        if (
            key in given.model_dump(exclude_defaults=True)
            and layout.layout not in layouts
            and (key, given.order, layout.layout) != ("order", "best_first", "votes")
        ):
            raise InputError(f"{key} does not apply to {layout.layout}")
    # In these, nothing but custom says that the first place is the best.
    if layout.layout in ("ranks", "lists") or (layout.layout == "orderings" and not given.columns):
        unused = table.others(layout.columns or ())
        elsewhere = {*unused, *map(table.titles.get, unused)}
        _ask_if_worst_first(
            (text for row in table.above for text in row if text not in elsewhere), layout
        )
    _about_rows(table, guess, given)
    return guess


def _from_declarations(table: Table, guess: Ranked) -> None:
    """Of an xarff file."""
    if len(table.ranked) != 1:
        raise InputError(f"one attribute must be of the type RANKING, but {len(table.ranked)} are")
    weight = guess.layout.weight or (
        WEIGHT if WEIGHT in table and guess.layout.survey_weight != WEIGHT else None
    )
    features = guess.layout.features or table.others(
        [*table.ranked, WEIGHT, *guess.layout.about_rows]
    )
    guess.set(layout="strings", columns=[*table.ranked], features=features, weight=weight)


def _about_rows(table: Table, guess: Ranked, given: RankingsLayout) -> None:
    """Its units, its count and its survey weight."""
    layout = guess.layout
    used = [*(layout.columns or ()), *(layout.features or ()), layout.label, *(layout.ignore or ())]  # type: ignore[misc]
    named = [name for name in table.others(used) if noun_of(name)]
    guess.set(
        cluster=[
            *dict.fromkeys(named if given.cluster is None else map(table.spelt, given.cluster))
        ]
    )
    free = table.others([*used, *guess.layout.about_rows])
    survey, weight = (
        layout.survey_weight or next(filter(names_a_survey_weight, free), None),
        layout.weight,
    )
    counting = (name for name in free if names_a_count(name) or fold(name) in _MAY_COUNT)
    for name in () if weight or given.columns or layout.layout == "pairs" else counting:
        if not weight and all(map(is_number, table[name].counts)):
            if not names_a_count(weight := name):
                raise InputError(
                    f"column {name!r} may say how many times each row counts. Name it under weight, survey_weight or ignore"
                )
            guess.notes.append(f"Each row counts as many times as column {name!r} says.")
    if weight and not survey and not names_a_count(weight):
        owners = [units(table, name) for name in {*named, *(guess.layout.cluster or ())}]
        if are_survey_weights(table.weights(weight), owners):
            weight, survey = None, weight
    guess.set(weight=weight, survey_weight=survey)
    if alike := [
        name
        for name in free
        if given.cluster != () and (name in named or _looks_like_a_unit(table, name))
    ]:
        guess.notes.append(
            f"Possibly a unit, whose votes may be alike: {some(alike)}. For a leaderboard to allow for that, name it under cluster."
        )


def _looks_like_a_unit(table: Table, name: str) -> bool:
    """An id that repeats."""
    if _LIKE_AN_ID.isdisjoint(words_in(name)[-1:]):
        return False
    start = table[name].take(slice(2_000))
    return 1 < len(start.counts) < len(start)


def _scores(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    given = guess.layout
    if given.layout not in (None, "scores"):
        return False
    found = {
        "label": [
            c
            for c in columns
            if {*words_in(c)} <= _SCORED
            and fold(c) != "id"
            and 1 < len(table[c].texts) - 1 < len(table)
        ],
        "score": [
            c
            for c in columns
            if {*words_in(c)} & {"score", "accuracy", "correct"}
            and table[c].share(
                lambda cell: (
                    not is_number(cell) and fold(cell) not in ("none", "true", "false", *MISSING)
                )
            )
            == 0
        ],
    }
    found["question"] = [
        c
        for c in columns
        if c not in found["label"]
        and (
            words_in(c)[-1:] == ["id"]
            or noun_of(c) in ("prompt", "question", "instruction", "query")
        )
    ]
    long = {
        key: getattr(given, key) or (own[0] if len(own) == 1 else None)
        for key, own in found.items()
    }
    if (
        given.label
        or given.score
        or (all(long.values()) and not given.columns and len(columns) < 6)
    ):
        if lacking := [key for key in long if not long[key]]:
            raise InputError(
                f"for a row per score, set label, question and score; {lacking[0]} is missing"
            )
        guess.set(**long)
        columns = [table.spelt(str(long["score"]))]
    elif not given.layout:
        return False
    else:
        columns = columns if given.columns else _of_one_question(table, columns, guess)
        guess.set(columns=[*columns])
    guess.set(layout="scores")
    for name in columns:
        scores = scores_in(table, name, guess.layout)
        ask_about_codes(
            table.take(~np.isnan(scores))
            if np.isnan(scores).any() and not np.isnan(scores).all()
            else table,
            name,
            scores[~np.isnan(scores)],
            given.missing,
            at_the_ends=False,
        )
    if given.best is None and not (guess.layout.label and says_more_is_better(columns[0])):
        raise InputError(
            "this is a table of scores. Which end is best? Set best to highest or lowest"
        )
    guess.set(best=given.best or "highest")
    return True


def _matrix(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    labels = set(map(key_of, table[columns[0]].values))
    rivals = [name for name in columns[1:] if key_of(name) in labels]
    if guess.layout.layout == "matrix":
        if len(rivals) < 2:
            raise InputError(
                "in a matrix, the first column names the rows, and the header has the same labels"
            )
        guess.set(columns=[*(columns if guess.layout.columns else [columns[0], *rivals])])
        return True
    if (
        not guess.layout.layout
        and len(rivals) == len(table) == len(labels) > 1
        and table.cells(rivals).share(is_number) > 0.4
    ):
        raise InputError(
            "this looks like a matrix. If each cell counts its row's wins over its column, set layout to matrix"
        )
    return False


def _strings(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """A remark may hold a `>` too, and so may a label or an answer such as `>50`. Without a header,
    a second column may be the rest of a ranking that a delimiter split."""
    if guess.layout.layout not in (None, "strings"):
        return False
    alone = len(columns) == 1 or not guess.layout.header
    found = [
        c
        for c in columns
        if (len(columns) == 1 or not is_about_the_row(c))
        and table[c].share(is_string) > (0 if alone else 0.2)
    ]
    if not (found or guess.layout.layout):
        return False
    if len(found := found or [*columns]) > 1 or (len(columns) > 1 and alone):
        raise InputError(
            f"{table.at(table[columns[1]].filled.argmax())} has several cells. Set columns to the one with the ranking, "
            "and weight to any with counts; or put quotation marks around a ranking whose labels "
            f"hold {table.delimiter or ','!r}"
        )
    guess.set(layout="strings", columns=found)
    return True


def _lists(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """Ticked boxes are exported in the same way, but always in one order. And `Smith, J` in a
    column per place comes again in the other columns."""
    given = guess.layout
    if given.layout not in (None, "lists"):
        return False

    def separator(name: str) -> str | None:
        return given.separator or next(
            (
                s
                for s in _SEPARATORS
                if any(s.replace(r"\n", "\n") in cell for cell in table[name].values)
            ),
            None,
        )

    lists = {
        name: [entries(cell, own) for cell in table[name].values]
        for name in columns
        for own in [separator(name)]
        if len(table[name].texts) * 2_000 > table[name].texts.nbytes
    }
    found = [
        name
        for name, own in lists.items()
        if _both_orders(own) and table[name].share(is_number) < 1
    ]
    if not given.layout:
        others = {cell for name in columns if name not in found[:1] for cell in table[name].values}
        apart = found and others.isdisjoint(table[found[0]].values)
        if not apart and (
            len(columns) > 1 or all(len(own) < 2 for own in lists.get(columns[0], ()))
        ):
            return False
    if (
        len(chosen := found or [name for name in columns if not is_about_the_row(name)] or columns)
        > 1
    ):
        raise InputError(f"columns {some(chosen)} could each hold the ranking; set columns to one")
    column = chosen[0]
    labels = {label for own in lists.get(column, ()) for label in own}
    if not given.layout and all(map(is_number, labels)):
        raise InputError(
            f"column {column!r} lists numbers, which could be each label's rank or the labels in "
            "order. Set layout to lists if they are labels; ranks need a column each"
        )
    if not given.layout and not found:
        raise InputError(
            f"the lists in column {column!r} all keep one order, as ticked boxes do. Set layout to lists if they are rankings"
        )
    ranked = [re.fullmatch(r"(.*?)\s*[:=(]\s*\d{1,2}\)?", label) for label in labels]
    if all(ranked) and len({match[1] for match in ranked if match}) < len(ranked):
        raise InputError(f"column {column!r} gives labels with their ranks; give each a column")
    guess.set(layout="lists", columns=[column], separator=separator(column))
    return True


def _both_orders(lists: Sequence[list[str]]) -> bool:
    folded = [list(map(fold, own)) for own in lists if own]
    steps = {
        step
        for own in folded
        for step in [*pairwise(own), *zip(own, own[2:], strict=False), (own[0], own[-1])]
    }
    return any(a != b and (b, a) in steps for a, b in steps)


def _ranks(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """Bare numbers could be labels in order, unless a survey's header names a label for each."""
    given, absent = guess.layout, blanks(guess.layout)
    if not given.layout:
        ranked = [
            c
            for c in columns
            if 2 * table[c].share(lambda x: _is_rank(x) and key_of(x) not in absent)
            > table[c].share(lambda x: key_of(x) not in absent)
        ]
        asked = _questions(table, ranked)
        titled = table.titles and any(question for question, _ in asked)
        if (
            len(ranked) < 2
            or all(place_in_words(label) for _, label in asked)
            or not (titled or any(map(ordinal, table.cells(ranked).values)))
        ):
            return False
    elif given.layout != "ranks":
        return False
    columns = columns if given.columns else _of_one_question(table, columns, guess)
    cells = table.cells(columns).values
    _ask_if_worst_first(cells, given)
    if table.titles or any(map(ordinal, cells)) or "another question" in guess.reasons.values():
        # Without the question that they share, and by their titles where their names are codes.
        names = [
            label if question or c[-1:].isdigit() else c
            for c, (question, label) in zip(columns, _questions(table, columns), strict=True)
        ]
        guess.set(
            names=given.names
            or (names if len({*names}) == len(names) and names != columns else None)
        )
    guess.set(layout="ranks", columns=[*columns])
    zeros = sum(table[name].where(lambda cell: key_of(cell) == 0).astype(int) for name in columns)
    answered = np.any(
        [table[name].where(lambda cell: key_of(cell) not in absent - {0}) for name in columns],
        axis=0,
    )
    if np.any(zeros):  # A 0 is the best place only if every ranking has one.
        where, always = table.at(np.argmax(zeros > 0)), np.asarray(zeros)[answered].min() == 1
        if given.missing is None and always:
            raise InputError(
                f"{where} has a 0, as every one does, so ranks may count from 0. Set missing to 0 if "
                "that means unranked, or else to an empty value. If these are scores, set layout to scores"
            )
        if given.missing and 0 not in absent and not always:
            raise InputError(f"{where} has a rank of 0. If it means unranked, add 0 to missing")
    return True


def _is_rank(cell: str) -> bool:
    return len(cell) < 100 and bool(is_number(cell) or place_in_words(cell))


def _questions(table: Table, columns: Sequence[str]) -> list[tuple[str, str]]:
    return questions([table.titles.get(column, column) for column in columns])


def _of_one_question(table: Table, columns: Sequence[str], guess: Ranked) -> list[str]:
    """Those with a label's ranks or scores."""
    reasons, by_question, absent = guess.reasons, defaultdict(list), blanks(guess.layout)
    of_ranks = guess.layout.layout != "scores"
    for name, (question, _) in zip(columns, _questions(table, columns), strict=True):
        weighs = names_a_count(name) or names_a_survey_weight(name) or fold(name) in ("n", "weight")
        no_label = (weighs or is_about_the_row(name) or noun_of(name)) and not question
        if table[name].share(lambda c: key_of(c) not in absent) and not table[name].share(
            lambda c: _is_rank(c) or (not of_ranks and is_bit(c))
        ):
            reasons[name] = "no ranks" if of_ranks else "no scores"
        elif no_label and not (of_ranks and _completes(table, name, columns)):
            reasons[name] = "about the row, by the name"
        else:
            by_question[question].append(name)
    asked = (
        [question for question, own in by_question.items() if question and len(own) > 1]
        if of_ranks
        else []
    )
    if len(asked) > 1:
        raise InputError(
            f"the columns belong to several questions: {some(list(map(repr, asked)))}. Set columns to those of one, such as {some(by_question[asked[0]])}"
        )
    # `Tea - green` and `Tea - black` beside `Coffee` may be three labels, and no question.
    in_range = set(map(key_of, table.cells(columns).values)) <= {*absent, *range(len(columns) + 1)}
    if asked and (table.titles or reasons or not in_range):
        reasons |= {
            c: "another question" for c in columns if c not in [*by_question[asked[0]], *reasons]
        }
    if len(kept := [name for name in columns if name not in reasons]) < 2:
        raise InputError(
            f"fewer than two columns hold {'ranks' if of_ranks else 'scores'}; check layout, or set columns"
        )
    return kept


def _completes(table: Table, column: str, columns: Sequence[str]) -> bool:
    """Whether it nearly always has a place that no other column has, as `ID` for Idaho would."""
    if any(
        isinstance(key, int) and key > len(columns) for key in map(key_of, table[column].values)
    ):
        return False
    own = table[column].map(key_of)
    taken = np.any(
        [table[other].map(key_of) == own for other in columns if other != column], axis=0
    )
    return bool(2 * (taken & table[column].filled).sum() < table[column].filled.sum())


def _orderings(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    given, absent = guess.layout, blanks(guess.layout)
    if not given.columns:
        kept = _without_foreign(table, columns, guess)
        columns = kept if given.order else _best_first(kept)
        if columns != kept:
            guess.notes.append(f"Best first, by their names: {', '.join(columns)}.")
        for name in columns:
            whole = table[name].where(
                lambda cell: not is_number(cell) or isinstance(key_of(cell), int)
            )
            table.require(name, whole, f"a label; {NOT_A_RANKING}")
    elif not given.layout:
        _ask_if_places(table, columns)
    if given.columns and not given.order and _reversed(_positions(columns)):
        guess.notes.append(
            f"Warning: {columns[0]!r} counts as the best place, as it is first under columns."
        )
    gaps = np.zeros(len(table), object)
    for name in columns if given.missing is None else ():
        is_gap = table[name].where(lambda cell: cell and key_of(cell) in absent)
        if (late := gaps.astype(bool) & table[name].filled & ~is_gap).any():
            gap = gaps[place := late.argmax()]
            raise InputError(
                f"{table.at(place)} has {gap} before a label. Set missing to {gap} if that marks a gap, or to an empty value if it is a label"
            )
        gaps[is_gap] = table[name].map(str)[is_gap]
    guess.set(layout="orderings", columns=[*columns])
    return True


def _ask_if_places(table: Table, columns: Sequence[str]) -> None:
    """Numbers, and words such as `Best` under a header that names no place, may be ranks."""
    cells = table.cells(columns)
    worded = {
        c
        for c in cells.values
        if len(c) < 100
        and (place_in_words(c) or re.fullmatch(r"\d+ (points?|pts|stars?)", fold(c)))
    }
    if (
        worded
        and not any(_positions(columns))
        and all(c in worded or fold(c) in MISSING for c in cells.values)
    ):
        kind, marked = "words for places", cells.where(worded.__contains__)
    elif cells.share(is_number) >= 0.5:
        kind, marked = "numbers", cells.where(is_number)
    else:
        return
    where = table.at(marked.reshape(len(columns), -1).any(axis=0).argmax())
    if len(columns) == 4 and not any(table[name].share(is_number) for name in columns[:2]):
        raise InputError(
            f"{where} has two labels and two numbers. Set layout to votes if those are points, or to pairs if they count wins"
        )
    raise InputError(
        f"{where} holds {kind}, which could be each label's rank or the labels in order; set layout "
        "to ranks or orderings. For each label's score, set layout to scores, and best to highest or lowest"
    )


def _without_foreign(table: Table, columns: Sequence[str], guess: Ranked) -> list[str]:
    """A column of respondents, counts or remarks would otherwise pass for labels."""
    absent, places = blanks(guess.layout), dict(zip(columns, _positions(columns), strict=True))
    held = {
        name: {key_of(without_count(cell)) for cell in table[name].values} - absent
        for name in columns
    }
    homes = Counter(value for values in held.values() for value in values)
    asked = dict(zip(columns, (question for question, _ in questions(columns)), strict=True))
    placed = sum(bool(places[column] or asked[column]) for column in columns) > 1
    texts = any(isinstance(value, str) and count > 1 for value, count in homes.items())
    # `Why first?` has no place of its own beside `First`.
    own_place, doubted = (
        {*{place: c for c, place in reversed(places.items()) if place}.values()},
        [],
    )
    for name in columns:
        apart = all(homes[value] == 1 for value in held[name])
        numeric = all(map(is_number, table[name].counts))
        if (is_about_the_row(name) or noun_of(name)) and (apart or placed or numeric):
            guess.reasons[name] = "about the row, by the name"
        elif (apart or numeric) and names_a_count(name):
            guess.reasons[name] = "a count"
        elif (
            (apart or (numeric and texts)) and placed and not asked[name] and name not in own_place
        ):
            guess.reasons[name] = "no place by the name, and no label of another column"
        elif apart and len(held[name]) > 1 and not places[name] and len(columns) > 1:
            doubted.append(name)
    if not (kept := [name for name in columns if name not in guess.reasons]):
        raise InputError("no column is left to hold the rankings; set columns")
    if guess.layout.layout is None:
        _ask_if_places(table, kept)
    if doubted:
        raise InputError(
            f"nothing in column {doubted[0]!r} appears in another, so it may hold no labels. Set "
            "columns to those that do, or name it under features, weight or ignore"
        )
    return kept


def _best_first(columns: list[str]) -> list[str]:
    places = _positions(columns)
    named = [place for place in places if place is not None]
    if len(set(named)) == len(columns):
        return [column for _, column in sorted(zip(named, columns, strict=True))]
    monotone = named in (sorted(set(named)), sorted(set(named), reverse=True))
    if len(named) > 1 and places[0] and places[-1] and monotone:  # As in Worst, Fair, Best.
        return columns if named[0] < named[-1] else columns[::-1]
    numbers = [int(found[-1]) for c in columns if (found := re.findall("[0-9]{1,9}", c))]
    in_order = numbers == sorted(numbers) and len(numbers) == len(columns)
    partly = len(set(named)) > 1 and (len(named) < len(columns) or named != sorted(named))
    if (len(set(numbers)) > 1 and not in_order) or partly or _reversed(places):
        raise InputError(
            f"the names {', '.join(columns)} do not all count positions in order. Set columns to "
            "those that hold the labels, best first"
        )
    return columns


def _reversed(places: Sequence[int | None]) -> bool:
    first, last = places[0], places[-1]
    if first is None or last is None:
        return len(places) > 1 and (first == LAST or last == 1)
    return first > last


def _positions(names: Sequence[str]) -> list[int | None]:
    """The place that each column's name gives in so many words. Those from the end count from LAST.

    The words of a question that several share, such as `From best to worst`, give none.
    """
    if {*map(fold, names)} == {*_ROMAN[: len(names)]}:
        return [_ROMAN.index(fold(name)) + 1 for name in names]
    words = [[] if is_about_the_row(name) else words_in(name) for name in names]
    stems = [tuple(word for word in own if not _is_number(word)) for own in words]
    shared = {stem for stem, n in Counter(stems).items() if n > 1} - set(map(tuple, words))
    return [position(own, stem in shared) for own, stem in zip(words, stems, strict=True)]


def _is_number(word: str) -> bool:
    return word.isdecimal() or word in ORDINALS or word in SUFFIXES


def _ask_if_worst_first(texts: Iterable[str], layout: RankingsLayout) -> None:
    for text in () if layout.order else texts:
        plain = fold(text.replace("_", " "))
        if _WORST_FIRST.search(plain) and not _ONE_IS_BEST.search(plain):
            raise InputError(
                f"{quoted(text)} suggests that the first place is the worst. Set order to worst_first, or to best_first"
            )
