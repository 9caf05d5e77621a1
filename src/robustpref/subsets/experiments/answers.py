"""A fitted model's answers to a trial's questions."""

import numpy as np

from robustpref.subsets.experiments.trial import MAX_ERRORS, Trial, Verdicts
from robustpref.subsets.fitted.protocol import Fitted


def answer(fitted: Fitted, trial: Trial) -> Verdicts:
    pairs = trial.questions.a, trial.questions.b
    values, probability = fitted.verdicts(*pairs), fitted.probability_if_any(*pairs)
    probability = np.empty(0) if probability is None else probability
    return Verdicts(values, probability, fitted.verdicts_within(MAX_ERRORS, *pairs))
