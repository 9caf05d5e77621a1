"""The terms and the notes of any method, for the library and the pipeline alike."""

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.subsets.bayes.findings import evidence, posterior_notes, posterior_terms
from robustpref.subsets.bayes.scores import is_skewed
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.findings import Columns, degree_notes, repair_notes, term_columns
from robustpref.subsets.learned import Learned

LEAST_PROBABILITY = 0.05  # Of the terms that are listed.


def term_table(learned: Learned) -> Columns | None:
    """The columns of `Model.terms`, and under `held` the terms themselves."""
    preferences = learned.preferences
    if learned.posterior:
        return posterior_terms(preferences, learned.posterior, LEAST_PROBABILITY)
    if learned.selection:
        columns = term_columns(preferences, learned.selection)
        columns["held"] = learned.selection.candidates
        selected = columns.pop("selected")
        return {
            name: np.array(values, object if name == "term" else None)[selected]
            for name, values in columns.items()
        }
    if learned.simplest:
        shares = learned.simplest.choices.mean(axis=0)
        theta, shares = learned.simplest.theta[shares > 0], shares[shares > 0]
        return _columns(preferences, theta, shares, np.full(len(theta), np.nan))
    if learned.linear:
        theta, weights = learned.linear.theta, learned.linear.weights
        return _columns(preferences, theta, np.full(len(theta), np.nan), weights)
    return None


def method_notes(learned: Learned) -> list[str]:
    notes = posterior_notes(learned.posterior) if learned.posterior else []
    stated = learned.preferences
    if learned.posterior and stated.kind == "scores" and is_skewed(stated.values):
        notes.append("A few scores lie far from the rest, so only the scores' order was used.")
    notes += degree_notes(learned.candidates)
    if learned.simplest is None:
        return notes + repair_notes(learned.preferences, learned.repair)
    if not learned.simplest.complete:
        n_found, n_terms = len(learned.simplest.choices), learned.simplest.choices[0].sum()
        notes.append(
            f"simplest_proofs cut the search short. Verdicts rest on the {n_found} simplest theta "
            f"found, of {n_terms} terms; others may be as simple, or simpler."
        )
    return notes


def _columns(preferences: Preferences, theta: Bools, shares: Floats, weights: Floats) -> Columns:
    return {
        "term": [describe(term, preferences.items) for term in theta],
        "held": theta,
        "size": theta.sum(axis=1),
        "probability": shares,
        "weight": weights,
        "evidence": evidence(preferences, theta),
    }
