"""The slides' ranker: Plackett–Luce on the K nearest rankings (Cheng et al., 2010)."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from robustpref.arrays import Floats, Ints
from robustpref.rankings.metrics import kendall_tau
from robustpref.rankings.rankers.local import LocalModels, Neighbourhoods, Standardiser, informative
from robustpref.seeds import generator

_MAX_VALIDATED = 1_000


class Nearest:
    """K is chosen by leave-one-out cross-validation of Kendall's τ."""

    def __init__(self, features: Floats, ranks: Floats, sizes: Sequence[int], seed: int) -> None:
        features, self._ranks = informative(features, ranks)
        self._standardise = Standardiser(features)
        self._tree = KDTree(self._standardise(features))
        self._size = min(self._best_size(sizes, seed), len(features))
        self.choice = f"nearest, K = {self._size}"

    def local_models(self, features: Floats) -> LocalModels:
        return self._fit(self._query(self._standardise(features), self._size))

    def _best_size(self, sizes: Sequence[int], seed: int) -> int:
        usable = sorted((size for size in sizes if size < len(self._ranks)), reverse=True)
        if len(usable) < 2:
            return min(sizes)
        rows = generator(seed, "nearest").permutation(len(self._ranks))[:_MAX_VALIDATED]
        found = self._query(self._tree.data[rows], usable[0] + 1)
        # Among rows with equal features, a row need not be its own first neighbour.
        others = np.take_along_axis(found, np.argsort(found == rows[:, None], stable=True), axis=1)
        truth = self._ranks[rows]
        return max(usable, key=lambda size: kendall_tau(self._fit(others[:, :size]).ranks, truth))

    def _query(self, points: Floats, size: int) -> Ints:
        return self._tree.query(points, k=range(1, size + 1))[1].astype(np.int64)

    def _fit(self, neighbours: Ints) -> LocalModels:
        rows, size = neighbours.shape
        starts, weights = np.arange(rows + 1) * size, np.ones(neighbours.size)
        found = Neighbourhoods(self._ranks, starts, neighbours.ravel(), weights)
        return LocalModels.around(found, f"nearest, K = {size}")
