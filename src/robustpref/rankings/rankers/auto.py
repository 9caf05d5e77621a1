"""The best of the other rankers, and of a blend of two, by inner cross-validation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from robustpref.arrays import Floats
from robustpref.rankings.limits import MAX_COEFFICIENTS
from robustpref.rankings.rankers.forest import Forest, forests
from robustpref.rankings.rankers.linear import Linear, n_coefficients
from robustpref.rankings.rankers.local import LocalModels, Ranker
from robustpref.rankings.rankers.nearest import Nearest
from robustpref.rankings.rankers.validation import Learner, best_of


def fit_auto(features: Floats, ranks: Floats, sizes: Sequence[int], seed: int) -> Ranker:
    learners: list[Learner] = [*forests(seed), partial(Nearest, sizes=sizes, seed=seed)]
    if n_coefficients(features, ranks) <= MAX_COEFFICIENTS:
        learners += [partial(Stacked, seed=seed), Linear]
    return best_of(learners, features, ranks, seed)


class Stacked:
    """A forest that also sees the linear model's log-strengths, and so can split obliquely."""

    choice = "forest on linear"

    def __init__(self, features: Floats, ranks: Floats, *, seed: int) -> None:
        self._linear = Linear(features, ranks)
        self._forest = Forest(self._extended(features), ranks, leaf_size=1, seed=seed)

    def local_models(self, features: Floats) -> LocalModels:
        return replace(self._forest.local_models(self._extended(features)), choice=self.choice)

    def _extended(self, features: Floats) -> Floats:
        return np.hstack([features, self._linear.log_strengths(features)])
