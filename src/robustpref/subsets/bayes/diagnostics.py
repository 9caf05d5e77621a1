"""Whether chains agree, after Vehtari, Gelman, Simpson, Carpenter and Bürkner, "Rank-normalization,
folding, and localization" (Bayesian Analysis 16, 2021). Values are [chain, draw, quantity]."""

import numpy as np
from scipy.special import ndtri

from robustpref.core.arrays import Floats


def r_hat(values: Floats) -> Floats:
    """Near 1 if all half chains have the same centre and the same spread."""
    halves = _halves(values)
    folded = np.abs(halves - np.median(halves, axis=(0, 1)))
    return np.fmax(*(np.sqrt(np.divide(*_variances(_normal_scores(x)))) for x in (halves, folded)))


def effective_size(values: Floats) -> Floats:
    """How many independent draws would fix the centre as well."""
    scores = _normal_scores(_halves(values))
    n_halves, n_draws = scores.shape[:2]
    overall, within = _variances(scores)
    spectrum = np.fft.rfft(scores - scores.mean(axis=1, keepdims=True), 2 * n_draws, axis=1)
    covariances = np.fft.irfft(np.abs(spectrum) ** 2, axis=1)[:, :n_draws].mean(axis=0) / n_draws
    correlations = 1 - (within - covariances) / overall
    correlations[0] = 1
    # Geyer's rule: sums of two neighbouring lags count while they are positive, and may not rise.
    sums = correlations[: n_draws - n_draws % 2].reshape(n_draws // 2, 2, -1).sum(axis=1)
    time = 2 * np.maximum(np.minimum.accumulate(sums), 0).sum(axis=0) - 1
    return n_halves * n_draws / np.maximum(time, 1 / np.log10(n_halves * n_draws))


def _halves(values: Floats) -> Floats:
    half = values.shape[1] // 2
    return np.concatenate([values[:, :half], values[:, -half:]])


def _normal_scores(values: Floats) -> Floats:
    """Of the ranks among all chains' draws. Equal values share their mean rank."""
    rows, ranks = values.reshape(-1, values.shape[2]).T, []
    for row, ordered in zip(rows, np.sort(rows), strict=True):
        ranks.append(
            (np.searchsorted(ordered, row) + np.searchsorted(ordered, row, "right") + 1) / 2
        )
    return ndtri((np.transpose(ranks) - 3 / 8) / (rows.shape[1] + 1 / 4)).reshape(values.shape)


def _variances(values: Floats) -> tuple[Floats, Floats]:
    """The overall one, and that within a chain. They are equal if nothing varies."""
    within, between = values.var(axis=1, ddof=1).mean(axis=0), values.mean(axis=1).var(0, ddof=1)
    return within * (1 - 1 / values.shape[1]) + between + 1e-12, within + 1e-12
