"""One utility, fitted as if it were the only one possible."""

from dataclasses import dataclass

from robustpref.arrays import Bools, Floats, Ints
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.contributions import contributions
from robustpref.subsets.fitted.notes import degree_notes
from robustpref.subsets.fitted.protocol import Columns, Fitted, Reasons
from robustpref.subsets.fitted.term_tables import linear_terms, selected_terms
from robustpref.subsets.theta.records import Candidates, Selection
from robustpref.subsets.utility.linear import Linear, past_threshold


@dataclass(frozen=True, eq=False)
class LinearFit(Fitted):
    """Any lead is a verdict."""

    linear: Linear

    def verdicts(self, a: Bools, b: Bools) -> Ints:
        return self.linear.signs(a, b)

    def utility(self) -> Linear:
        return self.linear

    def terms(self) -> Columns:
        return linear_terms(self.preferences, self.linear)

    def explain(self, a: Bools, b: Bools, verdict: int) -> Reasons:
        return contributions(self, a, b)


@dataclass(frozen=True, eq=False)
class LogisticFit(LinearFit):
    """The weights are log-odds, and a verdict needs a probability above the threshold."""

    threshold: float

    def verdicts(self, a: Bools, b: Bools) -> Ints:
        return past_threshold(self.probability(a, b), self.threshold)

    def probability(self, a: Bools, b: Bools) -> Floats:
        return self.linear.probability(a, b)


@dataclass(frozen=True, eq=False)
class SelectedLinearFit(LinearFit):
    """On θ_map."""

    candidates: Candidates
    selection: Selection

    def terms(self) -> Columns:
        return selected_terms(self.preferences, self.selection)

    def notes(self) -> list[str]:
        return degree_notes(self.candidates)


def classify(
    method: str, preferences: Preferences, candidates: Candidates, selection: Selection, c: float
) -> SelectedLinearFit:
    from robustpref.subsets.baselines.svc import fit_svc  # A saved model needs no scikit-learn.

    linear = fit_svc(preferences, selection.theta, c)
    return SelectedLinearFit(method, preferences, linear, candidates, selection)
