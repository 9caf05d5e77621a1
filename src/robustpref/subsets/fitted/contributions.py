"""A lead as the sum of what each term adds to it."""

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.fitted.protocol import Fitted, Reasons, Record
from robustpref.subsets.utility.terms import gap

_LEAST_PROBABILITY = 0.1  # Less likely terms are summed into one line.


def contributions(fitted: Fitted, a: Bools, b: Bools, likely: Floats | None = None) -> Reasons:
    """`likely` is each term's probability of existing, if the family knows it."""
    utility = fitted.utility()
    shares = gap(utility.theta, a, b) * utility.weights
    shown = (shares != 0) & (True if likely is None else likely >= _LEAST_PROBABILITY)
    terms: list[Record] = [
        {
            "term": describe(utility.theta[j], fitted.preferences.items),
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
