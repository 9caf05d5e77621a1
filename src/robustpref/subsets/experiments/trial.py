"""One data set of an experiment, generated or read: what to learn from and what to answer."""

from dataclasses import dataclass, field

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.data.folds import Offers, Questions
from robustpref.subsets.data.preferences import Preferences

Coordinates = dict[str, str | int | float | None]

MAX_ERRORS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2)  # At which calibration is measured.


@dataclass(frozen=True)
class Trial:
    coordinates: Coordinates
    seed: int  # Passing it to `fit` gives the pipeline's model.
    preferences: Preferences
    questions: Questions
    true_theta: Bools  # Empty for a user's file.
    offers: Offers = field(default_factory=Offers)
    true_weights: Floats = field(default_factory=lambda: np.empty(0))  # Of those terms.


@dataclass(frozen=True)
class Verdicts:
    """What every method gives: per question, +1 for better, −1 for worse, 0 for undecided."""

    values: Ints
    # Empty for a method that has none:
    probability: Floats = field(default_factory=lambda: np.empty(0))
    # [MAX_ERRORS, question]
    by_max_error: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    warning: str = ""
    shares: Floats = field(default_factory=lambda: np.empty(0))  # Per row of the offers.
    stuck: bool = False  # They rest on a chain over θ that accepted no move.


@dataclass(frozen=True)
class Learning:
    """How a simulated interview went."""

    questions: Ints
    correctness: Floats  # With a verdict on every pair. NaN while no answer has told two apart.
