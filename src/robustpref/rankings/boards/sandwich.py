"""How much the estimate varies, from how the votes themselves scatter.

A unit is a ranking, or else a cluster of them. Units are taken to be independent of each other, and
nothing is assumed within one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from robustpref.arrays import Floats, Signs
from robustpref.rankings.boards.estimate import Estimate
from robustpref.rankings.packed import Packed, entry_rows, pieces, take, tied_pairs, with_half_wins
from robustpref.rankings.pl.choices import Choices
from robustpref.rankings.pl.newton import laplacian
from robustpref.rankings.votes import Codes

_EVEN_VOTE = 0.25  # The variance of a coin's toss.
_MOST_BOTTLENECKS = 10
_ROWS_AT_ONCE = 300_000


@dataclass(frozen=True)
class Sandwich:
    covariance: Floats  # Of the estimate's point.
    overlap: Floats  # [k, m]: the chance that a random ranking of k and one of m share a unit.
    bottleneck: float  # The same for two of the few rankings that join two groups of labels.
    n_units: float  # Fewer than there are, if their sizes are uneven.

    @classmethod
    def of(cls, estimate: Estimate, data: Packed, sides: Signs, clusters: Codes) -> Self:
        n, size = estimate.n, len(estimate.point)
        scatter, shared, mentions = np.zeros((size, size)), np.zeros((n, n)), np.zeros(n)
        for rows in whole_units(data, clusters):
            piece, own = take(data, rows), clusters[rows] if len(clusters) else clusters
            sums = unit_sums(piece.weights, own)
            scatter += _squared(
                sums, _surprises(piece, estimate, sides[rows] if len(sides) else sides)
            )
            listed = csr_array(
                (np.ones(len(piece.labels)), piece.labels, piece.starts), (len(rows), n)
            )
            shared += _squared(sums, [(slice(None), listed)])
            mentions += piece.weights @ listed
        # A few votes can agree with the fit by luck, so a label with little scatter also gets that
        # of an even vote, shared among its opponents.
        shares = estimate.coupling / np.maximum(estimate.coupling.sum(axis=0), 1e-300)
        shares /= 1 + np.diag(scatter)[:n] / 4
        scatter[:n, :n] += _EVEN_VOTE * laplacian(shares + shares.T)
        scatter[n:, n:] += _EVEN_VOTE
        mentions[mentions == 0] = 1
        sizes = np.bincount(clusters, data.weights[: len(clusters)])
        return cls(
            estimate.covariance @ scatter @ estimate.covariance,
            shared / np.outer(mentions, mentions),
            _bottleneck(estimate, data, clusters),
            data.weights.sum() ** 2 / (sizes @ sizes if len(clusters) else data.weights.sum()),
        )


def whole_units(data: Packed, clusters: Codes) -> list[np.ndarray]:
    """All rows that count, in runs that part no cluster."""
    rows = np.flatnonzero(data.weights > 0)
    cuts = np.arange(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE)
    if len(clusters):
        rows = rows[np.argsort(clusters[rows], kind="stable")]
        cuts = np.setdiff1d(np.searchsorted(clusters[rows], clusters[rows[cuts]]), [0])
    return np.split(rows, cuts)


def unit_sums(weights: Floats, clusters: Codes) -> csr_array:
    """Takes a value per row to one per unit, whose square counts once. A row of the weight w is w
    units, unless it is in a cluster."""
    rows = np.arange(len(weights))
    if not len(clusters):
        return csr_array((np.sqrt(weights), (rows, rows)))
    return csr_array((weights, (np.unique(clusters, return_inverse=True)[1], rows)))


def _surprises(data: Packed, estimate: Estimate, sides: Signs) -> Iterator[tuple[slice, csr_array]]:
    """Piece by piece, each ranking's own gradient."""
    for rows, piece in pieces(data):
        choices = Choices(with_half_wins(piece), estimate.n, sides[rows])
        parts = np.where(tied_pairs(piece), 0.5, 1)[choices.rows]
        places, shape = (choices.rows, np.arange(len(parts))), (len(piece.weights), len(parts))
        yield rows, csr_array((parts, places), shape) @ choices.surprises(estimate.point)


def _squared(sums: csr_array, values: Iterable[tuple[slice, csr_array]]) -> Floats:
    by_column = sums.tocsc()
    first, *others = (by_column[:, rows].tocsr() @ own for rows, own in values)
    by_unit = sum(others, first)
    return (by_unit.T @ by_unit).toarray()


def _bottleneck(estimate: Estimate, data: Packed, clusters: Codes) -> float:
    """Two leagues may each have many voters, and yet be joined by one. Such divides are the
    directions in which the labels are far less certain than each one's own votes would suggest."""
    if not len(clusters):
        return 0.0
    roots = np.sqrt(np.maximum(estimate.coupling.sum(axis=0), 1e-300))
    values, vectors = np.linalg.eigh(laplacian(estimate.coupling) / np.outer(roots, roots))
    divides = (vectors / roots[:, None]).T[(values > 1e-12) & (values < 0.5)][:_MOST_BOTTLENECKS]
    by_cluster = np.zeros((len(divides), clusters.max() + 1))
    for rows, piece in pieces(data) if len(divides) else ():
        owners = entry_rows(piece)
        for divide, totals in zip(divides, by_cluster, strict=True):
            spans = (divide[piece.labels] - divide[piece.labels[piece.starts[owners]]]) ** 2
            np.add.at(totals, clusters[rows][owners], piece.weights[owners] * spans)
    return float(((by_cluster**2).sum(axis=1) / by_cluster.sum(axis=1) ** 2).max(initial=0))
