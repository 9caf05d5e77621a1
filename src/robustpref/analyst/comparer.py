"""What the report's script needs to judge any pair. It does the arithmetic again, in page.js."""

from typing import Any

import numpy as np

from robustpref.arrays import Bools, Ints, Rows, Signs
from robustpref.subsets.bayes.posterior import QUANTUM
from robustpref.subsets.data.alternatives import describe, for_users
from robustpref.subsets.data.attributes import Category, standing_alone
from robustpref.subsets.data.grading import FARTHEST, STEP, Grading
from robustpref.subsets.fitted.linear import LinearFit, LogisticFit
from robustpref.subsets.fitted.posterior import PosteriorFit
from robustpref.subsets.fitted.protocol import Fitted
from robustpref.subsets.utility.linear import TIE_WIDTH


def all_verdicts(fitted: Fitted, bundles: Rows) -> Ints:
    first, second = np.triu_indices(len(bundles), k=1)
    verdicts = np.zeros((len(bundles), len(bundles)), dtype=np.int64)
    verdicts[first, second] = fitted.verdicts(bundles[first], bundles[second])
    return verdicts - verdicts.T


def for_the_script(fitted: Fitted, bundles: Rows) -> dict[str, Any]:
    """A method that needs a solver gets a table of verdicts on those bundles instead."""
    preferences = fitted.preferences
    data: dict[str, Any] = {
        "items": preferences.items,
        # Per item: its group of radio buttons, or −1 for a box.
        "attributes": [
            place if isinstance(attribute, Category) else -1
            for place, attribute in enumerate(preferences.attributes)
            for _ in attribute.items
        ],
        "bundles": for_users(bundles).tolist(),
        "alone": np.flatnonzero(standing_alone(preferences.attributes)).tolist(),
        "grid": {"step": STEP, "farthest": FARTHEST},
    }
    if isinstance(fitted, PosteriorFit):
        posterior = fitted.posterior
        draws = {
            name: getattr(posterior, name).tolist()
            for name in ("lengths", "columns", "quanta", "blur", "bends")
        }
        rule = {"width": fitted.rule.width, "cutoff": fitted.rule.cutoff, "quantum": QUANTUM}
        return (
            data
            | _terms(fitted, posterior.terms, posterior.grading)
            | {"draws": draws, "rule": rule}
        )
    if isinstance(fitted, LinearFit):
        linear = fitted.linear
        threshold = fitted.threshold if isinstance(fitted, LogisticFit) else 0
        width = TIE_WIDTH * np.abs(linear.weights).max(initial=0)
        rule = {"width": width, "threshold": threshold}
        return (
            data
            | _terms(fitted, linear.theta, linear.grading)
            | {"weights": linear.weights.tolist(), "rule": rule}
        )
    names = [describe(bundle, preferences.attributes) for bundle in bundles]
    return {"items": names, "verdicts": all_verdicts(fitted, bundles).tolist()}


def _terms(fitted: Fitted, theta: Bools | Signs, grading: Grading) -> dict[str, Any]:
    """An item that must be absent is written as the complement of its place, ~place."""
    terms = [
        [*np.flatnonzero(row > 0).tolist(), *(~np.flatnonzero(row < 0)).tolist()] for row in theta
    ]
    scales = [
        {
            "place": s.place,
            "knots": s.knots.tolist(),
            "sign": s.sign,
            "direction": n.direction,
            "binary": n.binary,
        }
        for s, n in zip(grading.scales, fitted.preferences.numbers.values(), strict=True)
    ]
    return {"terms": terms, "scales": scales}
