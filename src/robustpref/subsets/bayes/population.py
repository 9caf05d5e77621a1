"""Random alternatives like the user's: as large, and with the same items tending to go together."""

import numpy as np
from scipy.special import expit

from robustpref.arrays import Bools, Floats, Ints

_MOST_EXAMPLES = 2_000
_RIDGE = 1.0
_NEWTON_STEPS = 8


def alternatives_like(table: Bools, attributes: Ints, size: int, rng: np.random.Generator) -> Bools:
    """Each item is drawn given those before it, by a logistic regression on the user's rows.

    The user's own alternatives would not do: a model is surer of those than of new ones. Exactly
    one value of each attribute is drawn.
    """
    examples = table[rng.permutation(len(table))[:_MOST_EXAMPLES]]
    drawn = np.zeros((size, table.shape[1]), dtype=bool)
    for item in range(table.shape[1]):
        grouped = len(attributes) > 0 and attributes[item] >= 0
        siblings = np.flatnonzero(attributes == attributes[item]).tolist() if grouped else []
        if grouped and item == siblings[-1]:
            drawn[:, item] = ~drawn[:, siblings].any(axis=1)
            continue
        earlier = [other for other in siblings if other < item]
        open_rows = examples[~examples[:, earlier].any(axis=1)]
        chances = _chances(open_rows[:, :item], open_rows[:, item], drawn[:, :item])
        drawn[:, item] = (rng.random(size) < chances) & ~drawn[:, earlier].any(axis=1)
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
