"""How a file would be read, without fitting anything."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from robustpref.core.errors import InputError
from robustpref.core.names import some
from robustpref.core.options import RankingsLayout, validated
from robustpref.readers.rankings.assembly import RankingsFile
from robustpref.readers.rankings.reader import open_rankings
from robustpref.readers.roles import SubsetsLayout
from robustpref.readers.subsets.reader import SubsetsFile, open_preferences
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.notes import trait_notes

_EXAMPLES = 5
_OF_BUNDLES = SubsetsLayout.model_fields.keys() - RankingsLayout.model_fields.keys()


@dataclass(frozen=True)
class Reading:
    """What `check` returns. Print it, or read its fields."""

    summary: str
    columns: dict[str, str]  # How each is read, or why it is not.
    examples: list[str]  # The first judgements, in words.
    notes: list[str]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        width = min(max(map(len, self.columns), default=0), 30)
        columns = [f"  {name:{width}}  {how}" for name, how in self.columns.items()]
        examples = ["The first judgements:", *(f"  {each}" for each in self.examples)]
        return [
            self.summary,
            "",
            *["Columns:", *columns, ""] * bool(columns),
            *examples,
            "",
            *self.notes,
        ]


def check(source: str | os.PathLike[str] | Any, **options: Any) -> Reading:
    """Show how a file would be read, without fitting anything.

    Parameters
    ----------
    source
        A file's path, or a DataFrame.
    **options
        Those of `read_preferences`, or else those of `read_rankings`.

    Returns
    -------
    Reading
        Print it, or read its `summary`, `columns`, `examples` and `notes`.

    Examples
    --------
    >>> table = pd.DataFrame({"wifi": [1, 0], "pool": [0, 1], "rating": [7, 3]})
    >>> rp.check(table, score="rating").examples
    ['Row 0: {wifi} is rated 7.', 'Row 1: {pool} is rated 3.']
    """
    if options.keys() & _OF_BUNDLES:
        return of_bundles(open_preferences(source, options, "check"))
    try:
        return of_rankings(open_rankings(source, validated(RankingsLayout, options)))
    except InputError as error:
        if not options:
            error.add_note(
                "That is as rankings. For bundles, set score, first, choice or profiles."
            )
        raise


def of_bundles(file: SubsetsFile) -> Reading:
    preferences, examples = file.preferences, []
    block, items = preferences.block, preferences.items
    for judgement in range(min(len(block), _EXAMPLES)):
        entries = np.flatnonzero(block.owners == judgement)
        names = [describe(bundle, preferences.attributes) for bundle in preferences.table[entries]]
        examples.append(f"Row {block.rows[entries[0]]}: {block.in_words(entries, names)}.")
    summary = f"{preferences.describe()}, with {len(items)} items."
    notes = [*_without_columns(preferences.reading), *trait_notes(preferences)]
    return Reading(summary, file.columns, examples, notes)


def of_rankings(file: RankingsFile) -> Reading:
    data, judged = file.rankings, file.judged
    first = np.argsort(judged.rows, kind="stable")[:_EXAMPLES].tolist()
    examples = [
        f"Row {judged.rows[k]}: {_in_words(judged.orderings[k])}"
        f"{f', {judged.weights[k]:,.12g} times' * (judged.weights[k] != 1)}."
        for k in first
    ]
    labels = f"{len(data.labels)} labels: {some(data.labels, 20)}"
    cast = data.circumstances.counts(data.weights).sum()
    summary = f"{cast:,.12g} {'votes on' if data.are_votes else 'rankings of'} {labels}."
    return Reading(summary, file.columns, examples, _without_columns(data.notes))


def _in_words(ordering: list[list[Any]]) -> str:
    places = [" level with ".join(map(str, tie)) for tie in ordering]
    if len(places) > 1:
        return f"{places[0]} is best, then {', then '.join(places[1:])}"
    if not places:
        return "nothing is ranked"
    return places[0] if len(ordering[0]) > 1 else f"only {places[0]}"


def _without_columns(notes: tuple[str, ...]) -> list[str]:
    return [note for note in notes if not note.startswith("Ignored columns")]
