"""A user's judgements as the trials of a cross-validation."""

import numpy as np

from robustpref.arrays import Bools
from robustpref.errors import InputError
from robustpref.seeds import derive_seed, generator
from robustpref.subsets.data.folds import all_but, fold_of_each_row, questions_in
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.experiments.trial import Trial


def split(
    preferences: Preferences, name: str, folds: int, seed: int, training_rows: int | None = None
) -> list[Trial]:
    """A trial on all the data, which has no questions, and then one per fold.

    With `training_rows`, each fold is a new random split that learns from about that many rows,
    or from half if that is fewer, and holds out the rest.
    """

    def trial(fold: int | None, held_out: Bools) -> Trial:
        own_seed = derive_seed(seed, name, "all" if fold is None else fold)
        return Trial(
            {"dataset": name, "replicate": fold},
            own_seed,
            preferences.part(~held_out),
            questions_in(preferences, held_out, generator(own_seed, "questions")),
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
            if training_rows:
                rng = generator(derive_seed(seed, name, fold), "training rows")
                trials.append(trial(fold, all_but(preferences, training_rows, rng)))
            else:
                trials.append(trial(fold, places == fold))
        except InputError:
            raise too_few from None
        if len(trials[-1].questions.a) == 0:
            raise too_few
    return trials
