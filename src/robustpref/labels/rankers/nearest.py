"""The slides' ranker: Plackett–Luce on the K nearest rankings (Cheng et al., 2010)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from robustpref.core.arrays import Floats, Ints
from robustpref.core.seeds import generator
from robustpref.labels.metrics import kendall_tau
from robustpref.labels.rankers.local import (
    Examples,
    LocalModels,
    Neighbourhoods,
    Ranker,
    Standardiser,
    with_gaps,
)

_MAX_VALIDATED = 1_000


@dataclass(frozen=True)
class Nearest(Ranker):
    standardise: Standardiser
    points: Floats
    ranks: Floats
    weights: Floats
    size: int

    def local_models(self, features: Floats) -> LocalModels:
        return self.around(self.neighbours(self.standardise(features), self.size))

    def neighbours(self, points: Floats, size: int) -> Ints:
        return self._tree.query(points, k=range(1, size + 1))[1].astype(np.int64)

    def around(self, neighbours: Ints) -> LocalModels:
        rows, size = neighbours.shape
        starts, members = np.arange(rows + 1) * size, neighbours.ravel()
        found = Neighbourhoods(with_gaps(self.ranks), starts, members, self.weights[members])
        return LocalModels.around(found, self.choice)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.points)


def fit_nearest(examples: Examples, sizes: Sequence[int], seed: int) -> Nearest:
    """K is chosen by leave-one-out cross-validation of Kendall's τ."""
    examples = examples.informative()
    standardise = Standardiser.of(examples)
    # A row of the weight w is w neighbours. Copies beyond the largest K would never be reached.
    whole = np.ceil(examples.weights)
    rows = np.repeat(np.arange(len(whole)), np.minimum(whole, max(sizes) + 1).astype(np.int64))
    features, ranks, weights = examples.take(rows)
    ranker = Nearest(
        "", standardise, standardise(features), np.nan_to_num(ranks), weights / whole[rows], 1
    )
    size = min(_best_size(ranker, sizes, seed, weights / np.bincount(rows)[rows]), len(rows))
    return replace(ranker, choice=f"nearest, K = {size}", size=size)


def _best_size(ranker: Nearest, sizes: Sequence[int], seed: int, shares: Floats) -> int:
    """`shares` says how many rankings each row stands for."""
    usable = sorted((size for size in sizes if size < len(ranker.ranks)), reverse=True)
    if len(usable) < 2:
        return min(sizes)
    rows = generator(seed, "nearest").permutation(len(ranker.ranks))[:_MAX_VALIDATED]
    found = ranker.neighbours(ranker.points[rows], usable[0] + 1)
    # Among rows with equal features, a row need not be its own first neighbour.
    others = np.take_along_axis(found, np.argsort(found == rows[:, None], stable=True), axis=1)
    truth = with_gaps(ranker.ranks[rows]), shares[rows]
    return max(usable, key=lambda size: kendall_tau(ranker.around(others[:, :size]).ranks, *truth))
