"""A Gaussian process on preferences, with the Laplace approximation (§3.1 and §4.2).

After Chu and Ghahramani (2005). The mode is held as f = Kα, so the kernel matrix K, which is
nearly singular for small k, is never inverted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse, special

from robustpref.core.arrays import Floats, Ints, Rows
from robustpref.core.errors import SolverError
from robustpref.subsets.data.preferences import Preferences, refuse_if_too_large

_MAX_NEWTON_STEPS = 200
_TOLERANCE = 1e-10  # On the decrease that a Newton step promises, relative to the cost.
_PAIRS_AT_ONCE = 2048


@dataclass(frozen=True)
class GaussianProcess:
    noise: float  # σ_f
    kernel: float  # k
    alpha: Floats
    log_evidence: float


def kernel_matrix(a: Rows, b: Rows, kernel: float) -> Floats:
    a, b = a.astype(float), b.astype(float)
    distances = np.maximum((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T, 0)
    return np.exp(-kernel / 2 * distances)


class Likelihood:
    """−ln P(R | f), where a preference has probability Φ((f(A) − f(B)) / 2σ_f)."""

    def __init__(self, preferences: Preferences, noise: float) -> None:
        self._better, self._worse = better, worse = preferences.pairs.T
        self._counts, self._scale = preferences.strict.weights, 1 / (2 * noise)
        # Λ's pattern is fixed. Finding it anew at each step would cost as much as solving.
        self._size = size = len(preferences.alternatives)
        cells = np.r_[better, worse, better, worse] * size + np.r_[better, worse, worse, better]
        cells, self._cell = np.unique(cells, return_inverse=True)
        pattern = cells % size, np.searchsorted(cells, np.arange(size + 1) * size)
        self._pattern = tuple(part.astype(np.int32) for part in pattern)

    def cost(self, f: Floats) -> float:
        return -float(self._counts @ special.log_ndtr(self._margins(f)))

    def derivatives(self, f: Floats) -> tuple[Floats, sparse.csr_array]:
        """The gradient, and the Hessian Λ."""
        z = self._margins(f)
        hazard = np.sqrt(2 / np.pi) / special.erfcx(-z / np.sqrt(2))  # φ/Φ, without underflow.
        pull = self._counts * hazard * self._scale
        curvature = pull * (z + hazard) * self._scale
        entries = np.bincount(self._cell, np.outer([1, 1, -1, -1], curvature).ravel())
        up, down = (np.bincount(ends, pull, self._size) for ends in (self._better, self._worse))
        hessian = sparse.csr_array((entries, *self._pattern), (self._size, self._size))
        return np.subtract(down, up, dtype=float), hessian

    def _margins(self, f: Floats) -> Floats:
        return (f[self._better] - f[self._worse]) * self._scale


def fit_gp(
    preferences: Preferences, noises: Sequence[float], kernels: Sequence[float]
) -> GaussianProcess:
    """The fit with the highest evidence on the grid of σ_f and k."""
    refuse_if_too_large(preferences)
    likelihoods = {noise: Likelihood(preferences, noise) for noise in sorted(noises, reverse=True)}
    fits, scaled = [], preferences.scaled(preferences.alternatives)
    for kernel in sorted(kernels):
        prior = kernel_matrix(scaled, scaled, kernel)
        alpha = np.zeros(len(prior))
        for noise, likelihood in likelihoods.items():  # Each mode starts the next, sharper one.
            alpha, log_evidence = _laplace(likelihood, prior, alpha)
            fits.append(GaussianProcess(noise, kernel, alpha, log_evidence))
    return max(fits, key=lambda fit: fit.log_evidence)


def _laplace(likelihood: Likelihood, prior: Floats, alpha: Floats) -> tuple[Floats, float]:
    """Find the mode by damped Newton steps. Returns its α and the log evidence."""

    def cost(alpha: Floats) -> float:
        f = prior @ alpha
        return likelihood.cost(f) + float(alpha @ f) / 2

    alpha = min(alpha, np.zeros_like(alpha), key=cost)
    for _ in range(_MAX_NEWTON_STEPS):
        current = cost(alpha)
        gradient, hessian = likelihood.derivatives(prior @ alpha)
        system = hessian @ prior
        system[np.diag_indices_from(system)] += 1
        # LAPACK works on the transpose in place, where it would have to copy the matrix itself.
        factors = linalg.lu_factor(system.T, overwrite_a=True, check_finite=False)
        step = -linalg.lu_solve(factors, gradient + alpha, trans=1, check_finite=False)
        promised = -(gradient + alpha) @ (prior @ step)
        if abs(promised) <= _TOLERANCE * (1 + current):
            log_determinant = np.log(np.abs(np.diag(factors[0]))).sum()
            return alpha + step, -current - float(log_determinant) / 2
        size = 1.0
        while size > 1e-9 and not cost(alpha + size * step) <= current - 1e-4 * size * promised:
            size /= 2
        alpha = alpha + size * step
    raise SolverError("the Gaussian process did not converge; try larger values in gp_noises")


class Posterior:
    """The Laplace posterior of the utility, at the training alternatives and at new ones."""

    def __init__(self, preferences: Preferences, gp: GaussianProcess) -> None:
        self._preferences, self._gp = preferences, gp
        self._prior = self._kernel_to(preferences.alternatives)
        self.mean: Floats = self._prior @ gp.alpha
        _, hessian = Likelihood(preferences, gp.noise).derivatives(self.mean)
        # (I + ΛK)⁻¹Λ stands for (K + Λ⁻¹)⁻¹, as Λ is singular.
        system = np.eye(len(self.mean)) + hessian @ self._prior
        self._explained = np.linalg.solve(system, hessian.toarray())

    def means(self, alternatives: Rows) -> Floats:
        return self._kernel_to(alternatives) @ self._gp.alpha

    def covariance(self) -> Floats:
        covariance = self._prior - self._prior @ self._explained @ self._prior
        return (covariance + covariance.T) / 2

    def probability(self, a: Rows, b: Rows) -> Floats:
        """The chance that a is preferred to b, the judge's noise included."""
        z, scaled = np.empty(len(a)), self._preferences.scaled
        for start in range(0, len(a), _PAIRS_AT_ONCE):
            chunk = slice(start, start + _PAIRS_AT_ONCE)
            contrast = self._kernel_to(a[chunk]) - self._kernel_to(b[chunk])
            apart = np.subtract(scaled(a[chunk]), scaled(b[chunk]), dtype=float)
            prior = -2 * np.expm1(-self._gp.kernel / 2 * (apart**2).sum(axis=1))
            variance = prior - ((contrast @ self._explained) * contrast).sum(axis=1)
            z[chunk] = self._standardise(contrast @ self._gp.alpha, variance)
        return special.ndtr(z)

    def likeliest_first(self) -> Ints:
        """The training pairs, by falling predictive probability."""
        better, worse = self._preferences.pairs.T
        c = self.covariance()
        variance = c[better, better] + c[worse, worse] - 2 * c[better, worse]
        z = self._standardise(self.mean[better] - self.mean[worse], variance)
        # Φ(z) rounds to 1 where z still differs. Rounding z keeps symmetric pairs in one order.
        return np.argsort(-z.round(9), kind="stable")

    def _standardise(self, mean: Floats, variance: Floats) -> Floats:
        return mean / np.sqrt(np.maximum(variance, 0) + 4 * self._gp.noise**2)

    def _kernel_to(self, alternatives: Rows) -> Floats:
        scaled, known = self._preferences.scaled, self._preferences.alternatives
        return kernel_matrix(scaled(alternatives), scaled(known), self._gp.kernel)
