"""Rankings that are written as labels in order: in which columns, and from which end."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, key_of, some, words_in
from robustpref.labels.units import noun_of
from robustpref.readers import cells as spelling
from robustpref.readers.cells import LAST, is_number, place_in_words
from robustpref.readers.guess.header import is_string, without_count
from robustpref.readers.guess.names import Ranked, is_about_the_row, listed, names_a_count
from robustpref.readers.guess.sides import names_in
from robustpref.readers.guess.votes import ask_if_first_always_wins
from robustpref.readers.header import questions
from robustpref.readers.rankings.grids import NOT_A_RANKING
from robustpref.readers.rankings.judged import blanks
from robustpref.readers.rankings.orderings import entries
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import Column, Table

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_BAD, _GOOD = r"(?<!at )(worst|least|lowest)", r"(?<!least )(best|most|highest|favou?rite)"
_ONE_IS = r"(?<![\d.])1(st)?\W{1,3}((is|being|for|as|means) )?(the |your )?"
_WORST_FIRST = re.compile(
    rf"\b{_BAD}\b[^.?]{{0,30}}\bto\b[^.?]{{0,12}}\b{_GOOD}\b|{_ONE_IS}{_BAD}\b"
    rf"|\b{_BAD}( \w+)? first\b|\b{_GOOD}( \w+)? last\b|\b{_BAD}( \w+)? ?[=(] ?1\b"
    rf"|\b([2-9]|\d\d) ?(=|is|being) ?(the |your )?{_GOOD}\b|^{_BAD}( \w+)?\W+1$"
)
_ONE_IS_BEST = re.compile(rf"{_ONE_IS}{_GOOD}\b")
_SEPARATORS = (";#", ";", "|", r"\n", ",", " / ")  # A comma beside another is part of a label.
_LONGEST_LIST = 20_000  # Letters.


def guess_strings(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """A remark may hold a `>` too, and so may a label or an answer such as `>50`. Without a header,
    a second column may be the rest of a ranking that a delimiter split."""
    if (given := guess.layout).layout not in (None, "strings"):
        return False
    alone = len(columns) == 1 or not given.header
    found = [name for name in columns if table[name].share(is_string) > (0 if alone else 0.2)]
    found = [name for name in found if len(columns) == 1 or not is_about_the_row(name)]
    if not (found or given.layout):
        return False
    if len(found := found or [*columns]) > 1 or (len(columns) > 1 and alone):
        raise InputError(
            f"{table.at(table[columns[1]].filled.argmax())} has several cells. Set columns to the "
            "one with the ranking, and weight to any with counts; or put quotation marks around a "
            f"ranking whose labels hold {table.delimiter or ','!r}"
        )
    guess.set(layout="strings", columns=found)
    return True


def guess_lists(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """Ticked boxes are exported in the same way, but always in one order. And `Smith, J` in a
    column per place comes again in the other columns."""
    if (given := guess.layout).layout not in (None, "lists"):
        return False
    lists = {name: _lists(table[name], given) for name in columns}
    found = [c for c in columns if _both_orders(lists[c]) and table[c].share(is_number) < 1]
    others = {cell for name in columns if name not in found[:1] for cell in table[name].values}
    apart = found and others.isdisjoint(table[found[0]].values)
    alone = len(columns) == 1 and any(own[1:] for own in lists[columns[0]])
    if not (given.layout or apart or alone):
        return False
    [column, *more] = found or [name for name in columns if not is_about_the_row(name)] or columns
    if more:
        raise InputError(f"{some([column, *more])} could each hold the ranking; set columns to one")
    labels = set(chain(*lists[column]))
    if not given.layout and all(map(is_number, labels)):
        raise InputError(
            f"column {column!r} lists numbers, which could be each label's rank or the labels in "
            "order. Set layout to lists if they are labels; ranks need a column each"
        )
    if not given.layout and not found:
        raise InputError(
            f"the lists in column {column!r} all keep one order, as ticked boxes do. Set layout to "
            "lists if they are rankings"
        )
    ranked = [re.fullmatch(r"(.*?)\s*[:=(]\s*\d{1,2}\)?", label) for label in labels]
    if all(ranked) and len({match[1] for match in ranked if match}) < len(ranked):
        raise InputError(f"column {column!r} gives labels with their ranks; give each a column")
    ask_if_worst_first(table, [column], given)
    guess.set(layout="lists", columns=[column], separator=_separator(table[column], given))
    return True


def guess_places(table: Table, columns: Sequence[str], guess: Ranked) -> bool:
    """A column per place."""
    if not (given := guess.layout).columns:
        kept = _without_foreign(table, columns, guess)
        if (columns := kept if given.order else _best_first(kept)) != kept:
            guess.notes.append(f"Best first, by their names: {', '.join(columns)}.")
        for name in columns:
            whole = table[name].where(lambda c: not is_number(c) or isinstance(key_of(c), int))
            table.require(name, whole, f"a label; {NOT_A_RANKING}")
        ask_if_worst_first(table, columns, given)
    elif not given.layout:
        _ask_if_ranks(table, columns)
    if given.columns and not given.order and _reversed(_positions(columns)):
        note = f"{columns[0]!r} counts as the best place, as it is first under columns"
        guess.notes.append(f"Warning: {note}.")
    absent, gaps = blanks(given), np.full(len(table), "", object)
    for name in columns if given.missing is None else ():
        is_gap = table[name].where(lambda cell: cell and key_of(cell) in absent)
        if (late := (gaps != "") & table[name].filled & ~is_gap).any():
            raise InputError(
                f"{table.at(late.argmax())} has {(gap := gaps[late.argmax()])} before a label. Set "
                f"missing to {gap} if that marks a gap, or to an empty value if it is a label"
            )
        gaps[is_gap] = table[name].map(str)[is_gap]
    guess.set(layout="orderings", columns=[*columns])
    return True


def ask_if_worst_first(
    table: Table, used: Sequence[str], given: RankingsLayout, cells: Sequence[str] = ()
) -> None:
    """Nothing but custom says that the first place is the best. A title or a question may not."""
    elsewhere = {*(unused := table.others(used)), *map(table.titles.get, unused)}
    for text in () if given.order else chain(cells, *table.above):
        plain = fold(text.replace("_", " "))
        if text not in elsewhere and _WORST_FIRST.search(plain) and not _ONE_IS_BEST.search(plain):
            raise InputError(
                f"{quoted(text)} suggests that the first place is the worst. Set order to "
                "worst_first, or to best_first"
            )


def _separator(cells: Column, given: RankingsLayout) -> str | None:
    text = "".join(cells.values).replace("\n", r"\n")
    return given.separator or next((mark for mark in _SEPARATORS if mark in text), None)


def _lists(cells: Column, given: RankingsLayout) -> list[list[str]]:
    separator = _separator(cells, given)
    return [entries(cell, separator) for cell in cells.values if len(cell) < _LONGEST_LIST]


def _both_orders(lists: Sequence[list[str]]) -> bool:
    steps = set[tuple[str, str]]()
    for own in (list(map(fold, each)) for each in lists if each):
        steps |= {*pairwise(own), *zip(own, own[2:], strict=False), (own[0], own[-1])}
    return any(a != b and (b, a) in steps for a, b in steps)


def _ask_if_ranks(table: Table, columns: Sequence[str]) -> None:
    """Numbers, and words such as `Best` under a header that names no place, may be ranks."""
    cells, points = table.cells(columns), re.compile(r"\d+ (points?|pts|stars?)", re.IGNORECASE)
    kind = "words for places"
    marked = cells.where(lambda cell: place_in_words(cell) or points.fullmatch(cell))
    blank = cells.where(lambda cell: fold(cell) in ("", *spelling.MISSING))
    if not (marked.any() and (marked | blank).all()) or any(_positions(columns)):
        kind, marked = "numbers", cells.where(is_number)
        if cells.share(is_number) < 0.5:
            return
    where = table.at(marked.reshape(len(columns), -1).any(axis=0).argmax())
    if len(columns) == 4 and not table.cells(columns[:2]).share(is_number):
        raise InputError(
            f"{where} has two labels and two numbers. If those are points, set layout to votes and "
            f"columns to {listed(columns)}. If they count wins, the layout is pairs"
        )
    raise InputError(
        f"{where} holds {kind}, which could be each label's rank or the labels in order; set "
        "layout to ranks or orderings. For scores, set layout to scores and best to highest"
    )


def _without_foreign(table: Table, columns: Sequence[str], guess: Ranked) -> list[str]:
    """A column of respondents, counts or remarks would otherwise pass for labels."""
    absent, places = blanks(guess.layout), dict(zip(columns, _positions(columns), strict=True))
    held = {c: {key_of(without_count(x)) for x in table[c].values} - absent for c in columns}
    homes = Counter(value for values in held.values() for value in values)
    asked = dict(zip(columns, (question for question, _ in questions(columns)), strict=True))
    placed = sum(bool(places[column] or asked[column]) for column in columns) > 1
    texts = any(isinstance(value, str) and count > 1 for value, count in homes.items())
    # `Why first?` has no place of its own beside `First`.
    first_with, doubted = {place: c for c, place in reversed(places.items()) if place}, []
    for name in columns:
        apart = all(homes[value] == 1 for value in held[name])
        numeric = all(map(is_number, table[name].counts))
        unplaced = placed and not asked[name] and name not in first_with.values()
        if (is_about_the_row(name) or noun_of(name)) and (apart or placed or numeric):
            guess.reasons[name] = "about the row, by the name"
        elif (apart or numeric) and names_a_count(name):
            guess.reasons[name] = "a count"
        elif (apart or (numeric and texts)) and unplaced:
            guess.reasons[name] = "no place by the name, and no label of another column"
        elif apart and len(held[name]) > 1 and not places[name] and len(columns) > 1:
            doubted.append(name)
    if not (kept := [name for name in columns if name not in guess.reasons]):
        raise InputError("no column is left to hold the rankings; set columns")
    if len(sides := [name for name in kept if name not in doubted and names_in(table, name)]) == 2:
        ask_if_first_always_wins(table, sides, guess.layout)
    if guess.layout.layout is None:
        _ask_if_ranks(table, kept)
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
    return [spelling.position(own, stem in shared) for own, stem in zip(words, stems, strict=True)]


def _is_number(word: str) -> bool:
    return word.isdecimal() or word in spelling.ORDINALS or word in spelling.SUFFIXES
