"""A user's judgements, ties included, and their split into folds."""

from dataclasses import dataclass

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.errors import InputError
from robustpref.seeds import derive_seed, generator
from robustpref.subsets.limits import MAX_SCORED_ROWS, refuse_past
from robustpref.subsets.preferences import Preferences, merge_statements, refuse_if_too_large
from robustpref.subsets.trial import Questions, Trial


@dataclass(frozen=True)
class Judgements:
    items: tuple[str, ...]
    table: Bools  # The alternatives, as the file gives them.
    rows: Ints  # The file's row for each.
    pairs: Ints  # A row per comparison: two indices into `table`.
    outcomes: Ints  # Per comparison, how often the first won, lost and tied.
    units: Ints  # Per comparison and side, what has to be held out as a whole.


def from_scores(items: tuple[str, ...], table: Bools, rows: Ints, scores: Floats) -> Judgements:
    """The unit is an alternative, with all of its rows."""
    refuse_past(MAX_SCORED_ROWS, len(table), "scored rows")
    pairs = np.column_stack(np.triu_indices(len(table), k=1))
    first, second = scores[pairs.T]
    outcomes = np.column_stack([first > second, first < second, first == second]).astype(np.int64)
    return Judgements(items, table, rows, pairs, outcomes, _labels(table)[pairs])


def from_counts(
    items: tuple[str, ...], first: Bools, second: Bools, rows: Ints, outcomes: Ints
) -> Judgements:
    """The unit is a pair of alternatives, with every row that compares them, either way round."""
    table = np.vstack([first, second])
    pairs = np.arange(len(table)).reshape(2, -1).T
    units = _labels(np.sort(_labels(table)[pairs], axis=1))
    return Judgements(items, table, np.tile(rows, 2), pairs, outcomes, np.tile(units[:, None], 2))


def split(
    judgements: Judgements, name: str, folds: int, seed: int, notes: tuple[str, ...] = ()
) -> list[Trial]:
    """A trial on all the data, which has no questions, and then one per fold.

    A fold learns from comparisons with neither side held out, and answers those with both.
    """

    def trial(fold: int | None, held_out: Bools) -> Trial:
        return Trial(
            {"dataset": name, "replicate": fold},
            derive_seed(seed, name, "all" if fold is None else fold),
            _preferences(judgements, ~(held_out[:, 0] | held_out[:, 1])),
            _questions(judgements, held_out[:, 0] & held_out[:, 1]),
            np.empty((0, len(judgements.items)), dtype=bool),
            notes,
        )

    trials = [trial(None, np.zeros_like(judgements.units, dtype=bool))]
    refuse_if_too_large(trials[0].preferences)
    shuffled = generator(derive_seed(seed, name), "folds").permutation(judgements.units.max() + 1)
    too_few = InputError(
        f"there is too little data for {folds} folds: each needs a comparison to answer and a "
        "preference to learn from. Set folds lower"
    )
    for fold in range(folds):
        try:
            trials.append(trial(fold, shuffled[judgements.units] % folds == fold))
        except InputError:
            raise too_few from None
        if len(trials[-1].questions.a) == 0:
            raise too_few
    return trials


def _preferences(judgements: Judgements, chosen: Bools) -> Preferences:
    """Wins in either direction. A tie is no preference."""
    pairs = judgements.pairs[chosen]
    statements = np.vstack([pairs, pairs[:, ::-1]])
    counts = judgements.outcomes[chosen, :2].T.ravel()
    stated = counts > 0
    return merge_statements(
        judgements.items, judgements.table, judgements.rows, statements[stated], counts[stated]
    )


def _questions(judgements: Judgements, chosen: Bools) -> Questions:
    """Each pair of distinct alternatives once, with all of its outcomes."""
    alternatives, labels = np.unique(judgements.table, axis=0, return_inverse=True)
    ends = labels.ravel()[judgements.pairs]
    chosen = chosen & (ends[:, 0] != ends[:, 1]) & judgements.outcomes.any(axis=1)
    ends, outcomes = ends[chosen], judgements.outcomes[chosen]
    outcomes = np.where(ends[:, :1] < ends[:, 1:], outcomes, outcomes[:, [1, 0, 2]])
    pairs, question = np.unique(np.sort(ends, axis=1), axis=0, return_inverse=True)
    answers = np.zeros((len(pairs), 3), dtype=np.int64)
    np.add.at(answers, question.ravel(), outcomes)
    return Questions(alternatives[pairs[:, 0]], alternatives[pairs[:, 1]], answers)


def _labels(rows: Bools | Ints) -> Ints:
    """Equal rows get equal numbers, whatever their order."""
    return np.unique(rows, axis=0, return_inverse=True)[1].ravel()
