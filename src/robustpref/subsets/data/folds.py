"""A user's judgements, split for cross-validation."""

from dataclasses import replace
from typing import Any

import numpy as np

from robustpref.arrays import Bools, Ints
from robustpref.errors import InputError
from robustpref.seeds import derive_seed, generator
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.experiments.trial import Questions, Trial

_MOST_SCORED_TEST_ROWS = 400  # Their pairs are listed.


def split(preferences: Preferences, name: str, folds: int, seed: int) -> list[Trial]:
    """A trial on all the data, which has no questions, and then one per fold."""

    def trial(fold: int | None, held_out: Bools) -> Trial:
        own_seed = derive_seed(seed, name, "all" if fold is None else fold)
        return Trial(
            {"dataset": name, "replicate": fold},
            own_seed,
            part(preferences, ~held_out),
            _questions(preferences, held_out, generator(own_seed, "questions")),
            np.empty((0, len(preferences.items)), dtype=bool),
        )

    trials = [trial(None, np.zeros(len(preferences.table), dtype=bool))]
    places = fold_of_each_row(preferences, folds, generator(derive_seed(seed, name), "folds"))
    too_few = InputError(
        f"there is too little data for {folds} folds: each needs a comparison to answer and a "
        "preference to learn from. Set folds lower"
    )
    for fold in range(folds):
        try:
            trials.append(trial(fold, places == fold))
        except InputError:
            raise too_few from None
        if len(trials[-1].questions.a) == 0:
            raise too_few
    return trials


def fold_of_each_row(preferences: Preferences, folds: int, rng: np.random.Generator) -> Ints:
    """Held out together are an alternative's scores, a pair's comparisons, and a choice's rows."""
    units = distinct(preferences.table)[1]
    if preferences.kind == "pairs":
        ends = np.sort(units.reshape(2, -1), axis=0)
        units = np.tile(np.unique(ends[0] * len(units) + ends[1], return_inverse=True)[1], 2)
    elif preferences.kind == "choices":
        units = preferences.groups
    return rng.permutation(units.max() + 1)[units] % folds


def part(preferences: Preferences, kept: Bools) -> Preferences:
    """The judgements in those rows of the table, which hold whole comparisons and choices."""
    whole = preferences
    changes: dict[str, Any] = {"table": whole.table[kept], "rows": whole.rows[kept]}
    if whole.kind == "pairs":
        changes["outcomes"] = whole.outcomes[kept[: len(whole.outcomes)]]
    else:
        changes["values"] = whole.values[kept]
    if whole.kind == "choices":
        changes["groups"] = np.unique(whole.groups[kept], return_inverse=True)[1]
    return replace(whole, **changes)


def _questions(preferences: Preferences, held_out: Bools, rng: np.random.Generator) -> Questions:
    """Each held-out pair of distinct alternatives once, with all of its outcomes."""
    if preferences.kind == "scores":
        tested = rng.permutation(np.flatnonzero(held_out))[:_MOST_SCORED_TEST_ROWS]
        ends = tested[np.column_stack(np.triu_indices(len(tested), k=1))]
        first, second = preferences.values[ends.T]
        outcomes = np.column_stack([first > second, first < second, first == second]) * 1
    else:
        ends, outcomes = preferences.comparisons()
    alternatives, labels = distinct(preferences.table)
    chosen = (
        held_out[ends[:, 0]] & (labels[ends[:, 0]] != labels[ends[:, 1]]) & outcomes.any(axis=1)
    )
    ends, outcomes = labels[ends[chosen]], outcomes[chosen]
    outcomes = np.where(ends[:, :1] < ends[:, 1:], outcomes, outcomes[:, [1, 0, 2]])
    pairs, question = np.unique(np.sort(ends, axis=1), axis=0, return_inverse=True)
    answers = np.zeros((len(pairs), 3), dtype=np.int64)
    np.add.at(answers, question.ravel(), outcomes)
    return Questions(alternatives[pairs[:, 0]], alternatives[pairs[:, 1]], answers)
