"""The Gaussian process on its own: a probability for each pair, and no terms."""

from dataclasses import dataclass, replace
from functools import cached_property

from robustpref.core.arrays import Floats, Ints, Rows
from robustpref.subsets.fitted.directions import withheld
from robustpref.subsets.fitted.protocol import Fitted
from robustpref.subsets.utility.gp import GaussianProcess, Posterior
from robustpref.subsets.utility.linear import past_threshold


@dataclass(frozen=True, eq=False)
class GaussianFit(Fitted):
    process: GaussianProcess
    threshold: float
    survey_as_counts: bool = False  # As they were in format 2.

    def verdicts(self, a: Rows, b: Rows) -> Ints:
        return withheld(
            self.preferences, a, b, past_threshold(self.probability(a, b), self.threshold)
        )

    def probability(self, a: Rows, b: Rows) -> Floats:
        return self._posterior.probability(a, b)

    def means(self, alternatives: Rows) -> Floats:
        return self._posterior.means(alternatives)

    @cached_property
    def _posterior(self) -> Posterior:
        known = self.preferences
        if self.survey_as_counts:  # Without respondents, no weight is a survey weight.
            block = replace(known.block, respondents=known.block.respondents[:0])
            known = replace(known, block=block)
        return Posterior(known, self.process)
