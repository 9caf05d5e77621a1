"""The post-treatment of R (§3.4): keep what θ can satisfy, likeliest preferences first."""

from time import monotonic

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.ror.cover import Cover
from robustpref.subsets.ror.feasibility import MIN_MARGIN, Feasibility, find_utility
from robustpref.subsets.ror.records import Fate, Repair
from robustpref.subsets.utility.terms import differences


def repair(
    preferences: Preferences,
    theta: Bools,
    order: Ints,
    kind: str = "greedy",
    seconds: float = 0.0,
) -> Repair:
    """Fit the pairs in `order` to θ. Those missing from `order` were contradictions."""
    better, worse = preferences.pairs.T
    fates = np.where(better == worse, Fate.SAME_ALTERNATIVE, Fate.CYCLE)
    rows = differences(preferences, theta)
    fates[order] = np.where(keep_greedily(rows[order]), Fate.KEPT, Fate.OUTSIDE_THETA)
    if kind == "greedy":
        return Repair(theta, fates)
    order = np.concatenate([order, np.flatnonzero(fates == Fate.CYCLE)])
    start = fates[order] == Fate.KEPT
    kept, bound = keep_most(rows[order], preferences.counts[order], start, seconds)
    fates[order] = np.where(kept, Fate.KEPT, Fate.OUTNUMBERED)
    if bound == preferences.counts[order] @ ~kept:
        return Repair(theta, fates)
    return Repair(theta, fates, bound + int(preferences.counts @ (better == worse)))


def keep_greedily(rows: Floats) -> Bools:
    """Keep each row that is consistent with those kept before it."""
    if find_utility(rows) is not None:
        return np.ones(len(rows), dtype=bool)
    return _greedy_pass(rows, np.arange(len(rows)))[0]


def keep_most(rows: Floats, counts: Ints, kept: Bools, seconds: float) -> tuple[Bools, int]:
    """Improve on `kept`. Also gives a lower bound on the count dropped, which is met at an optimum.

    Every repair drops a row of each conflict. An integer program finds the cheapest way to do that
    for the conflicts known so far, and a greedy pass that leaves those rows until last finds more.
    """
    deadline, cover = monotonic() + seconds, Cover(counts)
    suspects, bound = ~kept, 0
    while bound < counts @ ~kept and monotonic() < deadline:
        tried, conflicts = _greedy_pass(rows, np.argsort(suspects, kind="stable"), deadline)
        if counts @ tried > counts @ kept:
            kept = tried
        for conflict in conflicts:
            cover.require(conflict)
        chosen, proven = cover.cheapest(deadline - monotonic())
        if chosen is None or not proven:
            break
        suspects, bound = chosen, int(counts @ chosen)
    return kept, bound


def _greedy_pass(rows: Floats, order: Ints, deadline: float = np.inf) -> tuple[Bools, list[Ints]]:
    """The rows kept, and a conflict for each of the others."""
    program, conflicts = Feasibility(rows), []
    kept = np.zeros(len(rows), dtype=bool)
    margins = np.zeros(len(rows))  # Under a utility that satisfies every row kept so far.
    for row in order:
        if monotonic() > deadline:
            break
        kept[row] = True
        if margins[row] >= MIN_MARGIN:
            continue
        utility = program.utility(kept)
        if utility is None:
            kept[row] = False
            conflicts.append(program.conflict)
        else:
            margins = rows @ utility
    return kept, conflicts
