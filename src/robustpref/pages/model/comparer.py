"""What the report's script needs to judge pairs and simulate markets. It repeats the arithmetic."""

from typing import Any

import numpy as np

from robustpref.core.arrays import Bools, Ints, Rows, Signs
from robustpref.models.stored.documents import in_base64
from robustpref.subsets.bayes.posterior import ENDS, QUANTUM
from robustpref.subsets.bayes.scores import choice_noise
from robustpref.subsets.data.alternatives import describe, for_users
from robustpref.subsets.data.attributes import Category, standing_alone, with_columns
from robustpref.subsets.data.grading import FARTHEST, STEP, Grading
from robustpref.subsets.fitted.hierarchical import HierarchicalFit
from robustpref.subsets.fitted.linear import LinearFit, LogisticFit
from robustpref.subsets.fitted.opinions import LEAST_SIDE
from robustpref.subsets.fitted.posterior import PosteriorFit
from robustpref.subsets.fitted.protocol import Fitted
from robustpref.subsets.people.basis import GRAIN
from robustpref.subsets.queries.explain import OPINIONS
from robustpref.subsets.queries.market import usual_values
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
            for name in ("lengths", "columns", "quanta", "blur", "bends", "noise", "lapse")
        }
        rule = {"width": fitted.rule.width, "cutoff": fitted.rule.cutoff, "quantum": QUANTUM}
        data |= _terms(fitted, posterior.terms, posterior.grading) | _people(fitted)
        return data | {"draws": draws, "rule": rule, "market": _market(fitted)}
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


def _market(fitted: PosteriorFit) -> dict[str, Any]:
    preferences = fitted.preferences
    attributes = [
        {
            "name": attribute.name,
            "start": own.start,
            "kind": "box" if attribute.adds_to_size else type(attribute).__name__.lower(),
            "values": usual_values(attribute, preferences.bundles[:, own.start]),
        }
        for attribute, own in with_columns(preferences.attributes)
        if not attribute.stands_alone
    ]
    return {"attributes": attributes, "noise": float(choice_noise(preferences)), "ends": ENDS}


def _people(fitted: PosteriorFit) -> dict[str, Any]:
    """Without their ids, and in an order that does not give those away."""
    if not isinstance(fitted, HierarchicalFit):
        return {}
    people = fitted.people
    weights, _, lapse = people.sample
    order = np.lexsort(weights[0].T)
    found = {
        "grains": in_base64(weights[:, order] / GRAIN),
        "masses": in_base64(people.masses[people.sampled][:, order]),
        "noise": people.noise[order].tolist(),
        "lapse": lapse.tolist(),
        "change": (people.basis.change * GRAIN).tolist(),
        "sure": 1 - fitted.max_error,
        "sureMajority": fitted.sure_majority,
        "leastSide": LEAST_SIDE,
        "opinions": OPINIONS,
    }
    return {"people": found}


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
