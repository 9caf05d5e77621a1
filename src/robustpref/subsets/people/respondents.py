"""Who answered, and how many people each of them stands for."""

from dataclasses import replace

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.core.errors import InputError
from robustpref.subsets.data.judgements import NOBODY, Judgements
from robustpref.subsets.data.preferences import Preferences


def refuse_without_people(preferences: Preferences) -> None:
    if not preferences.people:
        raise InputError(
            "hierarchical needs to know who gave each answer. Set respondent to the column that "
            "says so, or use the method sparse"
        )
    if np.count_nonzero(answers_per_person(preferences)) < 2:
        raise InputError(
            "hierarchical needs at least two respondents, but the answers are of one. Use the "
            "method sparse for a single person"
        )


def answers_per_person(preferences: Preferences, weights: Floats | None = None) -> Ints:
    people = preferences.block.respondents - NOBODY
    return np.bincount(people, weights, len(preferences.people) + 1)[1:]


def without_survey_weights(preferences: Preferences) -> tuple[Preferences, Floats]:
    """The answers that have a respondent, and each person's survey weight."""
    if (unnamed := preferences.block.respondents == NOBODY).any():
        preferences = preferences.part(~unnamed[preferences.block.owners])
    block, counts = preferences.block, answers_per_person(preferences)
    if not block.has_survey_weights:
        return preferences, (counts > 0).astype(float)
    weights = np.zeros(len(counts))
    weights[block.respondents] = block.weights
    return replace(preferences, block=replace(block, weights=np.ones(len(block)))), weights


def earliness(block: Judgements) -> Floats:
    """Per judgement: 0 for a person's last, and about 1 for the first of eight. People settle into
    a survey quickly at first and then slowly. It is all 0 if the order is unknown."""
    if len(turns := block.turns()) == 0:
        return np.zeros(len(block))
    order, found = np.lexsort((turns, block.respondents)), np.zeros(len(block))
    people = block.respondents[order]
    starts, ends = (np.searchsorted(people, people, side) for side in ("left", "right"))
    found[order] = np.log((ends - starts) / (np.arange(len(order)) - starts + 1)) / 2
    return found
