"""What a fit leaves behind, and the verdicts that follow from it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.errors import InputError
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.bayes.scores import is_skewed
from robustpref.subsets.bayes.verdicts import Rule
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.records import Candidates, GaussianProcess, Repair, Selection, Simplest
from robustpref.subsets.utility.linear import Linear, past_threshold
from robustpref.subsets.utility.terms import features

if TYPE_CHECKING:  # These load SciPy and HiGHS, which a saved `sparse` model does without.
    from robustpref.subsets.ror.dominance import Dominance
    from robustpref.subsets.utility import gp


@dataclass(frozen=True, eq=False)
class Learned:
    """The records of those stages that the method has."""

    preferences: Preferences
    posterior: Posterior | None = None
    rule: Rule | None = None
    process: GaussianProcess | None = None
    candidates: Candidates | None = None
    selection: Selection | None = None
    repair: Repair | None = None
    simplest: Simplest | None = None
    linear: Linear | None = None
    threshold: float | None = None  # On the probability, for the Gaussian process and the lasso.
    mistakes: int = 0

    def verdicts(self, a: Bools, b: Bools) -> Ints:
        if self.posterior and self.rule:
            return self.rule.verdicts(*self.posterior.gaps(a, b))
        if self.threshold is not None and (probability := self.probability(a, b)) is not None:
            return past_threshold(probability, self.threshold)
        if self.linear:
            return self.linear.signs(a, b)
        from robustpref.subsets.ror.dominance import unanimous

        return unanimous(self.orders, a, b)

    def probability(self, a: Bools, b: Bools) -> Floats | None:
        if self.posterior:
            return self.posterior.gaps(a, b)[1]
        if self.process:
            return self.gaussian.probability(a, b)
        return self.linear.probability(a, b) if self.linear and self.threshold else None

    def utility(self) -> Linear:
        """The posterior's mean, or the one fitted, or for dominance one of those that fit."""
        if self.posterior:
            return Linear(self.posterior.theta, self.posterior.means * self.posterior.unit)
        if self.process:
            raise InputError("gp has no terms to search by; fit with the method sparse")
        return self.linear or Linear(self.orders[0].theta, self.orders[0].cone.utility)

    def means(self, alternatives: Bools) -> Floats:
        """A utility for each, which no verdict goes against."""
        if self.process:
            return self.gaussian.means(alternatives)
        utility = self.utility()
        parts = np.array_split(alternatives, 1 + len(alternatives) // 500)
        return np.concatenate([features(part, utility.theta) @ utility.weights for part in parts])

    @property
    def unit_name(self) -> str:
        scored = self.preferences.kind == "scores" and not is_skewed(self.preferences.values)
        if self.posterior and scored:
            return "tiers" if self.preferences.tiers else "points"
        return "standard deviations" if self.posterior else "model units"

    @cached_property
    def gaussian(self) -> "gp.Posterior":
        from robustpref.subsets.utility import gp

        assert self.process
        return gp.Posterior(self.preferences, self.process)

    @cached_property
    def orders(self) -> "list[Dominance]":
        """One for each θ that must agree."""
        from robustpref.subsets.ror.dominance import Dominance

        assert self.repair
        whole = np.ones((1, len(self.repair.theta)), dtype=bool)
        choices = self.simplest.choices if self.simplest else whole
        return [
            Dominance(self.preferences, self.repair.theta[choice], self.repair.kept, self.mistakes)
            for choice in choices
        ]
