"""The arrays that the sampler works on."""

from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.bayes.chain.layout import Grades, Observations


class Panel(NamedTuple):
    """Everybody's answers, one person after another. No two people share an alternative."""

    answers: Observations  # Each has a level of its own, unless they are choices.
    observations: Ints  # Per person, and then for the end: where theirs begin...
    alternatives: Ints  # ...and the same for these.
    features: Grades  # Person by person, [weight, alternative] in a row.
    earliness: Floats  # Per alternative: how early its task came, with a mean of 0. Or else empty.
    by_chance: Floats  # Per person: the log-likelihood if they only guess.
    directed: Ints  # The weights that have a floor...
    outweighs: Floats  # ...and [one of those, interaction], as in `Basis`.
    softness: float  # How far from its floor a slope begins to bend toward it.
    habit: int  # The setting that is each person's own: a rater's noise, a tie's width, or −1.


class Persons(NamedTuple):
    """The state of a chain, with a row per person."""

    weights: Floats  # Before any floor.
    scales: Floats  # Normal in the prior. They set the `consistencies`.
    segments: Ints
    habits: Floats  # A logarithm, as in the settings of `sparse`.
    attentive: Bools  # Or else they guess, whatever their weights.
    fits: Floats  # The log-likelihood.


class Judging(NamedTuple):
    """What the likelihood needs besides the weights."""

    habits: Floats
    lapse: float  # The share of an attentive person's answers that are guesses.
    learning: float  # The logarithm of a task's noise rises by this times its earliness.


class Position(NamedTuple):
    """A point of a Hamiltonian path, or a momentum. The population is along a `Frame`'s axes."""

    standings: Floats  # [axis and then consistency, person]. They are standard normal in the prior.
    offsets: Floats  # [segment, axis], in the same units.
    centre: Floats
    root: Floats  # The covariance's Cholesky factor.
    spread: Floats  # Of the consistencies, as its only entry.


class Conditioning(NamedTuple):
    """What the target density is conditional on, which stays the same along a trajectory."""

    judging: Judging
    segments: Ints
    attentive: Bools
    axes: Floats  # [weight, axis]
    centre_precision: Floats  # The rest is the population's prior.
    offset_precision: float
    spread_precision: float
    powers: Floats  # Of the root's diagonal, in its density.
    freedom: float
    reach: float


def consistencies(scales: Floats) -> Floats:
    """What a person's draw of the population is multiplied by, from 0 to 2. No answers could bound
    it from above for someone who never slips, and a few such people would then set every mean."""
    return 2 / (1 + np.exp(-2 * scales.clip(-30, 30)))
