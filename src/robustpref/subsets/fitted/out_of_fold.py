"""Fit a posterior without each fifth of the judgements in turn, and let it judge that fifth."""

import numpy as np

from robustpref.core.arrays import Ints
from robustpref.core.errors import InputError
from robustpref.core.seeds import derive_seed, generator
from robustpref.subsets.bayes.inference import fit_posterior
from robustpref.subsets.data.judgements import NOBODY
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.new_answers import OutOfFold, OutOfFoldPeople
from robustpref.subsets.people.inference import fit_people
from robustpref.subsets.people.respondents import refuse_without_people

_FOLDS = 5
_CHAINS = 2
_LEAST_UNITS = 10
_ENOUGH_ENTRIES = 5_000  # Held out. Further folds would hardly narrow the margin.
_MOST_REPEATS, _ENOUGH_PAIRS = 3, 600
_MOST_PAIRS = 10_000  # Per fold.


def predict_out_of_fold(
    preferences: Preferences, interactions: bool, sweeps: int, seed: int
) -> OutOfFold:
    block, table, rng = preferences.block, preferences.table, generator(seed, "out of fold")
    units, labels = independent_units(preferences), distinct(table)[1]
    if units.max() + 1 < _LEAST_UNITS:
        raise InputError(
            f"calibration held_out needs at least {_LEAST_UNITS} different {block.held_out_noun} "
            f"to hold out, but there are {units.max() + 1}"
        )
    parts: list[tuple[np.ndarray, ...]] = []
    for repeat in range(_MOST_REPEATS):
        folds = rng.permutation(units.max() + 1)[units] % _FOLDS
        for fold in (f for f in range(_FOLDS) if (folds < f).sum() < _ENOUGH_ENTRIES):
            own_seed = derive_seed(seed, "out of fold", repeat, fold)
            known = preferences.part(folds != fold)
            posterior = fit_posterior(known, interactions, _CHAINS, sweeps, budget=1, seed=own_seed)
            ends, outcomes = block.test_comparisons(folds == fold, rng)
            asked = rng.permutation(np.flatnonzero(labels[ends[:, 0]] != labels[ends[:, 1]]))
            ends, outcomes = ends[asked[:_MOST_PAIRS]], outcomes[asked[:_MOST_PAIRS]]
            parts.append((*posterior.gaps(*table[ends.T]), outcomes, units[ends]))
        # Two ratings meet only within a fold, so among few, other folds bring other pairs.
        if block.question_size > 1 or sum(len(part[0]) for part in parts) >= _ENOUGH_PAIRS:
            break
    return OutOfFold(*map(np.concatenate, zip(*parts, strict=True)))


def predict_peoples_tasks(
    preferences: Preferences,
    correlated: bool,
    drift: bool,
    segments: int | None,
    sweeps: int,
    seed: int,
) -> OutOfFoldPeople:
    """The same for `hierarchical`. Each person keeps most of their tasks."""
    refuse_without_people(preferences)
    block, table, rng = preferences.block, preferences.table, generator(seed, "out of fold")
    units, folds = (
        independent_units(preferences),
        rng.permutation(len(block))[block.owners] % _FOLDS,
    )
    for_everyone, for_each, stated = [], [], []
    for fold in (f for f in range(_FOLDS) if (folds < f).sum() < _ENOUGH_ENTRIES):
        own_seed, known = derive_seed(seed, "out of fold", fold), preferences.part(folds != fold)
        found = fit_people(
            known, correlated, drift, segments, _CHAINS, sweeps, budget=1, seed=own_seed
        )
        ends, outcomes = block.own_comparisons(folds == fold, rng)
        whose = block.respondents[block.owners[ends[:, 0]]]
        for person in np.unique(whose[whose != NOBODY]):
            own = whose == person
            pairs = table[ends[own].T]
            for_everyone.append(found.posterior.gaps(*pairs))
            for_each.append(found.people.of_person(person, found.posterior).gaps(*pairs))
            stated.append((outcomes[own], units[ends[own]]))
    if not stated:
        raise InputError("calibration held_out needs more answers from each respondent")
    rest = [*map(np.concatenate, zip(*stated, strict=True))]
    return OutOfFoldPeople(
        *(OutOfFold(*np.hstack(gaps), *rest) for gaps in (for_everyone, for_each))
    )


def independent_units(preferences: Preferences) -> Ints:
    """Per entry, from 0: its respondent if there are enough, or else what folds keep together."""
    block = preferences.block
    people = block.respondents[block.owners]
    if len(set(people.tolist()) - {NOBODY}) < _LEAST_UNITS:
        people = block.fold_units(distinct(preferences.table)[1])
    return np.unique(people, return_inverse=True)[1]
