"""A posterior over utilities, with verdicts that keep within an error."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.bayes.scores import unit_name
from robustpref.subsets.bayes.verdicts import Calibration, Rule, noticeable_gap
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.linear import contributions
from robustpref.subsets.fitted.notes import chain_notes, posterior_notes
from robustpref.subsets.fitted.protocol import Columns, Fitted, Reasons
from robustpref.subsets.fitted.term_tables import posterior_terms
from robustpref.subsets.utility.linear import Linear


@dataclass(frozen=True, eq=False)
class PosteriorFit(Fitted):
    posterior: Posterior
    rule: Rule
    max_error: float

    def verdicts(self, a: Bools, b: Bools) -> Ints:
        return self.rule.verdicts(*self.posterior.gaps(a, b))

    def verdicts_within(self, errors: Sequence[float], a: Bools, b: Bools) -> Ints:
        calibration, gaps = Calibration(self.posterior, self.rule.width), self.posterior.gaps(a, b)
        return np.array([calibration.rule(error).verdicts(*gaps) for error in errors])

    def probability(self, a: Bools, b: Bools) -> Floats:
        return self.posterior.gaps(a, b)[1]

    def utility(self) -> Linear:
        """The mean."""
        return Linear(self.posterior.theta, self.posterior.means * self.posterior.unit)

    def terms(self) -> Columns:
        return posterior_terms(self.preferences, self.posterior)

    def explain(self, a: Bools, b: Bools, verdict: int) -> Reasons:
        reasons = contributions(self, a, b, self.posterior.inclusion)
        if verdict:
            return reasons
        [lead], _ = self.posterior.gaps(a[None], b[None])
        why = f"A verdict needs a probability of {self.rule.cutoff:.0%}."
        if abs(lead) <= self.rule.width:
            size, width = np.array([abs(lead), self.rule.width]) * self.posterior.unit
            why = f"The gap of {size:.2g} is too small to notice: that takes {width:.2g}."
        return reasons._replace(reason=f"{why} {reasons.reason}")

    def posterior_for(self, purpose: str) -> Posterior:
        return self.posterior

    @property
    def unit_name(self) -> str:
        return unit_name(self.preferences)

    def promise(self) -> str:
        width = self.rule.width * self.posterior.unit
        return (
            f"Expect a verdict on {self.rule.expected_coverage:.0%} of random pairs of bundles "
            f"like yours, and at most {100 * self.max_error:g}% of verdicts to point the wrong "
            f"way. A gap under {width:.2g} {self.unit_name} counts as too small to notice."
        )

    def warnings(self) -> list[str]:
        return chain_notes(self.posterior)

    def notes(self) -> list[str]:
        return posterior_notes(self.preferences, self.posterior)


def calibrate(
    method: str,
    preferences: Preferences,
    posterior: Posterior,
    max_error: float,
    min_difference: float | None,
) -> PosteriorFit:
    rule = Calibration(posterior, noticeable_gap(posterior, min_difference)).rule(max_error)
    return PosteriorFit(method, preferences, posterior, rule, max_error)
