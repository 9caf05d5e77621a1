"""The post-treatment of R (§3.4): keep what θ can satisfy, likeliest preferences first."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.subsets.feasibility import MIN_MARGIN, Feasibility, find_utility
from robustpref.subsets.preferences import Preferences
from robustpref.subsets.terms import differences


class Fate(IntEnum):
    KEPT = 0
    SAME_ALTERNATIVE = 1
    CYCLE = 2
    OUTSIDE_THETA = 3


@dataclass(frozen=True)
class Repair:
    theta: Bools
    fates: Ints  # A Fate per pair.

    @property
    def kept(self) -> Bools:
        return self.fates == Fate.KEPT


def repair(preferences: Preferences, theta: Bools, order: Ints) -> Repair:
    """Fit the pairs in `order` to θ. Those missing from `order` were contradictions."""
    better, worse = preferences.pairs.T
    fates = np.where(better == worse, Fate.SAME_ALTERNATIVE, Fate.CYCLE)
    kept = keep_greedily(differences(preferences, theta)[order])
    fates[order] = np.where(kept, Fate.KEPT, Fate.OUTSIDE_THETA)
    return Repair(theta, fates)


def keep_greedily(rows: Floats) -> Bools:
    """Keep each row that is consistent with those kept before it."""
    if find_utility(rows) is not None:
        return np.ones(len(rows), dtype=bool)
    program = Feasibility(rows)
    kept = np.zeros(len(rows), dtype=bool)
    margins = np.zeros(len(rows))  # Under a utility that satisfies every row kept so far.
    for row in range(len(rows)):
        kept[row] = True
        if margins[row] >= MIN_MARGIN:
            continue
        utility = program.utility(kept)
        if utility is None:
            kept[row] = False
        else:
            margins = rows @ utility
    return kept
