"""The paper's posterior over θ (§3.3): count the draws whose left-out weights are negligible."""

from math import inf, log

import numpy as np

from robustpref.core.arrays import Bools, Ints
from robustpref.core.seeds import generator
from robustpref.subsets.theta.chain import log_prior, metropolis, select
from robustpref.subsets.theta.records import Draws, Selection
from robustpref.subsets.utility.weights import Weights


class CountedLikelihood:
    def __init__(self, draws: Draws, n_terms: int) -> None:
        self.included = np.ones(n_terms, dtype=bool)
        self._draws = draws
        self._matches = self._matching()

    def gain(self, term: int) -> float:
        if self.included[term]:
            after = self._matches[self._negligible(self._matches, term)]
        else:
            after = self._matching(sparing=term)
        count = self._draws.counts[after].sum()
        return log(count / self._draws.counts[self._matches].sum()) if count else -inf

    def flip(self, term: int) -> None:
        self.included[term] ^= True
        self._matches = self._matching()

    def _matching(self, sparing: int | None = None) -> Ints:
        """The masks in which every left-out term, but for `sparing`, is negligible."""
        matches = np.arange(len(self._draws.counts))
        for term in np.flatnonzero(~self.included).tolist():
            if term != sparing:
                matches = matches[self._negligible(matches, term)]
        return matches

    def _negligible(self, masks: Ints, term: int) -> Bools:
        return self._draws.masks[masks, term // 8] & (0x80 >> term % 8) != 0


def sampled_theta(
    weights: Weights, draws: Draws, gamma: float, burn_in: int, steps: int, seed: int
) -> Selection:
    """θ_map is the best state that the chain visits."""
    likelihood = CountedLikelihood(draws, len(weights.theta))
    prior = log_prior(weights.theta, gamma)
    chain = metropolis(likelihood, prior, burn_in, steps, generator(seed, "theta_sampled"))
    return select(weights, chain, chain.best)
