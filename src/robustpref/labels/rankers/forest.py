"""Neighbours weighted by how often they share a leaf of extremely randomised trees."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from robustpref.core.arrays import Floats, Ints
from robustpref.core.compiled import compiled
from robustpref.labels.rankers.local import (
    Examples,
    LocalModels,
    Neighbourhoods,
    Ranker,
    Standardiser,
    with_gaps,
)
from robustpref.labels.rankers.validation import Learner, best_of

Singles = NDArray[np.float32]  # The trees work in single precision.
Nodes = NDArray[np.int32]

_TREES = 100
_LEAF_SIZES = (1, 5)
_MAX_LABELS_BY_PAIR = 24  # Past this the trees learn ranks, since pairs grow quadratically.


def fit_forest(examples: Examples, seed: int) -> Ranker:
    return best_of(forests(seed), examples, seed)


def forests(seed: int) -> list[Learner]:
    return [partial(grow_forest, leaf_size=size, seed=seed) for size in _LEAF_SIZES]


@dataclass(frozen=True)
class Forest(Ranker):
    standardise: Standardiser
    # Every tree's nodes, end to end. A node's left child is the next one, and a leaf has no right.
    roots: Nodes
    rights: Nodes
    splits: Nodes
    thresholds: Singles
    points: Singles  # The training rows...
    weights: Floats
    kinds: Ints  # ...and each one's place among the distinct rankings.
    rankings: Floats

    def local_models(self, features: Floats) -> LocalModels:
        shares = self.leaves(_singles(self.standardise(features))) @ self._shares
        # They sum to Kish's effective sample size, so that K equal weights count as K rankings.
        scale = shares.sum(axis=1) / (shares.power(2) @ (1 / self.weights))
        kinds = csr_array((np.ones(len(self.kinds)), (np.arange(len(self.kinds)), self.kinds)))
        merged = (shares.multiply(scale[:, None]).tocsr() @ kinds).sorted_indices()
        starts, members = merged.indptr.astype(np.int64), merged.indices.astype(np.int64)
        found = Neighbourhoods(with_gaps(self.rankings), starts, members, merged.data)
        return LocalModels.around(found, self.choice)

    def leaves(self, points: Singles) -> csr_array:
        """A row per row, with a 1 at its leaf of each tree."""
        leaves = _descend(points, self.roots, self.rights, self.splits, self.thresholds)
        entries = np.ones(leaves.size), leaves.ravel(), np.arange(len(points) + 1) * len(self.roots)
        return csr_array(entries, shape=(len(points), len(self.rights)))

    @cached_property
    def _shares(self) -> csr_array:
        members = self.leaves(self.points).multiply(self.weights[:, None]).T.tocsr()
        totals = members.sum(axis=1)
        return members.multiply(1 / np.where(totals > 0, totals, 1)[:, None]).tocsr()


def grow_forest(examples: Examples, *, leaf_size: int, seed: int) -> Forest:
    from sklearn.ensemble import ExtraTreesRegressor

    features, ranks, weights = examples = examples.informative()
    standardise = Standardiser.of(examples)
    points = _singles(standardise(features))
    forest = ExtraTreesRegressor(_TREES, min_samples_leaf=leaf_size, random_state=seed % 2**32)
    trees = [each.tree_ for each in forest.fit(points, _targets(ranks), weights).estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int32)
    rights = [
        (t.children_right + root) * (t.children_right > 0)
        for t, root in zip(trees, roots, strict=True)
    ]
    exact = np.concatenate([tree.threshold for tree in trees])
    rounded = exact.astype(np.float32)
    # Equal rankings are merged, which shortens every neighbourhood.
    distinct, kinds = np.unique(np.nan_to_num(ranks), axis=0, return_inverse=True)
    return Forest(
        f"forest, leaf size {leaf_size}",
        standardise,
        roots,
        np.concatenate(rights, dtype=np.int32),
        np.concatenate([tree.feature for tree in trees], dtype=np.int32),
        np.where(rounded > exact, np.nextafter(rounded, np.float32(-np.inf)), rounded),
        points,
        weights,
        kinds.ravel(),
        distinct,
    )


def _singles(points: Floats) -> Singles:
    return np.clip(points, -1e30, 1e30).astype(np.float32, order="C")


@compiled
def _descend(
    points: Singles, roots: Nodes, rights: Nodes, splits: Nodes, thresholds: Singles
) -> Ints:
    leaves = np.empty((len(points), len(roots)), np.int64)
    for tree in range(len(roots)):
        for row in range(len(points)):
            node = roots[tree]
            while rights[node]:
                node = node + 1 if points[row, splits[node]] <= thresholds[node] else rights[node]
            leaves[row, tree] = node
    return leaves


def _targets(ranks: Floats) -> Floats:
    """Each pair's sign, so that a split lowers the Kendall distance within its sides."""
    if ranks.shape[1] > _MAX_LABELS_BY_PAIR:
        return np.nan_to_num(ranks - np.nanmean(ranks, axis=1, keepdims=True))
    first, second = np.triu_indices(ranks.shape[1], 1)
    signs = np.nan_to_num(np.sign(ranks[:, second] - ranks[:, first]))
    return signs if len(first) > 1 else signs[:, 0]
