"""One utility, fitted as if it were the only one possible."""

from dataclasses import dataclass

import numpy as np

from robustpref.core.arrays import Floats, Ints, Rows
from robustpref.subsets.data.alternatives import describe_term
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.directions import WITHHELD, withheld
from robustpref.subsets.fitted.notes import degree_notes, selection_notes
from robustpref.subsets.fitted.protocol import Columns, Fitted, Reasons, Record
from robustpref.subsets.fitted.term_tables import linear_terms, selected_terms
from robustpref.subsets.theta.records import Candidates, Selection
from robustpref.subsets.utility.linear import Linear, past_threshold

_LEAST_PROBABILITY = 0.1  # An explanation sums less likely terms into one line.


@dataclass(frozen=True, eq=False)
class LinearFit(Fitted):
    """Any lead is a verdict."""

    linear: Linear

    def verdicts(self, a: Rows, b: Rows) -> Ints:
        return withheld(self.preferences, a, b, self._favoured(a, b))

    def _favoured(self, a: Rows, b: Rows) -> Ints:
        return self.linear.signs(a, b)

    def utility(self) -> Linear:
        return self.linear

    def terms(self) -> Columns:
        return linear_terms(self.preferences, self.linear)

    def explain(self, a: Rows, b: Rows, verdict: int) -> Reasons:
        reasons = contributions(self, a, b)
        if verdict != self._favoured(a[None], b[None])[0]:
            return reasons._replace(reason=f"{WITHHELD} {reasons.reason}")
        return reasons


@dataclass(frozen=True, eq=False)
class LogisticFit(LinearFit):
    """The weights are log-odds, and a verdict needs a probability above the threshold."""

    threshold: float

    def _favoured(self, a: Rows, b: Rows) -> Ints:
        return past_threshold(self.probability(a, b), self.threshold)

    def probability(self, a: Rows, b: Rows) -> Floats:
        return self.linear.probability(a, b)


@dataclass(frozen=True, eq=False)
class SelectedLinearFit(LinearFit):
    """On θ_map."""

    candidates: Candidates
    selection: Selection

    def terms(self) -> Columns:
        return selected_terms(self.preferences, self.selection)

    def notes(self) -> list[str]:
        return [
            *self.warnings(),
            *degree_notes(self.preferences, self.candidates),
            *selection_notes(self.preferences, self.selection),
        ]


def classify(
    method: str, preferences: Preferences, candidates: Candidates, selection: Selection, c: float
) -> SelectedLinearFit:
    from robustpref.subsets.baselines.svc import fit_svc  # A saved model needs no scikit-learn.

    linear = fit_svc(preferences, selection.theta, c)
    return SelectedLinearFit(method, preferences, linear, candidates, selection)


def contributions(fitted: Fitted, a: Rows, b: Rows, likely: Floats | None = None) -> Reasons:
    """What each term adds to the lead. `likely` is its probability of existing, if known."""
    utility = fitted.utility()
    first, second = utility.features(pair := np.array([a, b]))
    shares = (first - second) * utility.weights
    for curve in utility.curves:
        [own] = np.flatnonzero((utility.theta == (np.arange(len(a)) == curve.place)).all(axis=1))
        shares[own] += np.subtract(*curve(utility.grading(pair)))
    shown = (shares != 0) & (True if likely is None else likely >= _LEAST_PROBABILITY)
    terms: list[Record] = [
        {
            "term": describe_term(utility.theta[j], fitted.preferences.attributes),
            "contribution": float(shares[j]),
            "probability": None if likely is None else float(likely[j]),
        }
        for j in sorted(np.flatnonzero(shown), key=lambda j: -abs(shares[j]))
    ]
    if rest := float(shares[~shown].sum()):
        terms.append(
            {"term": "all unlikely interactions", "contribution": rest, "probability": None}
        )
    return Reasons(f"What each term adds to the first one's lead, in {fitted.unit_name}:", terms)
