"""Each number's value function: what the sampler sees of it, and how its draws are read back.

The sampler has a weight for a straight line in the number, and smaller ones for some ways to depart
from it. A draw that is kept has instead a weight for the grade, and a *bend* at each inner knot.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.linalg import block_diag

from robustpref.core.arrays import Floats
from robustpref.subsets.bayes.chain.layout import Observations
from robustpref.subsets.bayes.chain.sampler import Draw, Sampler
from robustpref.subsets.bayes.chain.start import MAX_INTERACTIONS
from robustpref.subsets.bayes.monotone import directed_pieces, project, tighten
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.data.attributes import Attribute, Number, numbers_in, standing_alone
from robustpref.subsets.data.grading import Grading, Scale, grading_of, tents
from robustpref.subsets.data.preferences import Preferences

_MOST_PIECES = 4


def knotted(preferences: Preferences) -> Grading:
    """The number of pieces is a power of two, which keeps sums of weights and grades exact."""

    def pieces(number: Number, n_values: int) -> int:
        enough: int = 2 ** max(n_values - 2, 0).bit_length()
        return 1 if number.linear else min(enough, _MOST_PIECES)

    return grading_of(preferences.table, preferences.attributes, pieces)


class Shapes:
    def __init__(
        self, data: Observations, attributes: Sequence[Attribute], grading: Grading
    ) -> None:
        graded = data.held.T.astype(float)
        basis = np.column_stack([np.ones(len(graded)), graded, tents(graded, grading)])
        fixed = _prior_axes(basis[grading.bundles(graded)], numbers_in(attributes), grading)
        self.data = data._replace(singles=np.ascontiguousarray((basis @ fixed).T[1:], np.float32))
        self._n_kept, (self._n_basis, self._n_fixed) = 1 + graded.shape[1], fixed.shape
        self._change = block_diag(fixed, np.eye(MAX_INTERACTIONS))
        self.pieces = directed_pieces(attributes, grading)
        categories = self.pieces.categories
        apart = ((categories[:, None] == categories) & (categories >= 0)) | standing_alone(
            attributes
        )
        self._apart = apart & ~np.eye(len(apart), dtype=bool)

    def draw(self, sampler: Sampler) -> Draw:
        """Without the terms that no alternative can meet, which would only be in the way."""
        terms, faint, weights, settings, *_ = sampler.draw()
        present, k = terms[self._n_fixed :] > 0, len(terms)
        [others] = np.nonzero(~(present @ self._apart & present).any(axis=1))
        kept = np.append(np.arange(self._n_kept), self._n_fixed + others)
        order = np.r_[: self._n_kept, self._n_basis + others, self._n_kept : self._n_basis]
        terms, faint, change, n = terms[kept], faint[kept], self._change[order, :k], len(kept)
        free, held = change @ weights, change @ weights
        project(self.pieces, terms, held, change @ sampler.chain.covariance[:k, :k] @ change.T)
        unbound = Draw(terms, faint, free[:n], settings, free[n:])
        return Draw(terms, faint, held[:n], settings, held[n:], unbound)

    def tightened(self, posterior: Posterior) -> Posterior:
        """So that each draw is monotone to the last bit."""
        ends, quanta = np.cumsum(posterior.lengths)[:-1], []
        parts = (np.split(each, ends) for each in (posterior.columns, posterior.quanta))
        for columns, own, bends in zip(*parts, posterior.bends.T, strict=True):
            tighten(self.pieces, posterior.terms[columns], values := np.append(own, bends) * 1.0)
            quanta.append(values[: len(own)].astype(np.int64))
        return replace(posterior, quanta=np.concatenate(quanta))


def _prior_axes(basis: Floats, numbers: dict[int, Number], grading: Grading) -> Floats:
    """[constant, item or bend; one of the sampler's weights], from the values of the former."""
    units = np.eye(basis.shape[1])
    inner = len(units) - sum(scale.pieces - 1 for scale in grading.scales)
    singles, others = units[:, :inner].copy(), list[Floats]()
    for scale in (scale for scale in grading.scales if not numbers[scale.place].binary):
        own = units[:, [1 + scale.place, *range(inner, inner := inner + scale.pieces - 1)]]
        line = own @ np.append(1, (scale.line - scale.steps)[1:-1])
        singles[:, 1 + scale.place] = line / (2 * (basis @ line).std() or 1)  # As wide as an item.
        others.append(own[:, 1:] @ departures(scale))
    # Numbers that all point one way tend to matter alike.
    if len(directed := [1 + place for place, number in numbers.items() if number.direction]) > 1:
        others.append(singles[:, directed].sum(axis=1))
    return np.column_stack([singles, *others])


def departures(scale: Scale) -> Floats:
    """[inner knot, axis]: a random walk that is tied at its ends, and a lean toward the ranks.
    Where a few values lie far from the rest, their order often counts for more than their size."""
    inner, waves = scale.steps[1:-1], np.arange(1, scale.pieces)
    walk = np.sin(np.pi * np.outer(inner, waves)) / waves
    lean = np.sqrt(3) * (scale.steps - scale.line)[1:-1]
    sizes, axes = np.linalg.eigh(walk @ walk.T + np.outer(lean, lean))
    return np.asarray(axes * np.sqrt(sizes))
