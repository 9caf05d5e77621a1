"""What a fit has to say beside its verdicts, in the user's names and rows."""

from collections import defaultdict
from typing import Any

import numpy as np

from robustpref.arrays import Ints
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences, describe_pair, describe_rows
from robustpref.subsets.records import Candidates, Fate, Repair, Selection
from robustpref.subsets.utility.terms import differences

Columns = dict[str, Any]

_NAMED_IN_NOTES = 5
_REASONS = {
    Fate.SAME_ALTERNATIVE: "the same items on both sides",
    Fate.CYCLE: "closes a cycle with likelier preferences",
    Fate.OUTSIDE_THETA: "the terms cannot fit it along with likelier preferences",
    Fate.OUTNUMBERED: "keeping it would cost at least as many others",
}


def data_notes(preferences: Preferences) -> list[str]:
    """What no method can learn from these preferences."""
    notes, together = [], defaultdict(list)
    for item, held, varies in zip(
        preferences.items, preferences.table.T, preferences.varying(), strict=True
    ):
        if varies:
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
    found = self_contradictions(preferences)
    for better, worse in found[:_NAMED_IN_NOTES]:
        name, rows = describe(preferences.table[better], preferences.items), preferences.rows
        where = describe_rows(rows[better], rows[worse])
        notes.append(f"An alternative is set above itself: {name} over {name} ({where}).")
    if len(found) > _NAMED_IN_NOTES:
        notes.append(f"{len(found) - _NAMED_IN_NOTES} more alternatives are set above themselves.")
    return notes


def self_contradictions(preferences: Preferences) -> Ints:
    """For each alternative that beats itself, a better and a worse place in the table."""
    index = distinct(preferences.table)[1]
    if preferences.kind == "scores":
        order = np.lexsort((preferences.values, index))
        firsts = np.flatnonzero(np.diff(index[order], prepend=-1))
        ends = np.column_stack([order[np.append(firsts[1:], 0) - 1], order[firsts]])
        ends = ends[preferences.values[ends[:, 0]] > preferences.values[ends[:, 1]]]
    else:
        ends, outcomes = preferences.comparisons()
        ends = ends[(index[ends[:, 0]] == index[ends[:, 1]]) & outcomes[:, :2].any(axis=1)]
        ends = ends[np.unique(index[ends[:, 0]], return_index=True)[1]]
    return ends[np.argsort(ends.min(axis=1))]


def left_out_notes(preferences: Preferences, repair: Repair | None) -> list[str]:
    dropped = [] if repair is None else np.flatnonzero(~repair.kept).tolist()
    notes = [f"Left out: {describe_pair(preferences, p)}." for p in dropped[:_NAMED_IN_NOTES]]
    if len(dropped) > _NAMED_IN_NOTES:
        notes.append(f"Left out {len(dropped) - _NAMED_IN_NOTES} more; see left_out().")
    return notes


def degree_notes(candidates: Candidates | None) -> list[str]:
    if candidates is None or not candidates.capped:
        return []
    return [f"The degree is above {candidates.degree}, but max_terms stops it there."]


def repair_notes(preferences: Preferences, repair: Repair | None) -> list[str]:
    if repair is None:
        return []
    notes = _span_notes(preferences, repair)
    if repair.least_dropped >= 0:
        notes.append(
            f"repair_seconds ran out. The repair drops {preferences.counts @ ~repair.kept} "
            f"preferences, and the best one drops at least {repair.least_dropped}."
        )
    return notes


def _span_notes(preferences: Preferences, repair: Repair) -> list[str]:
    """The usual reason why a dominance method answers little."""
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
    if repair is None:
        texts, rows = np.empty(0, object), np.empty(0, np.int64)
        return {
            "better": texts,
            "worse": texts,
            "better_row": rows,
            "worse_row": rows,
            "reason": texts,
        }
    fates = repair.fates
    dropped = fates[preferences.strict.stated_pair] != Fate.KEPT
    pairs, rows = preferences.strict.stated_pair[dropped], preferences.strict.stated_rows[dropped]
    names = np.array([describe(row, preferences.items) for row in preferences.alternatives], object)
    return {
        "better": names[preferences.pairs[pairs, 0]],
        "worse": names[preferences.pairs[pairs, 1]],
        "better_row": rows[:, 0],
        "worse_row": rows[:, 1],
        "reason": np.array([_REASONS[Fate(fate)] for fate in fates[pairs]], object),
    }
