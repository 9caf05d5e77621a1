"""A table of judgements on bundles: finds its layout, and makes `Preferences` of it."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from shlex import quote
from typing import Any, cast

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError
from robustpref.core.names import fold, some
from robustpref.core.options import validated
from robustpref.core.survey import are_constant_within, effective
from robustpref.readers.notes import ignored_notes
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.sources import Source, load, named_in_refusals, open_table
from robustpref.readers.subsets.bundles.columns import Kind
from robustpref.readers.subsets.choices.best_worst import with_worst
from robustpref.readers.subsets.choices.long import read_choices, tasks_in
from robustpref.readers.subsets.choices.wide import read_wide
from robustpref.readers.subsets.comparisons import read_comparisons
from robustpref.readers.subsets.exclusive import read_rules
from robustpref.readers.subsets.profiles import PERSON, read_profiles
from robustpref.readers.subsets.scores import read_scores
from robustpref.readers.subsets.stated import Stated, labels_in
from robustpref.readers.table import WEIGHT, Table
from robustpref.readers.words import names_a_count
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.scores import Scores

_SURVEY = "a survey weight, which adds no evidence"


@dataclass(frozen=True)
class SubsetsFile:
    preferences: Preferences
    columns: dict[str, str]  # How each was read, or why it was not.


def read_preferences(source: str | os.PathLike[str] | Any, **options: Any) -> Preferences:
    """Read bundles that were rated, compared or chosen.

    Parameters
    ----------
    source
        The path of a CSV, TSV, XLSX, Parquet, JSON Lines or ARFF file, or a DataFrame.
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
    return open_preferences(source, options, "read_preferences").preferences


def open_preferences(source: Any, options: dict[str, Any], caller: str) -> SubsetsFile:
    profiles = options.get("profiles")
    if profiles is not None:
        name = os.fspath(profiles) if isinstance(profiles, str | os.PathLike) else "a DataFrame"
        options = options | {"profiles": name}
    layout = validated(SubsetsLayout, options)
    content, design = load(source, caller), None if profiles is None else load(profiles, "profiles")
    with named_in_refusals(source):
        return read_judgements(content, layout, design)


def read_judgements(source: Source, layout: SubsetsLayout, profiles: Source = None) -> SubsetsFile:
    elsewhere = layout.profiles or (layout.choice and not layout.group)
    named = [] if elsewhere else [column for column in layout.side_columns if "*" not in column]
    table = open_table(source, [*layout.judging_columns, *named], layout)
    stated = _read_layout(table, layout, profiles)
    found, block = stated.alternatives, stated.block
    roles = {**found.roles, **stated.roles}
    weights, weighing = _weights(stated, layout, roles)
    block, roles = replace(block, weights=weights), roles | weighing
    preferences = Preferences(found.attributes, found.table, block)
    rules, notes = read_rules(preferences, layout)
    preferences, notes = replace(preferences, rules=rules), [*notes, *stated.notes]
    if person := layout.respondent or (stated.table.has(PERSON) and PERSON):
        preferences, note = _respondents(preferences, stated, person, layout.only)
        roles |= {table.spelt(person): "says who judged"} if layout.respondent else {}
        notes.append(note)
    if preferences.block.has_survey_weights:
        roles |= dict.fromkeys(weighing, _SURVEY)
    notes += [
        f"Column {name!r} holds survey weights, which add no evidence."
        for name in weighing
        if roles[name] == _SURVEY
    ]
    traits = tuple(name for name, why in found.ignored.items() if why == Kind.TRAIT.value)
    reading = (
        *table.notes,
        *_attribute_notes(preferences),
        *found.notes,
        *ignored_notes({name: why for name, why in found.ignored.items() if name not in traits}),
        *_number_advice(found.ignored),
        *notes,
        *(_extremes(preferences) if layout.score or layout.profiles else ()),
    )
    roles |= {name: f"ignored ({reason})" for name, reason in found.ignored.items()}
    columns = {name: roles[name] for name in [*table.header, *roles] if name in roles}
    return SubsetsFile(replace(preferences, reading=reading, traits=traits), columns)


def _attribute_notes(preferences: Preferences) -> list[str]:
    numbers = preferences.numbers
    items = [name for place, name in enumerate(preferences.items) if place not in numbers]
    stated = [number.stated + " (linear)" * number.linear for number in numbers.values()]
    return [
        f"{kind}: {', '.join(names)}."
        for kind, names in (("Items", items), ("Numbers", stated))
        if names
    ]


def _number_advice(ignored: dict[str, str]) -> list[str]:
    names = [quote(name) for name, reason in ignored.items() if reason == Kind.NUMBERS.value]
    advice = "To use a number, say which end is better: --numbers {0}=lower, {0}=higher or {0}=any."
    return list(map(advice.format, names[:1]))


def _read_layout(table: Table, layout: SubsetsLayout, profiles: Source) -> Stated:
    if layout.profiles:
        return read_profiles(table, profiles, layout)
    if layout.score:
        return read_scores(table, layout, layout.score)
    if layout.first:
        return read_comparisons(table, layout)
    if layout.group and len(tasks := tasks_in(table, layout)) < len(table.rows):
        return read_choices(table, with_worst(table, layout, tasks), tasks)
    if stated := read_wide(table, with_worst(table, layout, [])):
        return stated
    raise InputError(
        "each row is a task of its own, but no columns come in sets such as price1 and price2. If "
        "there is a row per option, set group to the column that is the same within a task"
    )


def _weights(
    stated: Stated, layout: SubsetsLayout, used: Collection[str]
) -> tuple[Floats, dict[str, str]]:
    """Per judgement, and the roles of the columns that gave them."""
    table, counts, survey, roles = stated.table, stated.block.weights, None, {}

    def read(column: str) -> Floats:
        return _per_judgement(stated, column, table.weights(column, zero_allowed=False))

    if layout.survey_weight:
        survey, roles[table.spelt(layout.survey_weight)] = read(layout.survey_weight), _SURVEY
    if table.has(name := layout.weight or WEIGHT) and table.spelt(name) not in (*used, *roles):
        weights = read(name)
        if survey is None and (weights % 1).any() and not names_a_count(name):
            survey, roles[table.spelt(name)] = weights, _SURVEY
        else:
            counts, roles[table.spelt(name)] = weights, "how many times the row counts"
    if survey is None:
        return counts, roles
    if layout.respondent:  # A person's own weight is kept as it was given, to be shown again.
        _, people = np.unique(labels_in(table, layout.respondent), return_inverse=True)
        if are_constant_within(counts * survey, _per_judgement(stated, layout.respondent, people)):
            return counts * survey, roles
    return counts * effective(survey, counts), roles


def _per_judgement(stated: Stated, column: str, by_row: Any) -> np.ndarray:
    by_entry, owners = np.resize(by_row, len(stated.block.rows)), stated.block.owners
    values = by_entry[np.unique(owners, return_index=True)[1]]
    if (differs := values[owners] != by_entry).any():
        stated.table.refuse(column, int(differs.argmax()), "the same as in the rest of its task")
    return values


def _respondents(
    preferences: Preferences, stated: Stated, column: str, only: str | None
) -> tuple[Preferences, str]:
    labels, cells = labels_in(stated.table, column), stated.table.cells(column)
    people, first_rows, by_row = np.unique(np.array(labels, object), True, True)
    block, respondents = preferences.block, _per_judgement(stated, column, by_row)
    if only is None:
        block, names = replace(block, respondents=respondents), tuple(cells[r] for r in first_rows)
        note = ""
        return replace(preferences, block=block, people=names), note
    if fold(only) not in labels:
        known = list(dict.fromkeys(cells))
        raise InputError(f"column {column!r} has no respondent {only!r}, only {some(known)}")
    # Their model names nobody else.
    alone = replace(preferences, block=replace(block, respondents=0 * respondents), people=(only,))
    note = f"Only the respondent {only}, of {len(people):,}."
    return alone.part((people[respondents] == fold(only))[block.owners]), note


def _extremes(preferences: Preferences) -> list[str]:
    """So that scores which were read the wrong way round show at once."""
    scores, labels = cast(Scores, preferences.block), distinct(preferences.table)[1]
    sizes = np.bincount(labels)[labels]
    means = np.bincount(labels, scores.values / sizes)[labels]
    notes = []
    for end, entry in (("Best", means.argmax()), ("Worst", means.argmin())):
        name, score = describe(preferences.table[entry], preferences.attributes), means[entry]
        if sizes[entry] == 1:
            notes.append(
                f"{end} is row {scores.rows[entry]}: {name}, at {scores.describe_score(score)}."
            )
        else:
            mean = scores.describe_score(float(f"{score:.3g}"))
            notes.append(f"{end} on average is {name}, at {mean} over {sizes[entry]:,} ratings.")
    return notes
