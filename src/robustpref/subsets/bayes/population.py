"""Random alternatives like the user's: as large, and with the same items tending to go together."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from robustpref.arrays import Bools, Floats
from robustpref.subsets.data.attributes import Attribute, standing_alone, with_columns
from robustpref.subsets.data.pairs import distinct

_MOST_EXAMPLES = 2_000
_SPARE, _LEAST_NEW = 8, 8
_RIDGE = 1.0
_NEWTON_STEPS = 8


def alternatives_like(
    table: Bools, attributes: Sequence[Attribute], size: int, rng: np.random.Generator
) -> Bools:
    """New ones, unless few are left: a model is surer of the user's own."""
    drawn = _draw(table, attributes, _SPARE * size, rng)
    labels = distinct(np.vstack([drawn, table]))[1]
    new = ~np.isin(labels[: len(drawn)], labels[len(drawn) :])
    enough = new.sum() >= size and len(np.unique(labels[: len(drawn)][new])) >= _LEAST_NEW
    return (drawn[new] if enough else drawn)[:size]


def _draw(
    table: Bools, attributes: Sequence[Attribute], size: int, rng: np.random.Generator
) -> Bools:
    """Each item is drawn given those before it, by a logistic regression on the user's rows."""
    table = table[~table[:, standing_alone(attributes)].any(axis=1)]
    examples = table[rng.permutation(len(table))[:_MOST_EXAMPLES]]
    drawn = np.zeros((size, table.shape[1]), dtype=bool)

    def draw_item(first: int, offset: int) -> Bools:
        item = first + offset
        open_rows = examples[~examples[:, first:item].any(axis=1)]
        return rng.random(size) < _chances(open_rows[:, :item], open_rows[:, item], drawn[:, :item])

    for attribute, own in with_columns(attributes):
        attribute.draw(partial(draw_item, own.start), drawn[:, own])
    return drawn


def _chances(before: Bools, present: Bools, queries: Bools) -> Floats:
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
