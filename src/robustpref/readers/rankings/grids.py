"""A number for each label: its place in a ranking, or its score on a question."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from math import isnan
from typing import Any

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError
from robustpref.core.names import key_of
from robustpref.readers.cells import (
    is_bit,
    is_number,
    is_present,
    ordinal,
    place_in_words,
    to_amount,
)
from robustpref.readers.formats.batches import refuse_size
from robustpref.readers.rankings.judged import (
    Judged,
    Ordering,
    blanks,
    coded_labels,
    naturally,
    typed,
)
from robustpref.readers.rankings.votes import absent_in
from robustpref.readers.roles import RankingsLayout
from robustpref.readers.table import Table

NOT_A_RANKING = "if this column holds no ranking, set columns or features"


def read_ranks(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    absent, labels = blanks(layout), _labels(columns, layout)
    if not any(map(ordinal, cells := table.cells(columns).values)):
        table.require_cells(columns)

    def rank(cell: str) -> float:
        if key_of(cell) in absent:
            return np.nan
        if (in_words := place_in_words(cell)) and not ordinal(cell):
            return in_words
        place = in_words or (min(to_amount(cell).values.values()) if is_number(cell) else -1)
        if place != 0 and not 1 <= place <= len(columns):
            raise ValueError(
                f"a rank from 1 to {len(columns)}. If it means no answer, list it under missing; "
                f"if it is a score, set layout to scores; {NOT_A_RANKING}"
            )
        return place

    ranks = np.column_stack([table.parse(name, rank, float, absent) for name in columns])
    end, sign = ("worst", -1) if layout.order == "worst_first" else ("best", 1)
    roles = {name: f"the place of {labels[k]!r}; 1 is {end}" for k, name in enumerate(columns)}
    zeros = "A rank of 0 means unranked." if 0 in absent else "Ranks count from 0."
    notes = [zeros] if 0 in map(key_of, cells) else []
    return Judged(table, _orderings(sign * ranks, labels), labels, roles=roles, notes=notes)


def read_scores(table: Table, columns: Sequence[str], layout: RankingsLayout) -> Judged:
    """A column per label, or else a row per score. Each question ranks the labels."""
    table.require_cells(columns)
    end = f"the {layout.best} is best"
    if layout.label:
        judged = _by_question(table, layout.label, scores_in(table, columns[0], layout), layout)
        roles = {table.spelt(layout.label): "the label", columns[0]: f"its score; {end}"}
    else:
        labels = _labels(columns, layout)
        order = sorted(range(len(labels)), key=lambda k: naturally(labels[k]))
        roles = {name: f"the score of {labels[k]!r}; {end}" for k, name in enumerate(columns)}
        scores = np.column_stack([scores_in(table, columns[k], layout) for k in order])
        judged = Judged(table, [], [labels[k] for k in order], scores=scores)
    scores = np.asarray(judged.scores) * (-1 if layout.best == "lowest" else 1)
    notes = [*judged.notes, "Each question ranks the labels by their scores, whatever the gaps."]
    orderings = _orderings(-scores, judged.labels)
    return replace(judged, judgements=orderings, scores=scores, roles=roles, notes=notes)


def scores_in(table: Table, column: str, layout: RankingsLayout) -> Floats:
    absent = absent_in(layout) | {"none"}
    given = table[column].where(lambda cell: key_of(cell) not in absent)
    if all(is_bit(cell) or key_of(cell) in absent for cell in table[column].counts):
        return np.where(given, table[column].where(is_present), np.nan)
    return table.numbers_or_nan(column, given)


def _by_question(table: Table, label: str, scores: Floats, layout: RankingsLayout) -> Judged:
    """A question's name may come again on another board."""
    notes, given = [], ~np.isnan(scores)
    if not given.all():
        notes.append(f"{(~given).sum():,} rows without a score were left out.")
    table, scores = table.take(given), scores[given]
    for name in (label, str(layout.question)):
        table.require(name, table[name].filled, "a name")
    labels, [columns] = coded_labels([table[label]])
    keys = [table[name].lowered.codes for name in (layout.by, layout.question) if name]
    _, firsts, rows = np.unique(np.column_stack(keys), True, True, axis=0)
    refuse_size(n_cells=len(firsts) * len(labels))
    sums, counts = np.zeros((2, len(firsts), len(labels)))
    np.add.at(sums, (rows.ravel(), columns), scores)
    np.add.at(counts, (rows.ravel(), columns), 1)
    if repeats := (counts > 1).sum():
        notes.append(f"{repeats:,} scores are means, of a label's repeats of a question.")
    means, order = np.where(counts > 0, sums / np.maximum(counts, 1), np.nan), np.argsort(firsts)
    return Judged(table.take(firsts[order]), [], labels, notes=notes, scores=means[order])


def _labels(columns: Sequence[str], layout: RankingsLayout) -> list[Any]:
    if layout.names and len(layout.names) != len(columns):
        raise InputError(f"names has {len(layout.names)} labels, for {len(columns)} columns")
    return typed(layout.names or columns)


def _orderings(ranks: Floats, labels: Sequence[Any]) -> list[Ordering]:
    placed = (sorted((r, k) for k, r in enumerate(row) if not isnan(r)) for row in ranks.tolist())
    return [
        tuple(tuple(labels[k] for _, k in tie) for _, tie in groupby(row, lambda p: p[0]))
        for row in placed
    ]
