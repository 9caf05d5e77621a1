"""What every label ranker gives for new rows: an estimate, and a likelihood around it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.core.errors import InputError
from robustpref.labels.checks import NOTHING_RANKED
from robustpref.labels.packed import Packed, pack_ranks


@dataclass(frozen=True)
class Neighbourhoods:
    """Row i has the rankings members[starts[i]:starts[i + 1]], each with a weight."""

    rankings: Floats = field(default_factory=lambda: np.empty((0, 0)))
    starts: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    members: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    weights: Floats = field(default_factory=lambda: np.empty(0))

    def __iter__(self) -> Iterator[Packed]:
        from robustpref.labels.pl import likelihood  # Reading these records needs no Numba.

        packed, labels = pack_ranks(self.rankings), np.arange(self.rankings.shape[1])
        for part in map(slice, self.starts[:-1], self.starts[1:]):
            yield likelihood.select(packed, self.members[part], self.weights[part], labels)


@dataclass(frozen=True)
class LocalModels:
    """The likelihood is that of a neighbourhood or, if there are covariances, Gaussian."""

    choice: str  # What the ranker chose on its training data.
    log_strengths: Floats
    ranks: Ints
    ranked: Bools  # Per row, the labels that have any evidence.
    neighbourhoods: Neighbourhoods
    covariances: Floats

    @classmethod
    def around(cls, neighbourhoods: Neighbourhoods, choice: str) -> Self:
        from robustpref.labels.pl import optima

        ranks, starts = neighbourhoods.rankings, neighbourhoods.starts
        groups = starts, neighbourhoods.members, neighbourhoods.weights
        thetas, orders = optima.estimate_each(pack_ranks(ranks), ranks.shape[1], *groups)
        # The penalty can swap two close labels that the likelihood orders. Swap them back.
        np.put_along_axis(thetas, orders, -np.sort(-thetas, axis=1), axis=1)
        listed = ~np.isnan(ranks)[neighbourhoods.members]
        ranked = np.logical_or.reduceat(listed, starts[:-1])
        return cls(choice, thetas, orders.argsort(axis=1) + 1, ranked, neighbourhoods, np.empty(0))


@dataclass(frozen=True)
class Ranker(ABC):
    """Its fields are all that it has learned, so that it can be saved as plain data."""

    choice: str

    @abstractmethod
    def local_models(self, features: Floats) -> LocalModels: ...


class Examples(NamedTuple):
    features: Floats
    ranks: Floats
    weights: Floats

    def take(self, rows: Ints | Bools) -> "Examples":
        return Examples(self.features[rows], self.ranks[rows], self.weights[rows])

    def informative(self) -> "Examples":
        """The rows that count, and that set any label above another."""
        kept = np.fmax.reduce(self.ranks, axis=1) > np.fmin.reduce(self.ranks, axis=1)
        if not (kept := kept & (self.weights > 0)).any():
            raise InputError(NOTHING_RANKED)
        return self.take(kept)


@dataclass(frozen=True)
class Standardiser:
    mean: Floats
    spread: Floats  # 0 for a feature that never varies.

    @classmethod
    def of(cls, examples: Examples) -> Self:
        features, _, weights = examples
        mean = np.average(features, axis=0, weights=weights)
        spread = np.sqrt(np.average((features - mean) ** 2, axis=0, weights=weights))
        return cls(mean, np.where(spread > 1e-12 * np.abs(mean), spread, 0))

    def __call__(self, features: Floats) -> Floats:
        return (features - self.mean) / np.where(self.spread > 0, self.spread, np.inf)


def with_gaps(ranks: Floats) -> Floats:
    """A ranker keeps 0 for a missing label, since JSON has no NaN."""
    return np.where(ranks > 0, ranks, np.nan)
