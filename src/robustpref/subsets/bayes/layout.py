"""The arrays that the compiled sampler works on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from robustpref.arrays import Bools, Floats, Ints

Flags = NDArray[np.float32]  # 0 and 1, in the type that multiplies fastest.

PAIRS, CHOICES, SCORES = range(3)
WIN, TIE = range(2)  # The levels of a pair...
BEST, WORST = range(2)  # ...and of a choice.

# The entries of `Chain.settings`, which are logarithms but for the lapse's logit and the bends.
# RESCALE holds nothing: it stands for the move that changes the scale of everything at once.
NOISE, LAPSE, TIE_WIDTH, ITEM_SCALE, INTERACTION_RATIO, RESCALE, BEND_SCALE, FIRST_BEND = range(8)

# `Chain.steps` has an entry for each of those, and then this one.
LEAPFROG = FIRST_BEND + 1


class Observations(NamedTuple):
    """Distinct judgements. Each concerns one alternative, two, or the several of a choice."""

    kind: int
    held: Flags  # [item, alternative]
    starts: Ints  # Where each observation begins in `members`, and where the last ends.
    members: Ints  # The winner, or the one that was picked, comes first.
    levels: Ints  # WIN or TIE, BEST or WORST, or which score.
    counts: Floats
    emphasis: Floats  # How much each one narrows the posterior. It shapes proposals alone.
    guesses: Floats  # The chance of this answer from a judge who does not look.
    bounds: Floats  # [level, 2]: the interval of standardised scores that a level stands for.
    knots: Floats  # Where the scale of the scores may bend.
    width: float  # That of a typical tier; for pairs, 1 if there are ties.


class Proposals(NamedTuple):
    """Where new terms come from."""

    item_keys: Ints  # Random. A term is known by the exclusive or of its items' keys.
    n_sets: Floats  # By size: how many terms exist...
    size_chances: Floats  # ...and how often a blind proposal has that size.
    shortlist: Bools  # Terms that are proposed more often.
    shortlist_keys: Ints


class Chain(NamedTuple):
    """One chain's state. The per-term arrays have room to grow, and `n_terms[0]` are in use.

    The constant comes first, then the single items, then the interactions.
    """

    n_terms: Ints
    terms: Bools
    sizes: Ints
    keys: Ints
    features: Flags  # [term, alternative]
    weights: Floats
    gram: Floats  # What the observations say about pairs of terms, before scaling by the noise.
    covariance: Floats  # Roughly that of the weights. It shapes proposals, and nothing else.
    settings: Floats
    abundances: Floats  # By size, the logarithm of roughly how many terms to expect.
    utilities: Floats
    slopes: Floats  # Of the log-likelihood, along each utility.
    fit: Floats  # The log-likelihood, as its only entry.
    cuts: Floats  # [level, 3]: its interval in units of noise, and 1 − exp(−width).
    steps: Floats
