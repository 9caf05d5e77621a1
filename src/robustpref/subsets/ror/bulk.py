"""Many dominance questions from few solves: each proof and each refutation settles others."""

from collections.abc import Callable

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints, Rows
from robustpref.subsets.ror.cone import REFUTATION_MARGIN

_AT_ONCE = 128
_MOST_UTILITIES = 1_000  # The latest are kept.


def decide_in_bulk(held: Rows, pairs: Ints, refute: Callable[[Floats], Floats | None]) -> Bools:
    """Whether the first of each pair of rows of `held` dominates the second.

    Give each pair after those that lie within it, from which it may follow by transitivity.
    """
    inside = np.zeros(len(pairs), dtype=bool)
    below, above = [0] * len(held), [0] * len(held)  # As bits: what each beats, and what beats it.
    proven, utilities = set[bytes](), np.empty((0, held.shape[1]))
    for start in range(0, len(pairs), _AT_ONCE):
        chunk = pairs[start : start + _AT_ONCE]
        gaps = held[chunk[:, 0]] - held[chunk[:, 1]]
        possible = np.ones(len(chunk), dtype=bool)
        unsettled = [
            place for place, (a, b) in enumerate(chunk.tolist()) if not below[a] & above[b]
        ]
        leads = gaps[unsettled].astype(float) @ utilities.T
        possible[unsettled] = leads.min(axis=1, initial=0) > -REFUTATION_MARGIN
        found = []
        for place, (a, b) in enumerate(chunk.tolist()):
            if not possible[place]:
                continue
            if not below[a] & above[b] and (key := gaps[place].tobytes()) not in proven:
                if (utility := refute(gaps[place].astype(float))) is not None:
                    possible &= gaps @ utility > -REFUTATION_MARGIN
                    found.append(utility)
                    continue
                proven.add(key)
            inside[start + place] = True
            below[a] |= 1 << b
            above[b] |= 1 << a
        utilities = np.vstack([utilities, *found])[-_MOST_UTILITIES:]
    return inside
