"""What a fit has to say beside its verdicts, in the user's names and rows."""

from collections import defaultdict
from typing import Any

import numpy as np

from robustpref.subsets.alternatives import describe
from robustpref.subsets.degree import Candidates
from robustpref.subsets.preferences import Preferences, describe_pair
from robustpref.subsets.repair import Fate, Repair
from robustpref.subsets.selection import Selection
from robustpref.subsets.terms import differences

Columns = dict[str, Any]

_REASONS = {
    Fate.SAME_ALTERNATIVE: "the same items on both sides",
    Fate.CYCLE: "closes a cycle with likelier preferences",
    Fate.OUTSIDE_THETA: "the terms cannot fit it along with likelier preferences",
}


def data_notes(preferences: Preferences) -> list[str]:
    """What no method can learn from these preferences."""
    notes = []
    better, worse = preferences.pairs.T
    together = defaultdict(list)
    for item, held in zip(preferences.items, preferences.alternatives.T, strict=True):
        if (held[better] != held[worse]).any():
            together[held.tobytes()].append(repr(item))
        elif held.all() or not held.any():
            notes.append(
                f"No evidence on {item!r}: it is {'always' if held[0] else 'never'} present."
            )
        else:
            notes.append(f"No evidence on {item!r} alone: it never differs within a comparison.")
    notes += [
        f"{' and '.join(group)} are inseparable: they always occur together."
        for group in together.values()
        if len(group) > 1
    ]
    notes += [
        f"An alternative is set above itself: {describe_pair(preferences, int(pair))}."
        for pair in np.flatnonzero(better == worse)
    ]
    return notes


def degree_notes(candidates: Candidates | None) -> list[str]:
    if candidates is None or not candidates.capped:
        return []
    return [f"The degree is above {candidates.degree}, but max_terms stops it there."]


def span_notes(preferences: Preferences, repair: Repair | None) -> list[str]:
    """The usual reason why a dominance method answers little."""
    if repair is None:
        return []
    n_terms = len(repair.theta)
    if n_terms == 0:
        return ["No term was selected, so every pair is undecided."]
    rows = differences(preferences, repair.theta)[repair.kept]
    if (rank := np.linalg.matrix_rank(rows.T @ rows, hermitian=True)) == n_terms:
        return []
    return [
        f"The preferences bear on only {rank} combinations of the {n_terms} weights. "
        "A pair that depends on any other is undecided."
    ]


def term_columns(preferences: Preferences, selection: Selection) -> Columns:
    """A row per candidate term."""
    return {
        "term": [describe(term, preferences.items) for term in selection.candidates],
        "size": selection.candidates.sum(axis=1),
        "selected": selection.selected,
        "probability": selection.inclusion,
        "weight": selection.weights,
        "evidence": preferences.counts @ (differences(preferences, selection.candidates) != 0),
    }


def left_out_columns(preferences: Preferences, repair: Repair | None) -> Columns:
    """A row per statement that the repair dropped."""
    fates = np.full(len(preferences.pairs), Fate.KEPT) if repair is None else repair.fates
    dropped = fates[preferences.stated_pair] != Fate.KEPT
    pairs, rows = preferences.stated_pair[dropped], preferences.stated_rows[dropped]
    names = np.array([describe(row, preferences.items) for row in preferences.alternatives], object)
    return {
        "better": names[preferences.pairs[pairs, 0]],
        "worse": names[preferences.pairs[pairs, 1]],
        "better_row": rows[:, 0],
        "worse_row": rows[:, 1],
        "reason": np.array([_REASONS[Fate(fate)] for fate in fates[pairs]], object),
    }
