"""Many draws' terms as one list, with each written in one way."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from robustpref.core.arrays import Bools, Floats, Ints, Rows, Signs
from robustpref.subsets.bayes.chain.sampler import Draw
from robustpref.subsets.data.grading import Grading, tents
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.utility.terms import features

_MOST_COMMON, _LEAST_SHARE = 100, 0.01


class Pool(NamedTuple):
    terms: Signs  # Distinct, and smallest first.
    grading: Grading
    settings: Floats  # These two have a row per draw.
    bends: Floats
    owners: Ints  # This and the rest have an entry for each term of each draw.
    columns: Ints
    weights: Floats
    faint: Bools

    def utilities(self, alternatives: Rows) -> Floats:
        """[draw, alternative]"""
        weights = csr_array((self.weights, (self.owners, self.columns)))
        graded = self.grading(alternatives)
        return weights @ features(graded, self.terms).T + self.bends @ tents(graded, self.grading).T

    def commonest(self) -> Signs:
        """Of the clear interactions."""
        counts = np.bincount(self.columns[~self.faint], minlength=len(self.terms))
        counts[np.count_nonzero(self.terms, axis=1) < 2] = 0
        top = np.argsort(-counts, kind="stable")[:_MOST_COMMON]
        return self.terms[top[counts[top] > _LEAST_SHARE * len(self.settings)]]


def pool(draws: list[Draw], grading: Grading | None = None) -> Pool:
    terms, faint, weights = (np.concatenate(each) for each in list(zip(*draws, strict=True))[:3])
    lengths = np.array([len(draw.terms) for draw in draws])
    owners = np.repeat(np.arange(len(draws)), lengths)
    _write_pairs_by_presence(terms, weights, (np.cumsum(lengths) - lengths)[owners])
    both, columns = distinct(np.hstack([terms != 0, terms < 0]))
    held, absent = np.hsplit(both, 2)
    order = np.lexsort((-np.arange(len(held)), held.sum(axis=1)))
    # A draw may hold a term twice.
    codes, where = np.unique(owners * len(order) + np.argsort(order)[columns], return_inverse=True)
    signs = (held - 2 * absent).astype(np.int8)[order]
    sums, only_faint = np.bincount(where, weights).astype(float), np.bincount(where, ~faint) == 0
    settings, bends = np.array([d.settings for d in draws]), np.array([d.bends for d in draws])
    owners, columns = np.divmod(codes, len(order))
    return Pool(signs, grading or Grading(), settings, bends, owners, columns, sums, only_faint)


def _write_pairs_by_presence(terms: Signs, weights: Floats, constants: Ints) -> None:
    """The term {a, without b} is {a} less {a, b}. So two items interact in only one way, and the
    evidence for that adds up. Each draw's items follow its constant, at `constants`."""
    [pairs] = np.nonzero((np.count_nonzero(terms, axis=1) == 2) & (terms < 0).any(axis=1))
    items = np.nonzero(terms[pairs])[1].reshape(-1, 2)
    signs, own = terms[pairs[:, None], items], weights[pairs]
    np.add.at(weights, constants[pairs], own * (signs < 0).all(axis=1))
    np.add.at(
        weights, constants[pairs, None] + 1 + items, own[:, None] * signs * (signs[:, ::-1] < 0)
    )
    weights[pairs], terms[pairs] = own * signs.prod(axis=1), np.abs(terms[pairs])
