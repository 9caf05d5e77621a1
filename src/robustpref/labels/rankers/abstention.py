"""Three ways from a row's local model to a partial order.

Each gives a matrix of doubts, from 0 to 1, and keeps the pairs whose doubt is below a level. For
a cut the doubt is the critical β. All three orders are transitive, and the prediction extends them.
"""

from collections.abc import Iterator

import numpy as np

from robustpref.core.arrays import Bools, Floats
from robustpref.labels.imprecise.critical import dirichlet_draws, only_among, sampled_critical
from robustpref.labels.rankers.local import LocalModels


def exact_doubts(models: LocalModels) -> Floats:
    if not models.covariances.size:
        from robustpref.labels.pl import optima  # Only neighbourhoods need Numba.

        n = models.ranks.shape[1]
        return np.array([optima.profile(data, n, 0.0) for data in models.neighbourhoods])
    variances = np.einsum("ikk->ik", models.covariances)
    spreads = variances[:, :, None] + variances[:, None, :] - 2 * models.covariances
    gaps = np.maximum(_gaps(models.log_strengths), 0)
    return _masked(np.exp(-(gaps**2) / np.maximum(2 * spreads, 1e-100)), models.ranked)


def sampled_doubts(models: LocalModels, draws: int, seed: int) -> Floats:
    """Every row gets the same random stream, so that none depends on which others are asked."""

    def doubts() -> Iterator[Floats]:
        neighbourhoods, n = iter(models.neighbourhoods), models.ranks.shape[1]
        for row, theta in enumerate(models.log_strengths):
            thetas = dirichlet_draws(theta, draws, seed)
            if models.covariances.size:
                logs = _gaussian_log_contours(thetas - theta, models.covariances[row])
            else:
                from robustpref.labels.pl import likelihood, optima

                data = next(neighbourhoods)
                logs = likelihood.log_likelihoods(data, thetas) - optima.supremum(data, n)[2].sum()
            yield sampled_critical(thetas, np.exp(logs))

    return _masked(np.array(list(doubts())), models.ranked)


def threshold_doubts(models: LocalModels) -> Floats:
    """The probability of the opposite order (Cheng, Hüllermeier, Waegeman and Welker, 2012)."""
    return _masked(np.exp(-np.logaddexp(0, _gaps(models.log_strengths))), models.ranked)


def _gaps(thetas: Floats) -> Floats:
    return thetas[:, :, None] - thetas[:, None, :]


def _gaussian_log_contours(shifts: Floats, covariance: Floats) -> Floats:
    contrasts = np.eye(len(covariance))[1:] - np.eye(len(covariance))[0]
    offsets = contrasts @ shifts.T
    return -(offsets * np.linalg.solve(contrasts @ covariance @ contrasts.T, offsets)).sum(0) / 2


def _masked(doubts: Floats, ranked: Bools) -> Floats:
    return np.array(list(map(only_among, doubts, ranked)))
