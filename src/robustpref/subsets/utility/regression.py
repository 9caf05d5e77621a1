"""Bayesian regression of the Gaussian process's utility on θ_d (§3.2)."""

import numpy as np

from robustpref.core.arrays import Bools, Floats, Rows
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.gp import GaussianProcess, Posterior
from robustpref.subsets.utility.terms import features
from robustpref.subsets.utility.weights import Weights

_NOISE_RANGE = (1e-4, 1e2)


def fit_weights(preferences: Preferences, process: GaussianProcess, theta: Bools) -> Weights:
    f = Posterior(preferences, process)
    return regress(preferences.scaled(preferences.alternatives), theta, f.mean, f.covariance())


def regress(alternatives: Rows, theta: Bools, f_mean: Floats, f_covariance: Floats) -> Weights:
    """Regress f on θ's terms under the prior w ~ N(0, I), with σ_w fitted once, on f's mean."""
    design = features(alternatives, theta)  # D
    left, singular, right = np.linalg.svd(design, full_matrices=False)
    noise = _likeliest_noise(left, singular, f_mean)
    total = singular**2 + noise**2
    hat = (right.T * (singular / total)) @ left.T  # E[w | f] = hat @ f
    within = np.eye(design.shape[1]) - (right.T * (singular**2 / total)) @ right
    between, centred = hat @ f_covariance @ hat.T, design - design.mean(axis=0)
    return Weights(
        theta, noise, hat @ f_mean, between, within, centred.T @ centred, f_mean @ centred
    )


def _likeliest_noise(left: Floats, singular: Floats, f: Floats) -> float:
    """Maximise N(f; 0, DDᵀ + σ²I). It can have several peaks, so zoom in on a grid."""
    along = left.T @ f
    across, n_across = np.sum((f - left @ along) ** 2), len(f) - len(along)
    low, high = _NOISE_RANGE
    for _ in range(3):
        grid = np.geomspace(low, high, 101)
        total = singular**2 + grid[:, None] ** 2
        deviance = (np.log(total) + along**2 / total).sum(axis=1)
        best = int(np.argmin(deviance + n_across * np.log(grid**2) + across / grid**2))
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    return float(grid[best])
