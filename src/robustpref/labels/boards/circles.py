"""Whether votes go round in circles, as in rock, paper, scissors, more than chance explains.

One strength per label leaves such results as residuals that belong to a pair: different units
surprise the model on that pair in the same direction.
"""

import numpy as np
from scipy.special import chdtrc, expit

from robustpref.core.arrays import Floats
from robustpref.labels.boards.estimate import Estimate
from robustpref.labels.boards.sandwich import whole_units
from robustpref.labels.circumstances import UNKNOWN, Circumstances
from robustpref.labels.codes import Codes
from robustpref.labels.packed import Packed, take, tied_pairs
from robustpref.labels.pl.summit import gap_variances

_LEVEL = 0.002  # With few votes a pair, false alarms are some times as common.
# Millions of votes show that no curve is exactly logistic. That is no circle, so only close pairs
# count, and only if their shares of wins are typically off by this much.
_CLOSE, _NOTABLE = 1.5, 0.04


def excess(estimate: Estimate, data: Packed, known: Circumstances) -> float:
    """How far a pair's true share of wins typically is from the model's. 0 unless that is clear."""
    if (np.diff(data.starts) != 2).any():
        return 0.0
    clusters = min(known.units, key=lambda own: own.size).codes if known.units else UNKNOWN
    sums = sum(_sums(estimate, data, known, clusters, rows) for rows in whole_units(data, clusters))
    net, squares, fourths, counts, own_counts = np.reshape(sums, (5, estimate.n, estimate.n))
    close = (np.abs(estimate.gaps) < _CLOSE) & (squares > 1e-9) & (counts**2 > own_counts)
    leverage = estimate.coupling * gap_variances(estimate.covariance[: estimate.n, : estimate.n])
    # With no such residuals, net² / squares has the mean 1, less what the fit has taken up.
    shares = 1 - fourths[close] / squares[close] ** 2
    degrees = (shares * (1 - np.minimum(leverage[close], 1))).sum()
    statistic = (net[close] ** 2 / squares[close] - 1 + shares).sum()
    if degrees < 0.3 or chdtrc(max(degrees, 1), max(statistic, 0)) > _LEVEL:
        return 0.0
    size = (net**2 - squares)[close].sum() / (counts**2 - own_counts)[close].sum()
    return float(np.sqrt(size)) if size > _NOTABLE**2 else 0.0


def clearest_circle(estimate: Estimate) -> tuple[int, ...]:
    """Three labels, each ahead of the next in their own meetings; or none."""
    leads = (estimate.wins - estimate.wins.T) / np.sqrt(
        np.maximum(estimate.wins + estimate.wins.T, 1)
    )
    leads = np.maximum(leads, 0)
    through = (leads @ leads) * leads.T
    k, last = np.unravel_index(through.argmax(), through.shape)
    return (int(k), int((leads[k] * leads[:, last]).argmax()), int(last)) if through.any() else ()


def _sums(
    estimate: Estimate, data: Packed, known: Circumstances, clusters: Codes, rows: np.ndarray
) -> Floats:
    """For each pair, over its units: three powers of the residual, and two of the votes."""
    piece, n = take(data, rows), estimate.n
    k, m = piece.labels.reshape(-1, 2).T
    odds = estimate.gaps[k, m]
    if known.controls.size:
        odds = odds + known.controls[rows] @ estimate.effects
    residuals = (np.where(tied_pairs(piece), 0.5, 1) - expit(odds)) * np.where(k < m, 1, -1)
    pairs, units, counts = np.minimum(k, m) * n + np.maximum(k, m), piece.weights, np.ones(len(k))
    if len(clusters):
        keys, places = np.unique(clusters[rows] * np.int64(n * n) + pairs, return_inverse=True)
        residuals, counts = (
            np.bincount(places, x * units).astype(float) for x in (residuals, counts)
        )
        pairs, units = keys % (n * n), np.ones(len(keys))
    elif len(known.survey):
        counts = known.survey[rows]
        residuals, units = residuals * counts, units / counts
    powers = residuals, residuals**2, residuals**4, counts, counts**2
    return np.array([np.bincount(pairs, units * power, n * n) for power in powers])
