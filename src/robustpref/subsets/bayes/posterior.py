"""The posterior as a set of draws, and what follows from them. Nothing here needs the sampler."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.utility.terms import features

# Weights are whole multiples of this. Their sums are then exact in any order, so that a verdict
# cannot depend on what else was asked, or on the machine.
QUANTUM = 2.0**-12
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Posterior:
    """Utilities are in standard deviations: of the scores, or else of the reference's utility."""

    theta: Bools  # Every term that a draw holds: the constant, the single items, the interactions.
    lengths: Ints  # How many of them each draw holds...
    columns: Ints  # ...which...
    quanta: Ints  # ...and their weights.
    reference: Bools  # Random alternatives like the user's.
    noise: Floats  # Per draw: the scale of the judge's logistic noise...
    lapse: Floats  # ...the share of answers that are guesses...
    blur: Floats  # ...the scale of what the terms may miss in a gap...
    tier_cuts: Floats  # ...and the utilities that part the tiers.
    tier_scores: Floats  # Rising. Empty unless the judgements were tiers.
    tie_width: float  # The gap at which the judge begins to notice. 0 if nothing shows it.
    spread: float  # The standard deviation of the utility over the reference.
    unit: float  # Of the user's scores, or 1.
    disagreement: float  # R-hat.
    fullness: float  # The mean share of the room for interactions that was in use.

    @cached_property
    def weights(self) -> Floats:
        """[term, draw]"""
        weights = np.zeros((len(self.theta), len(self.lengths)))
        weights[self.columns, self._owners] = self.quanta * QUANTUM
        return weights

    @property
    def inclusion(self) -> Floats:
        return np.bincount(self.columns, minlength=len(self.theta)) / len(self.lengths)

    @property
    def means(self) -> Floats:
        return np.bincount(self.columns, self.quanta) * QUANTUM / len(self.lengths)

    @property
    def _owners(self) -> Ints:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    def weights_of(self, term: int) -> Floats:
        """In the draws that hold it."""
        return self.quanta[self.columns == term] * QUANTUM

    def leads(self, a: Bools, b: Bools) -> Floats:
        """The mean lead alone, which is quicker."""
        return (features(a, self.theta) - features(b, self.theta)) @ self.means

    def utilities(self, alternatives: Bools) -> Floats:
        """[alternative, draw]"""
        held = features(alternatives, self.theta)
        used = held.any(axis=0)
        return held[:, used] @ self.weights[used]

    def gaps(self, a: Bools, b: Bools) -> tuple[Floats, Floats]:
        """Per pair: the mean lead of a over b, and the probability that it leads."""
        lead, chance = np.empty(len(a)), np.empty(len(a))
        step = _CELLS_AT_ONCE // max(self.weights.shape)
        alternatives, index = distinct(np.vstack([a, b]))
        if len(alternatives) > _CELLS_AT_ONCE // len(self.lengths):
            halves = zip(np.array_split(a, 2), np.array_split(b, 2), strict=True)
            lead, chance = np.hstack([self.gaps(*half) for half in halves])
            return lead, chance
        # Many pairs are often of few alternatives.
        parts = np.array_split(alternatives, 1 + len(alternatives) // step)
        utilities, ends = np.vstack(list(map(self.utilities, parts))), index.reshape(2, -1)
        for start in range(0, len(a), step):
            first, second = ends[:, (part := slice(start, start + step))]
            lead[part], chance[part] = self.summarise(utilities[first] - utilities[second])
        return lead, chance

    def summarise(self, gaps: Floats) -> tuple[Floats, Floats]:
        """The same from a row of draws per pair."""
        return gaps.mean(axis=1), (1 + np.tanh(gaps / (2 * self.blur)).mean(axis=1)) / 2

    def tier_ranges(self, alternatives: Bools, error: float) -> Ints:
        """Per alternative: its lowest, middle and highest tier, with `error` left outside."""
        places = np.empty((len(alternatives), 3), np.int64)
        for row, alternative in enumerate(alternatives):
            margins = self.tier_cuts.T - self.utilities(alternative[None])
            at_most = (1 + np.tanh(margins / (2 * self.noise)).mean(axis=1)) / 2
            places[row] = np.searchsorted(at_most, [error / 2, 0.5, 1 - error / 2])
        return places
