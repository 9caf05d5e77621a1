"""The user's rows that go against each other, or against the model."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.findings import Columns, left_out_columns, self_contradictions
from robustpref.subsets.learned import Learned

Finding = tuple[list[int], str]

_MOST = 25  # Of each kind.
_YARDSTICKS = 100  # The scored rows that a suspect one is set against.


def contradictions(learned: Learned) -> Columns:
    preferences = learned.preferences
    if learned.repair:
        dropped = zip(*left_out_columns(preferences, learned.repair).values(), strict=True)
        found = [
            ([int(i), int(j)], f"{a} over {b} was left out: {why}.") for a, b, i, j, why in dropped
        ]
    else:
        found = [*_with_itself(preferences)]
        if preferences.kind == "scores":
            found += _surprising_scores(learned)
        else:
            found += [*_cycle(preferences), *_overruled(learned)]
    return {
        "rows": [tuple(dict.fromkeys(rows)) for rows, _ in found],
        "finding": [text for _, text in found],
    }


def _name(preferences: Preferences, place: int) -> str:
    return describe(preferences.table[place], preferences.items)


def _with_itself(preferences: Preferences) -> Iterator[Finding]:
    for ends in self_contradictions(preferences)[:_MOST]:
        what = "is set above itself"
        if preferences.kind == "scores":
            scores = map(preferences.describe_score, preferences.values[ends])
            what = f"is rated both {' and '.join(scores)}"
        yield preferences.rows[ends].tolist(), f"{_name(preferences, ends[0])} {what}."


def _cycle(preferences: Preferences) -> Iterator[Finding]:
    """One, since noisy answers hold countless."""
    strict = preferences.strict
    graph: TopologicalSorter[int] = TopologicalSorter()
    for better, worse in strict.pairs[strict.pairs[:, 0] != strict.pairs[:, 1]].tolist():
        graph.add(worse, better)
    try:
        graph.prepare()
    except CycleError as error:
        loop, stated = error.args[1], strict.pairs[strict.stated_pair]
        rows = [
            int(strict.stated_rows[(stated == step).all(axis=1).argmax(), 1])
            for step in pairwise(loop)
        ]
        names = (describe(strict.alternatives[place], preferences.items) for place in loop)
        yield rows, f"These go round in a circle: {' over '.join(names)}."


def _overruled(learned: Learned) -> Iterator[Finding]:
    """Comparisons whose usual winner the model finds worse, the widest gaps first."""
    preferences = learned.preferences
    ends, outcomes = preferences.comparisons()
    wins, losses = outcomes[:, 0], outcomes[:, 1]
    ends = np.where((wins > losses)[:, None], ends, ends[:, ::-1])[wins != losses]
    means = learned.means(preferences.table)
    ends = ends[np.argsort(means[ends[:, 0]] - means[ends[:, 1]], kind="stable")[:_MOST]]
    first, second = preferences.table[ends.T]
    for winner, loser in ends[learned.verdicts(first, second) < 0]:
        names = _name(preferences, winner), _name(preferences, loser)
        text = "{} is set over {}, but the other answers say that it is worse.".format(*names)
        yield preferences.rows[[winner, loser]].tolist(), text


def _surprising_scores(learned: Learned) -> Iterator[Finding]:
    """Rows whose score stands on the wrong side of a tenth or more of the others."""
    preferences, values = learned.preferences, learned.preferences.values
    means = learned.means(preferences.table)
    others = np.argsort(values, kind="stable")[:: -(-len(values) // _YARDSTICKS)]
    against = np.sign(values[:, None] - values[others]) * (means[:, None] - means[others]) < 0
    suspects = np.argsort(-against.sum(axis=1), kind="stable")[:_MOST]
    _, once_each = np.unique(distinct(preferences.table[suspects])[1], return_index=True)
    for row in suspects[np.sort(once_each)]:
        rivals = preferences.table[others[against[row]]]
        verdicts = learned.verdicts(preferences.table[[row] * len(rivals)], rivals)
        if 10 * np.count_nonzero(verdicts) >= len(others):
            side = "low" if verdicts.sum() > 0 else "high"
            name, score = _name(preferences, row), preferences.describe_score(values[row])
            text = f"{name} is rated {score}, which is {side} given the other rows."
            yield [int(preferences.rows[row])], text
