"""The post-treatment of R (§3.4): keep what θ can satisfy, likeliest preferences first."""

from time import monotonic

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.data.grading import no_better
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.ror.cover import Cover
from robustpref.subsets.ror.design import Design
from robustpref.subsets.ror.feasibility import MIN_MARGIN, Feasibility, find_utility
from robustpref.subsets.ror.records import Fate, Repair


def repair(
    preferences: Preferences,
    theta: Bools,
    order: Ints,
    kind: str = "greedy",
    seconds: float = 0.0,
) -> Repair:
    """Fit the pairs in `order` to θ. Those missing from `order` were contradictions."""
    better, worse = preferences.pairs.T
    winners, losers = preferences.alternatives[preferences.pairs.T]
    hopeless = no_better(winners, losers, preferences.attributes)
    fates = np.select(
        [better == worse, hopeless], [Fate.SAME_ALTERNATIVE, Fate.AGAINST_DIRECTIONS], Fate.CYCLE
    )
    design = Design(preferences, theta)
    n_signs = int(design.signed.sum())  # Their rows come first, and are always kept.
    kept = keep_greedily(design.rows(order))[n_signs:]
    fates[order] = np.where(kept, Fate.KEPT, Fate.OUTSIDE_THETA)
    if kind == "greedy":
        return Repair(theta, fates)
    order = np.concatenate([order, np.flatnonzero(fates == Fate.CYCLE)])
    start = np.append(np.ones(n_signs, bool), fates[order] == Fate.KEPT)
    costs = np.append(np.full(n_signs, preferences.counts.sum() + 1), preferences.counts[order])
    kept, bound = keep_most(design.rows(order), costs, start, seconds)
    fates[order] = np.where(kept[n_signs:], Fate.KEPT, Fate.OUTNUMBERED)
    if bound == costs @ ~kept:
        return Repair(theta, fates)
    return Repair(theta, fates, bound + int(preferences.counts @ hopeless))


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
