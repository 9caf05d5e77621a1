"""A fitted model's answers to a trial's questions."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from robustpref.core.arrays import Floats, Ints, Rows
from robustpref.subsets.data.folds import Offers
from robustpref.subsets.data.judgements import NOBODY
from robustpref.subsets.experiments.trial import MAX_ERRORS, Trial, Verdicts
from robustpref.subsets.fitted.protocol import Fitted, LackingError
from robustpref.subsets.theta.records import Selection


def answer(fitted: Fitted, trial: Trial) -> Verdicts:
    asked = trial.questions
    people = _told_apart(fitted, asked.respondents, len(asked.a))
    order = np.argsort(people, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(people[order])) + 1)
    parts = [_answers(_model_of(fitted, people[own]), asked.a[own], asked.b[own]) for own in groups]
    found = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    values, probability, within = (x[..., np.argsort(order)] if x.size else x for x in found)
    stuck = any(isinstance(part, Selection) and part.stuck for part in vars(fitted).values())
    return Verdicts(values, probability, within, shares=_shares(fitted, trial.offers), stuck=stuck)


def _told_apart(fitted: Fitted, respondents: Ints, size: int) -> Ints:
    """A model that pools people is asked everything at once."""
    named = respondents[respondents != NOBODY]
    personal = len(named) and fitted.of_person(int(named[0])) is not fitted
    return respondents if personal else np.full(size, NOBODY)


def _model_of(fitted: Fitted, person: Ints) -> Fitted:
    return fitted.of_person(int(person[0])) if len(person) and person[0] != NOBODY else fitted


def _answers(fitted: Fitted, a: Rows, b: Rows) -> tuple[Ints, Floats, Ints]:
    values, probability = fitted.verdicts(a, b), fitted.probability_if_any(a, b)
    probability = np.empty(0) if probability is None else probability
    return values, probability, fitted.verdicts_within(MAX_ERRORS, a, b)


def _shares(fitted: Fitted, offers: Offers) -> Floats:
    model_of = lru_cache(1)(lambda person: _model_of(fitted, np.array([person])))
    with suppress(LackingError):
        found = [model_of(person).shares(rows).mean(axis=0) for rows, person in offers.each()]
        return np.concatenate([np.empty(0), *found])
    return np.empty(0)
