"""A user's judgements as the trials of a cross-validation."""

import numpy as np

from robustpref.core.arrays import Bools
from robustpref.core.errors import InputError
from robustpref.core.seeds import derive_seed, generator
from robustpref.subsets.data.folds import Offers, all_but, fold_of_each_row, questions_in
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.experiments.surveys import asked_of_people, fold_of_each_entry, last_of_each
from robustpref.subsets.experiments.trial import Coordinates, Trial


def split(
    preferences: Preferences,
    name: str,
    folds: int,
    seed: int,
    training_rows: int | None = None,
    hold_out: str | None = None,
    last_tasks: int | None = None,
) -> list[Trial]:
    """A trial on all the data, which has no questions, and then one per fold.

    With `training_rows`, each fold is a new random split that learns from about that many rows,
    or from half if that is fewer, and holds out the rest. `hold_out` is tasks or people, and makes
    each question one respondent's. With `last_tasks`, the only fold holds that many of each.
    """
    if hold_out and len(preferences.people) < 2:
        raise InputError(f"holding out {hold_out} needs at least two respondents")

    def trial(fold: int | None, held_out: Bools) -> Trial:
        own_seed = derive_seed(seed, name, "all" if fold is None else fold)
        rng, no_theta = (
            generator(own_seed, "questions"),
            np.empty((0, len(preferences.items)), bool),
        )
        if hold_out:
            questions, offers = asked_of_people(preferences, held_out, rng)
        else:
            questions, offers = questions_in(preferences, held_out, rng), Offers()
        place: Coordinates = {"dataset": name, "replicate": fold}
        return Trial(place, own_seed, preferences.part(~held_out), questions, no_theta, offers)

    trials = [trial(None, np.zeros(len(preferences.table), dtype=bool))]
    rng = generator(derive_seed(seed, name), "folds")
    if last_tasks:
        places, folds = 1 * ~last_of_each(preferences.block, last_tasks), 1
    elif hold_out:
        places = fold_of_each_entry(preferences.block, hold_out, folds, rng)
    else:
        places = fold_of_each_row(preferences, folds, rng)
    too_few = InputError(
        f"there is too little data for {folds} folds: each needs a comparison to answer and a "
        "preference to learn from. Set folds lower"
        if not last_tasks
        else f"the last {last_tasks} of each respondent's tasks hold no comparison to answer"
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
