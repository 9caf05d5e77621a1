"""Neighbours weighted by how often they share a leaf of extremely randomised trees."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.ensemble import ExtraTreesRegressor

from robustpref.arrays import Floats
from robustpref.rankings.rankers.local import (
    LocalModels,
    Neighbourhoods,
    Ranker,
    Standardiser,
    informative,
)
from robustpref.rankings.rankers.validation import Learner, best_of

_TREES = 100
_LEAF_SIZES = (1, 5)
_MAX_LABELS_BY_PAIR = 24  # Past this the trees learn ranks, since pairs grow quadratically.


def fit_forest(features: Floats, ranks: Floats, seed: int) -> Ranker:
    return best_of(forests(seed), features, ranks, seed)


def forests(seed: int) -> list[Learner]:
    return [partial(Forest, leaf_size=size, seed=seed) for size in _LEAF_SIZES]


class Forest:
    def __init__(self, features: Floats, ranks: Floats, *, leaf_size: int, seed: int) -> None:
        features, ranks = informative(features, ranks)
        self.choice = f"forest, leaf size {leaf_size}"
        self._standardise = Standardiser(features)  # The trees work in single precision.
        self._trees = ExtraTreesRegressor(
            _TREES, min_samples_leaf=leaf_size, random_state=seed % 2**32
        ).fit(self._standardise(features), _targets(ranks))
        members = self._leaves(features).T.tocsr()
        self._shares = members.multiply(1 / np.maximum(members.sum(axis=1), 1)[:, None]).tocsr()
        # Equal rankings are merged, which shortens every neighbourhood.
        distinct, kinds = np.unique(np.nan_to_num(ranks), axis=0, return_inverse=True)
        self._rankings = np.where(distinct > 0, distinct, np.nan)
        self._kinds = csr_array((np.ones(len(ranks)), (np.arange(len(ranks)), kinds.ravel())))

    def local_models(self, features: Floats) -> LocalModels:
        weights = self._leaves(features) @ self._shares
        # They sum to Kish's effective sample size, so that K equal weights count as K rankings.
        scale = weights.sum(axis=1) / weights.power(2).sum(axis=1)
        merged = (weights.multiply(scale[:, None]).tocsr() @ self._kinds).sorted_indices()
        starts, members = merged.indptr.astype(np.int64), merged.indices.astype(np.int64)
        found = Neighbourhoods(self._rankings, starts, members, merged.data)
        return LocalModels.around(found, self.choice)

    def _leaves(self, features: Floats) -> csr_array:
        """A row per row, with a 1 at its leaf of each tree."""
        points = np.clip(self._standardise(features), -1e30, 1e30).astype(np.float32, order="C")
        trees = [estimator.tree_ for estimator in self._trees.estimators_]
        offsets = np.cumsum([0, *(tree.node_count for tree in trees)])
        leaves = np.column_stack([tree.apply(points) for tree in trees]) + offsets[:-1]
        entries = np.ones(leaves.size), leaves.ravel(), np.arange(len(points) + 1) * _TREES
        return csr_array(entries, shape=(len(points), offsets[-1]))


def _targets(ranks: Floats) -> Floats:
    """Each pair's sign, so that a split lowers the Kendall distance within its sides."""
    if ranks.shape[1] > _MAX_LABELS_BY_PAIR:
        return np.nan_to_num(ranks - np.nanmean(ranks, axis=1, keepdims=True))
    first, second = np.triu_indices(ranks.shape[1], 1)
    signs = np.nan_to_num(np.sign(ranks[:, second] - ranks[:, first]))
    return signs if len(first) > 1 else signs[:, 0]
