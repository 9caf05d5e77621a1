"""The user's rows that go against each other, or against the model."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Floats, Ints, Rows
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.judgements import NOBODY, Judgements
from robustpref.subsets.data.notes import find_cycle, self_contradictions
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.scores import Scores
from robustpref.subsets.fitted.protocol import Columns, Fitted

_MOST = 25  # Of each kind of finding.
_YARDSTICKS = 100  # The scored rows that a suspect one is set against.


class Finding(NamedTuple):
    rows: list[int]
    text: str


def contradictions(fitted: Fitted) -> Columns:
    """A method that drops preferences has found its own. For any other, they are looked for."""
    left_out = fitted.left_out()
    found = [*(_searched(fitted) if left_out is None else _dropped(left_out))]
    return {
        "rows": [tuple(dict.fromkeys(finding.rows)) for finding in found],
        "finding": [finding.text for finding in found],
    }


def _dropped(left_out: Columns) -> Iterator[Finding]:
    for better, worse, *rows, why in zip(*left_out.values(), strict=True):
        yield Finding(list(map(int, rows)), f"{better} over {worse} was left out: {why}.")


def _searched(fitted: Fitted) -> Iterator[Finding]:
    preferences = fitted.preferences
    for ends, conflict in islice(self_contradictions(preferences), _MOST):
        name = describe(preferences.table[ends[0]], preferences.attributes)
        yield Finding(preferences.rows[ends].tolist(), f"{name} {conflict}.")
    block, table = preferences.block, preferences.table
    if len(preferences.people) > 1:  # The rest would be ordinary disagreement.
        if not isinstance(block, Scores):
            yield from _changed_minds(preferences, block, table)
    elif isinstance(block, Scores):
        yield from _surprising_scores(fitted, block, table)
    else:
        yield from _one_cycle(preferences)
        yield from _overruled(fitted, block, table)


def _changed_minds(preferences: Preferences, block: Judgements, table: Rows) -> Iterator[Finding]:
    """Two bundles on which one person gave different answers."""
    (ends, outcomes), labels = block.comparisons(), distinct(table)[1]
    swapped = (labels[ends[:, 0]] > labels[ends[:, 1]])[:, None]
    ends = np.where(swapped, ends[:, ::-1], ends)
    said, answers = np.nonzero(np.where(swapped, outcomes[:, [1, 0, 2]], outcomes))
    ends, people = ends[said], block.respondents[block.owners[ends[said, 0]]]
    order = np.lexsort((answers, *labels[ends].T, people))
    questions = np.column_stack([people, labels[ends]])[order]
    changed = (questions[1:] == questions[:-1]).all(axis=1) & (np.diff(answers[order]) != 0)
    changed &= (questions[1:, 0] != NOBODY) & (questions[1:, 1] != questions[1:, 2])
    for place in np.flatnonzero(changed)[:_MOST]:
        both = ends[order[place : place + 2]]
        first, second = (describe(row, preferences.attributes) for row in table[both[0]])
        text = f"One person gave different answers on {first} against {second}."
        yield Finding(sorted(block.rows[both.ravel()].tolist()), text)


def _one_cycle(preferences: Preferences) -> Iterator[Finding]:
    """Noisy answers hold countless."""
    strict = preferences.strict
    between_two = strict.pairs[:, 0] != strict.pairs[:, 1]
    if cycle := find_cycle(strict.pairs[between_two]):
        stated = strict.pairs[strict.stated_pair]
        first_statements = [(stated == step).all(axis=1).argmax() for step in pairwise(cycle)]
        losers_rows = strict.stated_rows[first_statements, 1].tolist()
        names = (describe(strict.alternatives[place], preferences.attributes) for place in cycle)
        yield Finding(losers_rows, f"These go round in a circle: {' over '.join(names)}.")


def _overruled(fitted: Fitted, block: Judgements, table: Rows) -> Iterator[Finding]:
    """Comparisons whose usual winner the model finds worse, the widest gaps first."""
    ends, outcomes = block.comparisons()
    wins, losses, _ = outcomes.T
    winner_first = np.where((wins > losses)[:, None], ends, ends[:, ::-1])[wins != losses]
    winners_means, losers_means = fitted.means(table)[winner_first.T]
    suspects = winner_first[np.argsort(winners_means - losers_means, kind="stable")[:_MOST]]
    for ends in suspects[fitted.verdicts(*table[suspects.T]) < 0]:
        winner, loser = (describe(row, fitted.preferences.attributes) for row in table[ends])
        text = f"{winner} is set over {loser}, but the other answers say that it is worse."
        yield Finding(block.rows[ends].tolist(), text)


def _surprising_scores(fitted: Fitted, scores: Scores, table: Rows) -> Iterator[Finding]:
    """Rows whose score the model puts on the wrong side of a tenth or more of the yardsticks."""
    yardsticks = _evenly_spread(scores.values)
    score_leads, model_leads = (
        np.sign(values[:, None] - values[yardsticks])
        for values in (scores.values, fitted.means(table))
    )
    disputed = score_leads * model_leads < 0
    suspects = np.argsort(-disputed.sum(axis=1), kind="stable")[:_MOST]
    _, once_each = np.unique(distinct(table[suspects])[1], return_index=True)
    for entry in suspects[np.sort(once_each)]:
        rivals = table[yardsticks[disputed[entry]]]
        verdicts = fitted.verdicts(table[[entry] * len(rivals)], rivals)
        if 10 * np.count_nonzero(verdicts) >= len(yardsticks):
            name = describe(table[entry], fitted.preferences.attributes)
            score = scores.describe_score(scores.values[entry])
            side = "low" if verdicts.sum() > 0 else "high"
            text = f"{name} is rated {score}, which is {side} given the other rows."
            yield Finding([int(scores.rows[entry])], text)


def _evenly_spread(values: Floats) -> Ints:
    step = -(-len(values) // _YARDSTICKS)
    return np.argsort(values, kind="stable")[::step]
