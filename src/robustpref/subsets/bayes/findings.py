"""What a posterior has to say beside its verdicts."""

import numpy as np

from robustpref.arrays import Bools, Ints
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.findings import Columns
from robustpref.subsets.utility.terms import features

MOST_DISAGREEMENT = 1.1
_NEARLY_FULL = 0.95


def posterior_notes(posterior: Posterior) -> list[str]:
    notes = []
    if posterior.disagreement > MOST_DISAGREEMENT:
        notes.append(
            f"The chains disagree (R-hat {posterior.disagreement:.2f}), so the probabilities are "
            "rough. Raise sparse_sweeps."
        )
    if posterior.fullness > _NEARLY_FULL:
        notes.append("The data ask for more interactions than the model has room for.")
    return notes


def posterior_terms(preferences: Preferences, posterior: Posterior, least: float) -> Columns:
    """A row per term of at least that probability. Its weight is given that it exists."""
    [shown] = ((posterior.inclusion >= least) & posterior.theta.any(axis=1)).nonzero()
    weights = [posterior.weights_of(term) * posterior.unit for term in shown.tolist()]
    means = np.array([each.mean() for each in weights])
    low, high = np.reshape([np.quantile(each, [0.025, 0.975]) for each in weights], (-1, 2)).T
    return {
        "term": [describe(term, preferences.items) for term in posterior.theta[shown]],
        "held": posterior.theta[shown],
        "size": posterior.theta[shown].sum(axis=1),
        "probability": posterior.inclusion[shown],
        "sign": np.sign(means).astype(np.int64),
        "weight": means,
        "low": low,
        "high": high,
        "evidence": evidence(preferences, posterior.theta[shown]),
    }


def evidence(preferences: Preferences, theta: Bools) -> Ints:
    """Per term: the comparisons in which only one side holds it, or else the scored rows that hold
    it or lack it, whichever are fewer."""
    held = features(preferences.table, theta).astype(bool)
    if preferences.kind == "scores":
        return np.minimum(held.sum(axis=0), (~held).sum(axis=0))
    ends, outcomes = preferences.comparisons()
    return outcomes.sum(axis=1) @ (held[ends[:, 0]] != held[ends[:, 1]])
