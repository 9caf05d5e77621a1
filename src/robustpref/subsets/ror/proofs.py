"""What shows a dominance verdict to be right: the rows that force it, or a utility against it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from robustpref.arrays import Bools
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.ror.dominance import Dominance
from robustpref.subsets.utility import terms


def forcing_rows(
    preferences: Preferences, orders: Sequence[Dominance], better: Bools, worse: Bools
) -> list[dict[str, Any]]:
    """Start from one proof for each θ, and drop each row that the rest can do without."""
    kept = orders[0].pairs
    units = preferences.sources(preferences.pairs[kept])

    def proofs(usable: Bools | None) -> list[int] | None:
        found = [o.cone.decide(terms.gap(o.theta, better, worse), usable) for o in orders]
        refuted = any(utility is not None for _, utility in found)
        return None if refuted else sorted({row for rows, _ in found for row in rows.tolist()})

    proof = proofs(None) or []
    for unit in (needed := np.unique(units[proof])).copy():
        fewer = needed[needed != unit]
        if (smaller := proofs(np.asarray(np.isin(units, fewer).all(axis=1)))) is not None:
            needed, proof = fewer, smaller
    strict, records = preferences.strict, []
    for pair in kept[proof]:
        names = [describe(strict.alternatives[i], preferences.items) for i in strict.pairs[pair]]
        rows = strict.stated_rows[np.argmax(strict.stated_pair == pair)].tolist()
        keys = "better", "worse", "better_row", "worse_row"
        records.append(dict(zip(keys, [*names, *rows], strict=True)))
    return sorted(records, key=lambda record: (record["better_row"], record["worse_row"]))


def witness(
    preferences: Preferences, orders: Sequence[Dominance], a: Bools, b: Bools, sign: int
) -> dict[str, Any]:
    """An admissible utility that favours that side, or failing that one that ties them."""
    found = []
    for order in orders:
        gap = terms.gap(order.theta, a, b)
        inside = order.cone.utility / np.linalg.norm(order.cone.utility)
        edge = order.refute(-sign * gap) if gap.any() else 0 * inside
        if edge is not None:  # It may tie some preferences, so step toward one that ties none.
            step = min(1.0, abs(gap @ edge) / (2 * abs(gap @ inside) + 1e-9)) if gap.any() else 1.0
            weights = edge + step * inside
            found.append((order.theta, weights / np.abs(weights).max(), gap))
    theta, weights, gap = max(found, key=lambda each: sign * each[2] @ each[1])
    names = (describe(term, preferences.items) for term in theta)
    return {
        "lead": float(gap @ weights),
        "weights": dict(zip(names, weights.tolist(), strict=True)),
    }
