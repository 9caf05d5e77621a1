"""What shows a dominance verdict to be right: the rows that force it, or a utility against it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from robustpref.core.arrays import Bools, Rows
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.ror.dominance import Dominance


def forcing_rows(
    preferences: Preferences, orders: Sequence[Dominance], better: Rows, worse: Rows
) -> list[dict[str, Any]]:
    """Start from one proof for each θ, and drop each row that the rest can do without."""
    kept = orders[0].pairs
    units = preferences.block.sources(preferences.pairs[kept])

    def proofs(usable: Bools) -> list[int] | None:
        found = set[int]()
        for order in orders:
            with_signs = np.append(np.ones(order.n_signs, bool), usable)
            rows, utility = order.cone.decide(order.design.gap(better, worse), with_signs)
            if utility is not None:
                return None
            found.update((rows[rows >= order.n_signs] - order.n_signs).tolist())
        return sorted(found)

    proof = proofs(np.ones(len(kept), bool)) or []
    for unit in (needed := np.unique(units[proof])).copy():
        fewer = needed[needed != unit]
        if (smaller := proofs(np.asarray(np.isin(units, fewer).all(axis=1)))) is not None:
            needed, proof = fewer, smaller
    strict, records = preferences.strict, []
    for pair in kept[proof]:
        names = [
            describe(strict.alternatives[i], preferences.attributes) for i in strict.pairs[pair]
        ]
        rows = strict.stated_rows[np.argmax(strict.stated_pair == pair)].tolist()
        keys = "better", "worse", "better_row", "worse_row"
        records.append(dict(zip(keys, [*names, *rows], strict=True)))
    return sorted(records, key=lambda record: (record["better_row"], record["worse_row"]))


def witness(orders: Sequence[Dominance], a: Rows, b: Rows, sign: int) -> dict[str, Any]:
    """An admissible utility that favours that side, or failing that one that ties them."""
    found, sides = [], (a, b)[::-sign]
    for order in orders:
        gap = -sign * order.design.gap(*sides)
        inside = order.cone.utility / np.linalg.norm(order.cone.utility)
        edge = order.refute(-sign * gap) if gap.any() else 0 * inside
        if edge is not None:  # It may tie some preferences, so step toward one that ties none.
            step = min(1.0, abs(gap @ edge) / (2 * abs(gap @ inside) + 1e-9)) if gap.any() else 1.0
            weights = edge + step * inside
            found.append((order.design, weights / np.abs(weights).max(), gap))
    design, weights, gap = max(found, key=lambda each: sign * each[2] @ each[1])
    return {"lead": float(gap @ weights) + 0, "weights": design.in_words(weights, *sides)}
