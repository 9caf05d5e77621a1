"""One data set of an experiment, generated or read: what to learn from and what to answer."""

from dataclasses import dataclass

from robustpref.arrays import Bools, Ints
from robustpref.subsets.preferences import Preferences

Coordinates = dict[str, str | int | float | None]


@dataclass(frozen=True)
class Questions:
    a: Bools
    b: Bools
    answers: Ints  # Per pair, how often a was in truth better, worse and tied.


@dataclass(frozen=True)
class Trial:
    coordinates: Coordinates
    seed: int  # Passing it to `fit` gives the pipeline's model.
    preferences: Preferences
    questions: Questions
    true_theta: Bools  # Empty for a user's file.
    notes: tuple[str, ...] = ()  # How that file was read.


@dataclass(frozen=True)
class Terms:
    """The θ of any stage that has chosen one."""

    theta: Bools


@dataclass(frozen=True)
class Verdicts:
    """What every method gives: per question, +1 for better, −1 for worse, 0 for undecided."""

    values: Ints
