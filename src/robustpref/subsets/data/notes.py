"""What the judgements themselves lack or contradict, in the user's names and rows."""

from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from shlex import quote

import numpy as np

from robustpref.core.arrays import Ints, Rows
from robustpref.core.errors import InputError
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.judgements import NOBODY
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences

NAMED_IN_NOTES = 5


def data_notes(preferences: Preferences) -> list[str]:
    """What no method can learn from these preferences."""
    notes, together = [], defaultdict(list)
    columns = zip(preferences.items, preferences.table.T, preferences.varying(), strict=True)
    for place, (item, held, varies) in enumerate(columns):
        number, seen = preferences.numbers.get(place), preferences.bundles[:, place]
        if number and not number.binary and np.ptp(seen) == 0:
            notes.append(f"No evidence on {item!r}: it is always {seen[0]:.12g}.")
        elif varies:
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
    found = [ends for ends, _ in self_contradictions(preferences)]
    for better, worse in found[:NAMED_IN_NOTES]:
        name, rows = describe(preferences.table[better], preferences.attributes), preferences.rows
        where = describe_rows(rows[better], rows[worse])
        notes.append(f"An alternative is set above itself: {name} over {name} ({where}).")
    if len(found) > NAMED_IN_NOTES:
        notes.append(f"{len(found) - NAMED_IN_NOTES} more alternatives are set above themselves.")
    return notes


def trait_notes(preferences: Preferences) -> list[str]:
    """For whoever fits the model. A page gets passed on, so it does not even name these columns."""
    if not preferences.traits:
        return []
    return [
        f"Left out, since they never vary within a person: {', '.join(preferences.traits)}. If one "
        "describes the bundles, list it under categories or numbers, as in "
        f"--categories {quote(preferences.traits[0])}."
    ]


def unused_notes(preferences: Preferences) -> list[str]:
    if not preferences.unused:
        return []
    return [
        f"Warning: these look like attributes, but were not used: {', '.join(preferences.unused)}. "
        "Levels that are coded as numbers, or that are many, are read only on request: "
        f"--categories {quote(','.join(preferences.unused))}. Or list them under numbers or ignore."
    ]


def column_notes(preferences: Preferences) -> list[str]:
    return [*trait_notes(preferences), *unused_notes(preferences)]


def range_notes(preferences: Preferences, *tables: Rows) -> list[str]:
    """On the numbers of a question that lie beyond those seen."""
    notes = []
    for scale in preferences.scaled.scales:
        number, (low, high) = preferences.numbers[scale.place], sorted(scale.knots)
        asked = np.concatenate([t[preferences.scaled.bundles(t), scale.place] for t in tables])
        if len(outside := asked[(asked < low) | (asked > high)]):
            notes.append(
                f"{number.name}={outside[0]:.12g} is beyond the range seen, {low:.12g} to "
                f"{high:.12g}, so the answer is an extrapolation."
            )
    return notes


def self_contradictions(preferences: Preferences) -> Iterator[tuple[Ints, str]]:
    """For each alternative that beats itself: a better and a worse row of the table, and how.

    Two people who rate it differently contradict nothing.
    """
    labels, block = distinct(preferences.table)[1], preferences.block
    people = block.respondents[block.owners] - NOBODY
    found = block.above_themselves(labels + people * len(labels))
    for ends in found[np.argsort(found.min(axis=1))]:
        yield ends, block.describe_conflict(ends)


def find_cycle(pairs: Ints) -> list[int]:
    """Alternatives of which each beats the next, and the last is the first again. Or none."""
    graph: TopologicalSorter[int] = TopologicalSorter()
    for better, worse in pairs.tolist():
        graph.add(worse, better)
    try:
        graph.prepare()
    except CycleError as error:
        return error.args[1]
    return []


def refuse_contradictions(preferences: Preferences) -> None:
    if cycle := find_cycle(preferences.pairs):
        [pair] = np.flatnonzero((preferences.pairs == cycle[:2]).all(axis=1)).tolist()
        fault = "sets an alternative above itself" if cycle[0] == cycle[1] else "closes a cycle"
        raise InputError(
            f"the preferences are inconsistent: {describe_pair(preferences, pair)} {fault}. "
            "fit() accepts contradictions"
        )


def describe_pair(preferences: Preferences, pair: int) -> str:
    """A preference in words, with the first place where it was stated."""
    strict = preferences.strict
    better, worse = strict.alternatives[strict.pairs[pair]]
    where = describe_rows(*strict.stated_rows[np.argmax(strict.stated_pair == pair)])
    attributes = preferences.attributes
    return f"{describe(better, attributes)} over {describe(worse, attributes)} ({where})"


def describe_rows(first: int, second: int) -> str:
    if min(first, second) >= 0 and first != second:
        return f"rows {first} and {second}"
    return " and ".join(dict.fromkeys(map(describe_row, (first, second))))


def describe_row(row: int) -> str:
    """Answers from an interview are numbered downward from −1."""
    return f"row {row}" if row >= 0 else f"answer {-row}"
