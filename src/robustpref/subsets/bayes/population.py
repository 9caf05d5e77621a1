"""Random alternatives like the user's: as large, and with the same items tending to go together."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from robustpref.core.arrays import Bools, Floats, Ints, Rows
from robustpref.subsets.data.attributes import Attribute, numbers_in, standing_alone, with_columns
from robustpref.subsets.data.grading import grading_of
from robustpref.subsets.data.pairs import distinct

_MOST_EXAMPLES = 2_000
_SPARE, _LEAST_NEW = 8, 8
_RIDGE = 1.0
_NEIGHBOURHOODS = 20
_NEWTON_STEPS = 8


def alternatives_like(
    table: Rows, attributes: Sequence[Attribute], size: int, rng: np.random.Generator
) -> Rows:
    """New ones, unless few are left: a model is surer of the user's own."""
    drawn = _draw(table, attributes, _SPARE * size, rng)
    labels = distinct(np.vstack([drawn, table]))[1]
    new = ~np.isin(labels[: len(drawn)], labels[len(drawn) :])
    enough = new.sum() >= size and len(np.unique(labels[: len(drawn)][new])) >= _LEAST_NEW
    return (drawn[new] if enough else drawn)[:size]


def _draw(
    table: Rows, attributes: Sequence[Attribute], size: int, rng: np.random.Generator
) -> Rows:
    """Each item is drawn given those before it, by a regression on the user's rows."""
    table = table[~table[:, standing_alone(attributes)].any(axis=1)]
    examples = table[rng.permutation(len(table))[:_MOST_EXAMPLES]]
    drawn, numbers = np.zeros((size, table.shape[1]), table.dtype), numbers_in(attributes)
    # With a piece for each gap between values, a grade is a rank.
    ranks = grading_of(examples, attributes, lambda number, n_values: max(n_values - 1, 1))
    known = ranks(examples)

    def draw_item(first: int, offset: int) -> Rows:
        item = first + offset
        open_rows, before = known[~known[:, first:item].any(axis=1)], ranks(drawn)[:, :item]
        if item in numbers:
            return examples[_lookalikes(known[:, :item], known[:, item], before, rng), item]
        return rng.random(size) < logistic_chances(
            open_rows[:, :item], open_rows[:, item] != 0, before
        )

    for attribute, own in with_columns(attributes):
        attribute.draw(partial(draw_item, own.start), drawn[:, own])
    return drawn


def logistic_chances(before: Rows, present: Bools, queries: Rows) -> Floats:
    """By a regression of `present` on `before`, with a ridge."""
    if present.all() or not present.any():
        return np.full(len(queries), float(present.any()))
    centre = before.mean(axis=0)
    design = np.column_stack([np.ones(len(before)), before - centre])
    weights = np.zeros(design.shape[1])
    for _ in range(_NEWTON_STEPS):
        fitted = expit(design @ weights)
        hessian = (design.T * (fitted * (1 - fitted))) @ design + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(hessian, design.T @ (present - fitted) - _RIDGE * weights)
    return expit(weights[0] + (queries - centre) @ weights[1:])


def _lookalikes(before: Floats, grades: Floats, queries: Floats, rng: np.random.Generator) -> Ints:
    """For each query, one of the examples whose number a straight line predicts about the same."""
    centred = before - before.mean(axis=0)
    weights = np.linalg.solve(
        centred.T @ centred + _RIDGE * np.eye(before.shape[1]), grades @ centred
    )
    known, asked = ((rows @ weights).round(9) for rows in (before, queries))
    order, spare = np.argsort(known, kind="stable"), 1 + len(known) // _NEIGHBOURHOODS
    low, high = (np.searchsorted(known[order], asked, side) for side in ("left", "right"))
    return order[rng.integers(np.maximum(low - spare, 0), np.minimum(high + spare, len(known)))]
