"""The best of the other rankers, and of a blend of two, by inner cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.labels.limits import MAX_COEFFICIENTS
from robustpref.labels.rankers.forest import Forest, forests, grow_forest
from robustpref.labels.rankers.linear import Linear, fit_linear, n_coefficients
from robustpref.labels.rankers.local import Examples, LocalModels, Ranker
from robustpref.labels.rankers.nearest import fit_nearest
from robustpref.labels.rankers.validation import Learner, best_of


def fit_auto(examples: Examples, sizes: Sequence[int], seed: int) -> Ranker:
    learners: list[Learner] = [*forests(seed), partial(fit_nearest, sizes=sizes, seed=seed)]
    if n_coefficients(examples) <= MAX_COEFFICIENTS:
        learners += [partial(fit_stacked, seed=seed), fit_linear]
    return best_of(learners, examples, seed)


@dataclass(frozen=True)
class Stacked(Ranker):
    """A forest that also sees the linear model's log-strengths, and so can split obliquely."""

    linear: Linear
    forest: Forest

    def local_models(self, features: Floats) -> LocalModels:
        models = self.forest.local_models(_extended(features, self.linear))
        return replace(models, choice=self.choice)


def fit_stacked(examples: Examples, seed: int) -> Stacked:
    linear = fit_linear(examples)
    extended = examples._replace(features=_extended(examples.features, linear))
    return Stacked("forest on linear", linear, grow_forest(extended, leaf_size=1, seed=seed))


def _extended(features: Floats, linear: Linear) -> Floats:
    return np.hstack([features, linear.log_strengths(features)])
