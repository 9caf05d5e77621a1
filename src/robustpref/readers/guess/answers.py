"""The roles of the columns that hold answers on bundles, or say what they weigh."""

import re
from collections.abc import Iterator, Mapping

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, key_of, words_in
from robustpref.core.survey import are_constant_within
from robustpref.readers.cells import (
    BEST,
    MISSING,
    WORST,
    is_absent,
    is_amount,
    is_bit,
    is_number,
    is_present,
)
from robustpref.readers.guess.bundles import (
    Bundled,
    Kind,
    blank_is_a_value,
    kind_of,
    numbers_options,
)
from robustpref.readers.guess.names import NAMES_THE_WINNER, names_a_count
from robustpref.readers.guess.winners import decides, guess_winner_codes
from robustpref.readers.notes import rows_named
from robustpref.readers.roles import BY_PLACE
from robustpref.readers.subsets.attributes import Items, bits
from robustpref.readers.subsets.choices import (
    NOT_OFFERED,
    OPTION,
    TASK,
    Tasks,
    answer_places,
    answers_in,
    both_marks,
    is_unmarked,
    means_none,
    on_every_row,
    on_offer,
    option_key,
    places_in,
    read_picks,
)
from robustpref.readers.subsets.judgements import Stated, names_in, sides_of
from robustpref.readers.table import WEIGHT, Column, Table
from robustpref.subsets.data.attributes import Flag, with_columns

_AVAILABLE = re.compile(r"(is |was )?(av|avail|available|availability|offered|on offer|shown)")
_MAY_BE = re.compile(r"avail|\bav\b|offered|stock|displayed|feasible|choice ?set")
_DECLINING = re.compile(r"\b(not|none|no|neither)\b|n't")
_FIRST_TASKS = 200  # They rule out most columns.
_MANY_TASKS = 15


def guess_weights(table: Table, guess: Bundled) -> None:
    """Beside pairs without counts of wins, a column named `count` is taken unasked. Other weights
    are survey weights if some are fractions, or if each person who compared pairs has one."""
    layout = guess.layout
    free = table.others([*layout.names_given]) if layout.first and not layout.wins else []
    counting = [
        name for name in free if names_a_count(name) and all(map(is_number, table[name].counts))
    ]
    declared = [WEIGHT] if WEIGHT in table and layout.survey_weight != WEIGHT else []
    if (weight := next(filter(None, [layout.weight, *declared, *counting]), None)) is None:
        return
    guess.set(weight=weight)
    if not names_a_count(weight) and not layout.survey_weight:
        weights, person = table.weights(weight), layout.first and layout.respondent
        if (weights % 1).any() or (
            person and weights.all() and are_constant_within(weights, names_in(table, person))
        ):
            guess.set(weight=None, survey_weight=weight)


def guess_comparisons(table: Table, guess: Bundled) -> None:
    layout, sides = guess.layout, sides_of(table, guess.layout)
    if layout.winner:
        return guess_winner_codes(table, layout.winner, sides, guess)
    for name in () if layout.wins else table.others([*(layout.ignore or ()), *sides[0], *sides[1]]):
        if NAMES_THE_WINNER.search(fold(name)) or (
            fold(name) not in map(fold, layout.judging_columns)
            and decides(table, name, sides, own_words=True)
        ):
            raise InputError(
                f"does first always win, or does column {name!r} tell? Name it under winner, wins or ignore"
            )
    ours, theirs = (set.intersection(*(set(words_in(name)) for name in side)) for side in sides)
    ours, theirs = ours - theirs, theirs - ours
    if not layout.wins and (
        ours & WORST or (theirs & BEST and not ours & BEST and "not" not in theirs)
    ):
        raise InputError(
            f"first is the better side, but its column is named {sides[0][0]!r}, and that of "
            f"second {sides[1][0]!r}. Swap first and second"
        )
    return None


def guess_choices(table: Table, tasks: Tasks, guess: Bundled) -> None:
    _worst(table, tasks, guess)
    _option(table, tasks, guess)
    picks, worst, _ = read_picks(table, guess.layout, tasks)
    picked = picks.best | worst
    skipped = [
        task[0]
        for n, task in enumerate(tasks)
        if not picked[task].any() and n not in picks.declined
    ]
    if 2 * len(skipped) >= len(tasks) and guess.layout.unanswered is None:
        raise InputError(
            f"{len(skipped):,} of {len(tasks):,} tasks have no answer, from {rows_named(table.unit, table.rows[skipped].tolist())}. Check "
            "that group is the same for the options of a task. If it is, set unanswered to skip or to none"
        )
    guess.set(available=guess.layout.available or _available(table, picked, guess))
    guess.set(none=guess.layout.none or _none(table, tasks, guess))


def never_chosen_without(items: Items, stated: Stated) -> Iterator[str]:
    """Such an item is either decisive, or a column of what was on offer under another name."""
    if stated.tasks is None or stated.is_none is None:
        return
    chosen = stated.block.chosen[~stated.is_none]  # type: ignore[attr-defined]
    for attribute, own in with_columns(items.attributes):
        held = items.held[:, own.start] != 0
        if (
            isinstance(attribute, Flag)
            and held[chosen].all()
            and len({*stated.tasks[~held]}) >= _MANY_TASKS
        ):
            yield f"No option without {attribute.name!r} was ever chosen. If it marks those on offer, set available."


def says_worst(name: str) -> bool:
    words = set(words_in(name))
    about_a_pick = {"is", "choice", "chosen", "pick", "item", "option", "alt", "selected"}
    about_a_pick |= {"preferred", "liked", "important", "appealing", "worst", "least"}
    return words <= about_a_pick and not words.isdisjoint({"worst", "least"})


def _worst(table: Table, tasks: Tasks, guess: Bundled) -> None:
    """A column for the worst, such as `is_worst` or `Least liked`, would pass for an item."""
    if says_worst(str((layout := guess.layout).choice)):
        raise InputError(
            f"choice is the best option, but its column is named {layout.choice!r}. Name that "
            "column under worst, and the one for the best under choice"
        )
    for name in filter(says_worst, table.others(layout.names_given)):
        marks = table[name].where(is_present)
        once = all(marks[task].sum() <= 1 for task in tasks) and not on_every_row(
            table[name], tasks
        )
        if not guess.layout.worst and (once or not all(map(is_bit, table[name].values))):
            guess.set(worst=name)


def _option(table: Table, tasks: Tasks, guess: Bundled) -> None:
    """Whether the answers name an option, and in the way of which column."""
    layout, named = guess.layout, None
    for column in filter(None, [layout.worst, layout.choice]):
        cells = answers_in(table, column, layout)
        n_strays = cells.where(lambda cell: cell and not is_bit(cell)).sum()
        # A 2 here and there is a slip among marks, unless every task has its answer on its first row.
        on_first_rows = n_strays and not any(is_unmarked(cells[task[0]]) for task in tasks)
        everywhere = (layout.option or OPTION in table) and on_every_row(cells, tasks)
        if (on_first_rows or everywhere or 9 * n_strays > cells.where(is_present).sum()) and (
            layout.worst or not both_marks(cells)
        ):
            named = column, cells
    if named is None or layout.option:
        return guess.set(option=layout.option if named else None)
    answers = [named[1][place] for place in answer_places(table, named[0], tasks, named[1])]
    wanted = [
        (task, option_key(a))
        for task, a in zip(tasks, answers, strict=True)
        if a and key_of(a) != 0 and not means_none(a)
    ]
    columns = table.others([*layout.judging_columns, TASK])
    if OPTION in table:  # With item1 and item2, a 2 may be the second, or the item 2.
        spread = [name for name in columns if name in table.origins and "*" not in name]
        if len(spread) > 1 and not {*table[OPTION].map(option_key)}.isdisjoint(
            key for _, key in wanted
        ):
            return None
        columns = [*spread, OPTION]

    def fits(keys: list[object], some: int | None = None) -> bool:
        """They tell each task's options apart, and mostly have the answer among them."""
        offered = [({keys[row] for row in task}, len(task), key) for task, key in wanted[:some]]
        return all(len(own) == size for own, size, _ in offered) and 2 * sum(
            key in own for own, _, key in offered
        ) > len(offered)

    keys = {
        name: table[name].map(lambda cell: option_key(cell[:200])).tolist()
        for name in columns
        if table.header.count(name) == 1
    }
    fitting = {name: own for name, own in keys.items() if fits(own, _FIRST_TASKS) and fits(own)}
    readings = [*fitting.values(), *filter(fits, [places_in(tasks)])]  # type: ignore[arg-type]
    obvious = [name for name in fitting if numbers_options(name) and name != OPTION]
    if fitting and len(obvious) != 1 and any(own != readings[0] for own in readings):
        raise InputError(
            f"the answers may name an option as in column {quoted([*(n for n in fitting if n != OPTION), *fitting][0])}, or in "
            f"another way. Set option to the column that they mean, or to {BY_PLACE}"
        )
    found = [*obvious, *fitting, BY_PLACE][0]
    return guess.set(option=None if found == OPTION else found)


def _available(table: Table, picked: Bools, guess: Bundled) -> str | None:
    """A column so named is an item after all, if options without it are often chosen."""
    layout = guess.layout
    for name in table.others(
        [*layout.judging_columns, *(layout.items or ()), *(layout.ignore or ())]
    ):
        words = " ".join(words_in(name))
        plain = _AVAILABLE.fullmatch(words) or NOT_OFFERED.fullmatch(words)
        if (plain or _MAY_BE.search(words)) and kind_of(table[name]) is Kind.BITS:
            offered = on_offer(table, name)
            if plain and 10 * (picked & ~offered).sum() <= picked.sum():
                return name
            if offered[picked].all() and not offered.all():
                raise InputError(
                    f"column {name!r} may say which options were on offer, since all that were "
                    "chosen have it. Name it under available, or list the items under items"
                )
    return None


def _none(table: Table, tasks: Tasks, guess: Bundled) -> str | None:
    """A column may mark its rows by its name. Or else they show by lacking attributes."""
    layout = guess.layout
    free = [
        n
        for n in table.others([*layout.judging_columns, layout.available, *(layout.ignore or ())])
        if table.header.count(n) == 1
    ]

    def once_at_most(marked: Bools) -> bool:
        return bool(marked.any()) and all(marked[task].sum() <= 1 for task in tasks)

    for name in filter(means_none, free):
        if (
            fold(name) not in map(fold, layout.items or ())
            and kind_of(table[name]) is Kind.BITS
            and once_at_most(bits(table, [name]))
        ):
            return name
    varying = {
        name: table[name]
        for name in free
        if name != OPTION and not on_every_row(table[name], tasks)
    }
    for name, cells in varying.items():
        for value, count in cells.counts.items():
            if (
                2 * count > len(tasks) >= count
                and _is_nothing(value)
                and once_at_most(marked := cells.where(value.__eq__))
            ):
                if found := _if_bare(varying, marked, f"{name}={value}"):
                    return found
    return None


def _if_bare(columns: Mapping[str, Column], marked: Bools, found: str) -> str | None:
    """If those rows have no attribute. That takes two signs: one 0 is not enough, since walking
    costs nothing, but a blank or a 0 in a column of names is."""
    signs = 0
    for name, cells in columns.items():
        inside, outside = (set(cells.take(rows).counts) for rows in (marked, ~marked))
        apart, [value, *others] = inside.isdisjoint(outside), inside
        declines = means_none(value) or (_DECLINING.search(fold(value)) and not is_bit(value))
        if apart and not others and declines:
            found, signs = f"{name}={value}", signs + min(len(columns), 2)
        elif numbers_options(name):
            continue
        elif apart and all(map(is_present, inside)) and all(map(is_unmarked, outside)):
            found = name
        elif not all(map(_is_nothing, inside)):
            return None
        elif apart and not any(map(is_absent, inside)):
            signs += 0 if blank_is_a_value(cells) else 2
        elif apart and not all(map(is_bit, outside)):
            signs += 1 if all(map(is_amount, outside)) else 2
    return found if signs > 1 else None


def _is_nothing(cell: str) -> bool:
    return fold(cell) in ("", *MISSING) or is_absent(cell) or means_none(cell)
