"""Which judgements a fold of cross-validation holds out, and the questions that they answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from robustpref.core.arrays import Bools, Ints, Rows
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences


@dataclass(frozen=True)
class Questions:
    a: Rows
    b: Rows
    answers: Ints  # Per pair, how often a was in truth better, worse and tied.
    # Per pair: whom it is asked about, or NOBODY for everyone. It is empty if all are.
    respondents: Ints = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True)
class Offers:
    """Held-out choices. There may be none."""

    rows: Rows = field(default_factory=lambda: np.empty((0, 0), bool))  # The one picked is first.
    sizes: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # These are per choice.
    respondents: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def each(self) -> Iterator[tuple[Rows, int]]:
        parts = np.split(self.rows, np.cumsum(self.sizes)[:-1])
        return zip(parts, self.respondents.tolist(), strict=False)


def fold_of_each_row(preferences: Preferences, folds: int, rng: np.random.Generator) -> Ints:
    units = preferences.block.fold_units(distinct(preferences.table)[1])
    return rng.permutation(units.max() + 1)[units] % folds


def all_but(preferences: Preferences, n_rows: int, rng: np.random.Generator) -> Bools:
    """Per row of the table: whether it is held out, when whole units are kept up to that many of
    the file's rows, and at most half."""
    block = preferences.block
    units = np.unique(block.fold_units(distinct(preferences.table)[1]), return_inverse=True)[1]
    places = rng.permutation(units.max() + 1)[units]
    most = min(n_rows / block.n_rows, 0.5) * len(units) + 1e-9
    return np.cumsum(np.bincount(places))[places] > most


def questions_in(preferences: Preferences, held_out: Bools, rng: np.random.Generator) -> Questions:
    """Each held-out pair of distinct alternatives once, with all of its outcomes."""
    alternatives, labels = distinct(preferences.table)
    entries, outcomes = preferences.block.test_comparisons(held_out, rng)
    ends = labels[entries]
    telling = (ends[:, 0] != ends[:, 1]) & outcomes.any(axis=1)
    ends, outcomes = ends[telling], outcomes[telling]
    outcomes = np.where(ends[:, :1] < ends[:, 1:], outcomes, outcomes[:, [1, 0, 2]])
    pairs, question = np.unique(np.sort(ends, axis=1), axis=0, return_inverse=True)
    answers = np.zeros((len(pairs), 3), dtype=np.int64)
    np.add.at(answers, question.ravel(), outcomes)
    return Questions(alternatives[pairs[:, 0]], alternatives[pairs[:, 1]], answers)
