"""The terms in each kind of record, as a table with the user's names."""

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints, Signs
from robustpref.subsets.bayes.posterior import LEAST_INCLUSION, Posterior
from robustpref.subsets.data.alternatives import describe_term
from robustpref.subsets.data.attributes import Category, with_columns
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.protocol import Columns
from robustpref.subsets.theta.records import Selection, Simplest
from robustpref.subsets.utility.linear import Linear
from robustpref.subsets.utility.terms import differences, features


def candidate_terms(preferences: Preferences, selection: Selection) -> Columns:
    theta = selection.candidates
    evidence = preferences.counts @ (differences(preferences, theta) != 0)
    numbers = {"probability": selection.inclusion, "weight": selection.weights}
    return _table(preferences, theta, selected=selection.selected, **numbers, evidence=evidence)


def selected_terms(preferences: Preferences, selection: Selection) -> Columns:
    columns = candidate_terms(preferences, selection)
    selected = columns.pop("selected")
    return {
        name: np.array(values, object if name == "term" else None)[selected]
        for name, values in columns.items()
    }


def simplest_terms(preferences: Preferences, simplest: Simplest) -> Columns:
    shares = simplest.choices.mean(axis=0)
    theta, shares = simplest.theta[shares > 0], shares[shares > 0]
    return _table(preferences, theta, probability=shares, weight=np.full(len(theta), np.nan))


def linear_terms(preferences: Preferences, linear: Linear) -> Columns:
    unknown = np.full(len(linear.theta), np.nan)
    return _table(preferences, linear.theta, probability=unknown, weight=linear.weights)


def posterior_terms(preferences: Preferences, posterior: Posterior) -> Columns:
    """A term's weight is given that it exists."""
    [shown] = ((posterior.inclusion >= LEAST_INCLUSION) & posterior.theta.any(axis=1)).nonzero()
    contrasts = _contrasts(preferences, posterior)
    weights = [
        (contrasts[term] if term in contrasts else posterior.weights_of(term)) * posterior.unit
        for term in shown.tolist()
    ]
    means = np.array([each.mean() for each in weights])
    low, high = np.reshape([np.quantile(each, [0.025, 0.975]) for each in weights], (-1, 2)).T
    numbers = {"sign": means, "weight": means, "low": low, "high": high}
    theta, inclusion = posterior.terms[shown], posterior.inclusion[shown]
    return _table(preferences, theta, probability=inclusion, **numbers)


def _contrasts(preferences: Preferences, posterior: Posterior) -> dict[int, Floats]:
    """By term, the draws of a category's values less their average. The data cannot show a level
    that all of them share. The option of none is then measured from a bundle of such averages."""
    singles = np.flatnonzero(posterior.theta.sum(axis=1) == 1)
    terms = singles[np.argsort(posterior.theta[singles].argmax(axis=1))]
    contrasts, base = dict[int, Floats](), np.zeros(len(posterior.lengths))
    for attribute, own in sorted(
        with_columns(preferences.attributes), key=lambda e: e[0].stands_alone
    ):
        if isinstance(attribute, Category) or attribute.stands_alone:
            draws = np.array(list(map(posterior.weights_of, terms[own])))
            level = base if attribute.stands_alone else draws.mean(axis=0)
            contrasts |= dict(zip(terms[own].tolist(), draws - level, strict=True))
            base = base + level
    return contrasts


def _table(
    preferences: Preferences, theta: Bools | Signs, **columns: Bools | Floats | Ints
) -> Columns:
    """Unless it is given, a term's `evidence` is the number of judgements that bear on it."""
    if "evidence" not in columns:
        held = features(preferences.scaled(preferences.table), theta)
        columns["evidence"] = preferences.block.evidence(held)
    columns |= _per_unit(preferences, theta, columns)
    if "sign" in columns:
        columns["sign"] = np.sign(columns["weight"]).astype(np.int64)
    names = [describe_term(term, preferences.attributes) for term in theta]
    return {"term": names, "held": theta, "size": (theta != 0).sum(axis=1), **columns}


def _per_unit(preferences: Preferences, theta: Bools | Signs, columns: Columns) -> Columns:
    """A number's own weight is for its whole range. The user gets it per unit of the number."""
    lengths, lone = np.ones(len(theta)), np.count_nonzero(theta, axis=1) == 1
    for scale in preferences.scaled.scales:
        lengths[lone & (theta[:, scale.place] != 0)] = scale.length or scale.sign
    found = {"weight": columns["weight"] / lengths}
    if preferences.numbers:
        found["span"] = np.abs(lengths)
    if "low" in columns:
        found["low"], found["high"] = np.sort(
            [columns[end] / lengths for end in ("low", "high")], axis=0
        )
    return found
