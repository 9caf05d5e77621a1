"""The roles of the columns that hold answers on bundles, or say what they weigh."""

import re
from collections.abc import Iterator, Mapping
from itertools import compress

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError, quoted
from robustpref.core.names import fold, key_of, words_in
from robustpref.core.survey import are_constant_within
from robustpref.readers import cells as spelling
from robustpref.readers.cells import is_absent, is_amount, is_bit, is_number, is_present
from robustpref.readers.guess.bundles import Kind, blank_is_a_value, kind_of, numbers_options
from robustpref.readers.guess.names import WINNER, Bundled, names_a_count
from robustpref.readers.guess.sides import decides, guess_winner_codes
from robustpref.readers.roles import BY_PLACE, SubsetsLayout
from robustpref.readers.subsets import choices
from robustpref.readers.subsets.attributes import Items, bits
from robustpref.readers.subsets.choices import OPTION, Tasks, is_unmarked, means_none, option_key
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
    counting = [c for c in free if names_a_count(c) and all(map(is_number, table[c].counts))]
    declared = [WEIGHT] if WEIGHT in table and layout.survey_weight != WEIGHT else []
    if (weight := next(filter(None, [layout.weight, *declared, *counting]), None)) is None:
        return
    guess.set(weight=weight)
    if not names_a_count(weight) and not layout.survey_weight:
        weights, person = table.weights(weight), layout.first and layout.respondent
        own = person and weights.all() and are_constant_within(weights, names_in(table, person))
        if own or (weights % 1).any():
            guess.set(weight=None, survey_weight=weight)


def guess_comparisons(table: Table, guess: Bundled) -> None:
    layout, sides = guess.layout, sides_of(table, guess.layout)
    if layout.winner:
        guess_winner_codes(table, layout.winner, sides, guess)
    if layout.winner or layout.wins:
        return
    free = table.others(layout.judging_columns)
    for name in table.others([*(layout.ignore or ()), *sides[0], *sides[1]]):
        if WINNER.match(fold(name)) or (name in free and decides(table, name, sides, surely=True)):
            raise InputError(
                f"does first always win, or does column {name!r} tell? Name it under winner, wins "
                "or ignore"
            )
    ours, theirs = (set.intersection(*(set(words_in(name)) for name in side)) for side in sides)
    ours, theirs, best = ours - theirs, theirs - ours, spelling.BEST
    if ours & spelling.WORST or (theirs & best and not ours & best and "not" not in theirs):
        raise InputError(
            f"first is the better side, but its column is named {sides[0][0]!r}, and that of "
            f"second {sides[1][0]!r}. Swap first and second"
        )


def guess_choices(table: Table, tasks: Tasks, guess: Bundled) -> None:
    _worst(table, tasks, guess)
    _option(table, tasks, guess)
    picks, worst, _ = choices.read_picks(table, guess.layout, tasks)
    picked = picks.best | worst
    skipped = [t[0] for n, t in enumerate(tasks) if not (picked[t].any() or n in picks.declined)]
    if 2 * len(skipped) >= len(tasks) and guess.layout.unanswered is None:
        raise InputError(
            f"{len(skipped):,} of {len(tasks):,} tasks have no answer, from {table.named(skipped)}"
            ". Check that group is the same for the options of a task. If it is, set unanswered "
            "to skip or to none"
        )
    guess.set(available=guess.layout.available or _available(table, picked, guess))
    guess.set(none=guess.layout.none or _none(table, tasks, guess))


def never_chosen_without(items: Items, stated: Stated) -> Iterator[str]:
    """Such an item is either decisive, or a column of what was on offer under another name."""
    if (tasks := stated.tasks) is None:
        return
    for attribute, own in with_columns(items.attributes):
        held = items.held[:, own.start] != 0
        always = isinstance(attribute, Flag) and held[stated.chosen].all()
        if always and len({*tasks[~held]}) >= _MANY_TASKS:
            note = f"No option without {attribute.name!r} was ever chosen"
            yield f"{note}. If it marks those on offer, set available."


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
        once = _once_at_most(marks, tasks) and not choices.on_every_row(table[name], tasks)
        if not guess.layout.worst and (once or not all(map(is_bit, table[name].values))):
            guess.set(worst=name)


def _option(table: Table, tasks: Tasks, guess: Bundled) -> None:
    """Whether the answers name an option, and in the way of which column."""
    layout = guess.layout
    naming = [c for c in (layout.choice, layout.worst) if c and _names_one(table, c, tasks, layout)]
    if not naming:
        guess.set(option=None)
    elif not layout.option:
        cells = choices.answers_in(table, naming[0], layout)
        answers = cells.take(choices.answer_places(table, naming[0], tasks, cells))
        given = answers.where(lambda cell: key_of(cell) not in ("", 0) and not means_none(cell))
        wanted = [*compress(zip(tasks, answers.map(option_key), strict=True), given)]
        found = _naming_options(table, tasks, wanted, layout)
        guess.set(option=None if found == OPTION else found)


def _names_one(table: Table, column: str, tasks: Tasks, layout: SubsetsLayout) -> bool:
    """A 2 here and there is a slip among marks, unless each task's first row has an answer."""
    cells = choices.answers_in(table, column, layout)
    n_strays = cells.where(lambda cell: cell and not is_bit(cell)).sum()
    on_first_rows = n_strays and not any(is_unmarked(cells[task[0]]) for task in tasks)
    everywhere = (layout.option or OPTION in table) and choices.on_every_row(cells, tasks)
    names = on_first_rows or everywhere or 9 * n_strays > cells.where(is_present).sum()
    return bool(names and (layout.worst or not choices.both_marks(cells)))


def _naming_options(
    table: Table, tasks: Tasks, wanted: list[tuple[list[int], str | int]], layout: SubsetsLayout
) -> str:
    """The column that has the keys which the answered tasks ask for."""
    columns = _distinct(table, [*layout.judging_columns, choices.TASK])
    if OPTION in table:  # With item1 and item2, a 2 may be the second, or the item 2.
        spread = [name for name in columns if name in table.origins and "*" not in name]
        if len(spread) > 1 and {*table[OPTION].map(option_key)} & {key for _, key in wanted}:
            return OPTION
        columns = [*spread, OPTION]

    def fits(keys: list[str | int], most: int | None = None) -> bool:
        """They tell each task's options apart, and mostly have the answer among them."""
        offered = [({keys[row] for row in task}, len(task), key) for task, key in wanted[:most]]
        apart = all(len(own) == size for own, size, _ in offered)
        return apart and 2 * sum(key in own for own, _, key in offered) > len(offered)

    keys = {name: table[name].map(lambda cell: option_key(cell[:200])).tolist() for name in columns}
    fitting = {name: own for name, own in keys.items() if fits(own, _FIRST_TASKS) and fits(own)}
    readings = [*fitting.values(), *filter(fits, [choices.places_in(tasks)])]
    obvious = [name for name in fitting if numbers_options(name) and name != OPTION]
    if fitting and len(obvious) != 1 and any(own != readings[0] for own in readings):
        raise InputError(
            f"the answers may name an option as in column {quoted(next(iter(fitting)))}, or in "
            f"another way. Set option to the column that they mean, or to {BY_PLACE}"
        )
    return [*obvious, *fitting, BY_PLACE][0]


def _available(table: Table, picked: Bools, guess: Bundled) -> str | None:
    """A column so named is an item after all, if options without it are often chosen."""
    layout = guess.layout
    for name in table.others([*layout.no_bundles, *(layout.items or ())]):
        words = " ".join(words_in(name))
        plain = _AVAILABLE.fullmatch(words) or choices.NOT_OFFERED.fullmatch(words)
        if (plain or _MAY_BE.search(words)) and kind_of(table[name]) is Kind.BITS:
            offered = choices.on_offer(table, name)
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
    free = _distinct(table, [*layout.no_bundles, layout.available, OPTION])
    for name in filter(means_none, free):
        marks = name in table.others(layout.items or ()) and kind_of(table[name]) is Kind.BITS
        if marks and (marked := bits(table, [name])).any() and _once_at_most(marked, tasks):
            return name
    varying = {name: table[name] for name in free if not choices.on_every_row(table[name], tasks)}
    for name, cells in varying.items():
        for value in (v for v, count in cells.counts.items() if 2 * count > len(tasks) >= count):
            marked = cells.where(value.__eq__)
            likely = _is_nothing(value) and _once_at_most(marked, tasks)
            if likely and (found := _if_bare(varying, marked, f"{name}={value}")):
                return found
    return None


def _once_at_most(marked: Bools, tasks: Tasks) -> bool:
    return all(marked[task].sum() <= 1 for task in tasks)


def _distinct(table: Table, taken: list[str | None]) -> list[str]:
    """The other columns that can be named."""
    return [name for name in table.others(taken) if table.header.count(name) == 1]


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
    return fold(cell) in ("", *spelling.MISSING) or is_absent(cell) or means_none(cell)
