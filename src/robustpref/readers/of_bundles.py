"""A file of bundles from end to end. Each step is first guessed, and then read by its layout."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from shlex import quote
from typing import Any

from robustpref.core.arrays import Rows
from robustpref.core.errors import InputError, naming
from robustpref.core.names import some
from robustpref.core.options import validated
from robustpref.readers.formats.batches import refuse_size
from robustpref.readers.formats.frames import table_of
from robustpref.readers.formats.source import opened
from robustpref.readers.guess.answers import (
    guess_choices,
    guess_comparisons,
    guess_weights,
    never_chosen_without,
)
from robustpref.readers.guess.bundles import LIKE_ATTRIBUTES, Bundled, Kind, guess_items
from robustpref.readers.guess.header import with_header
from robustpref.readers.guess.names import Guess, L
from robustpref.readers.guess.patterns import guess_options, guess_tasks
from robustpref.readers.guess.scores import guess_best
from robustpref.readers.header import read_table
from robustpref.readers.notes import ignored_notes
from robustpref.readers.roles import FileLayout, SubsetsLayout
from robustpref.readers.subsets import assembly, choices, judgements, reshape
from robustpref.readers.subsets.attributes import read_items
from robustpref.readers.subsets.judgements import Stated
from robustpref.readers.subsets.rows import lists_in, rows_in
from robustpref.readers.table import Table
from robustpref.subsets.data.attributes import Attribute
from robustpref.subsets.data.limits import MAX_ROWS, refuse_past
from robustpref.subsets.data.notes import unused_notes
from robustpref.subsets.data.preferences import Preferences


@dataclass(frozen=True)
class BundlesFile:
    preferences: Preferences
    layout: SubsetsLayout  # With all that was guessed.
    columns: dict[str, str]  # How each was read, or why it was not.
    notes: list[str]  # All but those on the columns that were left out.


def read_preferences(source: str | os.PathLike[str] | Any, **options: Any) -> Preferences:
    """Read bundles that were rated, compared or chosen.

    Parameters
    ----------
    source
        The path of a CSV, TSV, XLSX, Parquet, JSON Lines, ARFF, SPSS or Stata file, which may be
        zipped; or a DataFrame.
    **options
        The flags of `robustpref fit` that describe the file, with underscores for dashes. Name the
        judgements with `score`, with `first` and `second`, with `choice`, or with `profiles`.
        `numbers={"price": "lower"}` uses a column as a number and says which end is better, and
        `linear=["price"]` keeps its worth a straight line. `respondent` says who judged.

    Examples
    --------
    >>> table = pd.DataFrame({"wifi": [1, 0], "price": [80, 120], "rating": [7, 3]})
    >>> rp.read_preferences(table, score="rating", numbers={"price": "lower"}).items
    ('wifi', 'price')
    """
    preferences = open_preferences(source, options).preferences
    for note in unused_notes(preferences):
        warnings.warn(note, stacklevel=2)
    return preferences


def open_preferences(source: Any, options: Mapping[str, Any], profiles: Any = None) -> BundlesFile:
    """Either source may also be a file's content."""
    if (named := options.get("profiles")) is not None:
        profiles = named if profiles is None else profiles
        options = {
            **options,
            "profiles": os.fspath(named) if isinstance(named, str | os.PathLike) else "a DataFrame",
        }
    given, design = validated(SubsetsLayout, options), None
    sides = [name for name in given.side_columns if "*" not in name]
    if profiles is not None:
        own = FileLayout(sheet=given.profiles_sheet, encoding=given.encoding, decimal=given.decimal)
        with (
            naming("profiles"),
            open_table(profiles, own, [] if given.choice else sides) as (design, _),
        ):
            pass
    elsewhere = given.profiles or (given.choice and not given.group)
    names = [name for name in given.judging_columns if not (given.profiles and name == given.group)]
    with open_table(source, given, names if elsewhere else names + sides) as (table, layout):
        return _read(table, design, Guess(layout))


@contextmanager
def open_table(given: Any, layout: L, names: Sequence[str]) -> Iterator[tuple[Table, L]]:
    """Its header is the first row that has all of `names`."""
    with opened(given, layout, MAX_ROWS * 100) as source:
        refuse_size(source.n_bytes, how="unzipped, ")
        refuse_past(MAX_ROWS, 0 if source.text or source.n_bytes else source.n_rows, "rows")
        layout = with_header(source, layout, names)
        table, *_ = read_table(source, layout, MAX_ROWS)
        table.require_cells([name for name in table.header if not name.startswith("(column ")])
        yield table, layout


def rows_in_frame(frame: Any, attributes: Sequence[Attribute], role: str) -> Rows:
    """The bundles that a model is asked about. An empty row is one too."""
    with naming(role):
        return rows_in(table_of(frame, range(len(frame))), attributes)


def rows_in_file(
    path: Path, layout: FileLayout, attributes: Sequence[Attribute]
) -> tuple[list[int], Rows]:
    """With the numbers of their rows."""
    names = [each.name for each in attributes if not each.stands_alone]
    try:
        with open_table(path, layout, names) as (table, _):
            pass
    except InputError:  # They may be in a list, or have a column for each value.
        with open_table(path, layout, []) as (table, _):
            pass
    with naming(path):
        return table.rows.tolist(), rows_in(table, attributes)


def pairs_in_file(
    path: Path, layout: FileLayout, columns: Sequence[str], attributes: Sequence[Attribute]
) -> tuple[list[int], Rows, Rows]:
    """Each row's number and its two bundles."""
    with open_table(path, layout, columns) as (table, _):
        first, second = (lists_in(table, column, attributes) for column in columns)
    return table.rows.tolist(), first, second


def _read(table: Table, design: Table | None, guess: Bundled) -> BundlesFile:
    guess_weights(table, guess)
    key = None
    if guess.layout.choice:
        stated = _choices(table, design, guess)
    elif guess.layout.first:
        stated = _comparisons(table, guess)
    else:
        long, key = reshape.by_rating(table, design, guess.layout) if design else (table, None)
        stated = _scores(long, guess)
    bundles, rated = stated.bundles, design and not guess.layout.choice
    if design and rated:
        bundles = design.take(shown := stated.table[reshape.PROFILE].map(int, int))
        if unrated := sorted({*design.rows.tolist()} - {*design.rows[shown].tolist()}):
            guess.notes.append(f"Nobody rated the profiles in {design.unit}s {some(unrated)}.")
    taken = [
        *guess.layout.judging_columns,
        *stated.roles,
        key,
        choices.TASK,
        choices.OPTION,
        reshape.PERSON,
    ]
    if guess.layout.pattern:  # What is no set of columns is the same for a task's options.
        lone = [
            name
            for name in bundles.others(
                [*taken, *bundles.origins, "option", *guess.layout.requested]
            )
            if name not in guess.reasons
        ]
        guess.reasons |= dict.fromkeys(lone, "no column like it for each option")
        taken += [*guess.reasons]
    with naming(f"profiles ({guess.layout.profiles})" if rated else None):
        guess_items(bundles, stated.tasks, [*filter(None, taken)], guess)
        items, roles = read_items(bundles, guess.layout, stated.tasks)
    preferences, others = assembly.assembled(stated, items, layout := guess.layout)
    for side, names in zip(
        ("first", "second"),
        judgements.sides_of(table, layout) if layout.first else (),
        strict=False,
    ):
        roles |= {name: f"the {side} side: {roles[name]}" for name in names if name in roles}
    roles |= others | ({key: "names the profiles"} if key else {})
    reasons = guess.reasons | {
        name: Kind.IGNORED.value
        for name in {*table.header} - {*table.others(layout.ignore or ())}
        if name not in guess.reasons
    }
    homes = {
        source: name
        for name, own in stated.table.origins.items()
        if name in stated.table
        for source in own.values
    }
    columns, ignored = {}, {}
    for column in dict.fromkeys(
        [
            *table.header,
            *(design.header if design else ()),
            *(name for name in roles if name[0] != "(" and name not in homes.values()),
        ]
    ):
        if role := roles.get(name := homes.get(column, column)):
            columns[column] = (
                role if name == column or name[0] == "(" or "*" in name else f"{name}: {role}"
            )
        elif not any(
            re.fullmatch(reshape.compiled(form, "", r"\w+")[1], column)
            for form in layout.pattern or ()
            if "{option}" not in form
        ) and (column in stated.table or column in homes or column in bundles or column in reasons):
            ignored[name] = reasons.get(name, "not named as an item or a side")
            columns[column] = f"ignored ({ignored[name]})"
    traits = tuple(name for name, why in ignored.items() if why == Kind.TRAIT.value)
    unused = tuple(
        name for name, why in ignored.items() if why in LIKE_ATTRIBUTES and not layout.first
    )
    first = [*table.notes, *assembly.attribute_notes(preferences)]
    numbers = [quote(name) for name, why in ignored.items() if why == Kind.NUMBERS.value]
    advice = "To use a number, say which end is better: --numbers {0}=lower, {0}=higher or {0}=any."
    last = [
        *map(advice.format, numbers[:1]),
        *guess.notes,
        *never_chosen_without(items, stated),
        *preferences.reading,
    ]
    left_out = ignored_notes(
        {name: why for name, why in ignored.items() if name not in traits + unused}
    )
    preferences = replace(
        preferences, reading=(*first, *left_out, *last), traits=traits, unused=unused
    )
    return BundlesFile(preferences, layout, columns, first + last)


def _scores(table: Table, guess: Bundled) -> Stated:
    column = guess.layout.score or reshape.RATING
    table, notes = judgements.answered(table, column, guess.layout)
    if not guess.layout.tiers:
        guess_best(table, column, judgements.scores_in(table, column), guess)
    return replace(judgements.read_scores(table, column, guess.layout), notes=notes)


def _comparisons(table: Table, guess: Bundled) -> Stated:
    if guess.layout.winner:
        table, notes = judgements.answered(table, guess.layout.winner, guess.layout)
        guess.notes += notes
    guess_comparisons(table, guess)
    return judgements.read_comparisons(table, guess.layout)


def _choices(table: Table, design: Table | None, guess: Bundled) -> Stated:
    if "*" in str(guess.layout.choice) and guess.layout.choice not in table:
        guess_tasks(table, design, guess)
        table = reshape.by_task(table, guess.layout)
    if design:
        table = reshape.with_design(table, design, guess.layout)
    grouped = choices.TASK in table or (guess.layout.group and not design)
    if not grouped or len(choices.tasks_in(table, guess.layout)) == len(table):
        guess_options(table, guess)
        table = reshape.by_option(table, guess.layout)
        guess.notes.append(
            f"A row per task, with the options {some(guess.layout.option_names or (), 20)}."
        )
    guess_choices(table, tasks := choices.tasks_in(table, guess.layout), guess)
    return choices.read_choices(table, guess.layout, tasks)
