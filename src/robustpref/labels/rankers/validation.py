"""Choosing among rankers on the training data."""

from collections.abc import Callable, Sequence

import numpy as np

from robustpref.core.seeds import generator
from robustpref.labels.metrics import kendall_tau
from robustpref.labels.rankers.local import Examples, Ranker

Learner = Callable[[Examples], Ranker]

_FOLDS = 5
_ENOUGH_ROWS = 2_000  # Past this, more folds only cost time.


def best_of(learners: Sequence[Learner], examples: Examples, seed: int) -> Ranker:
    """The one with the highest cross-validated τ, or the first such, fitted to all of the rows."""
    features, ranks, weights = examples = examples.informative()
    totals, validated = np.zeros(len(learners)), 0
    rows = generator(seed, "inner folds").permutation(len(ranks))
    for test in np.array_split(rows, min(_FOLDS, len(rows))):
        if not len(train := np.setdiff1d(rows, test)) or validated >= _ENOUGH_ROWS:
            break
        for i, learn in enumerate(learners):
            predicted = learn(examples.take(train)).local_models(features[test]).ranks
            totals[i] += weights[test].sum() * kendall_tau(predicted, ranks[test], weights[test])
        validated += len(test)
    return learners[int(totals.argmax())](examples)
