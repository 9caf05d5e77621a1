"""Log-strengths that are linear in the features, under a Gaussian prior on the coefficients."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from robustpref.core.arrays import Bools, Floats
from robustpref.core.errors import InputError
from robustpref.labels.limits import MAX_COEFFICIENTS
from robustpref.labels.packed import Packed, pack_ranks
from robustpref.labels.pl import likelihood
from robustpref.labels.pl.newton import inverse, laplacian, maximise
from robustpref.labels.rankers.local import (
    Examples,
    LocalModels,
    Neighbourhoods,
    Ranker,
    Standardiser,
)

_PENALTIES = (1000, 300, 100, 30, 10, 3, 1, 0.3, 0.1, 0.03, 0.01)
_INTERCEPT_PENALTY = 0.01


def n_coefficients(examples: Examples) -> int:
    return (examples.features.shape[1] + 1) * examples.ranks.shape[1]


@dataclass(frozen=True)
class Linear(Ranker):
    standardise: Standardiser
    ranked: Bools
    coefficients: Floats  # A row per label: its intercept, and a slope for each feature.
    covariance: Floats

    def log_strengths(self, features: Floats) -> Floats:
        return _design(self.standardise(features)) @ self.coefficients.T

    def local_models(self, features: Floats) -> LocalModels:
        design, thetas = _design(self.standardise(features)), self.log_strengths(features)
        covariances = np.array([row @ (self.covariance @ row) for row in design])
        ranks = np.argsort(-thetas, axis=1, stable=True).argsort(axis=1) + 1
        ranked = np.tile(self.ranked, (len(design), 1))
        return LocalModels(self.choice, thetas, ranks, ranked, Neighbourhoods(), covariances)


def fit_linear(examples: Examples) -> Linear:
    """The penalty is lowered for as long as the evidence, by Laplace's approximation, rises."""
    if (size := n_coefficients(examples)) > MAX_COEFFICIENTS:
        raise InputError(
            f"linear would have {size:,} coefficients, past the limit of "
            f"{MAX_COEFFICIENTS:,}; use forest or nearest"
        )
    features, ranks, weights = examples = examples.informative()
    standardise, n = Standardiser.of(examples), ranks.shape[1]
    design, data = _design(standardise(features)), pack_ranks(ranks)._replace(weights=weights)
    point, best = np.zeros(size), -np.inf
    for penalty in _PENALTIES:
        prior = np.tile([_INTERCEPT_PENALTY, *[penalty] * features.shape[1]], n)
        point, value, information = maximise(partial(posterior, data, design, prior), point)
        evidence = value + (np.log(prior).sum() - np.linalg.slogdet(information)[1]) / 2
        if evidence <= best:
            break
        best, chosen = evidence, information
        coefficients, choice = point.reshape(n, -1), f"linear, penalty {penalty:g}"
    covariance = inverse(chosen).reshape(coefficients.shape * 2)
    return Linear(choice, standardise, np.nansum(ranks, axis=0) > 0, coefficients, covariance)


def _design(points: Floats) -> Floats:
    return np.column_stack([np.ones(len(points)), points])


def posterior(
    data: Packed, design: Floats, prior: Floats, point: Floats
) -> tuple[float, Floats, Floats]:
    """The penalised log-likelihood, its gradient and its negated Hessian."""
    rows, width = design.shape
    n = len(point) // width
    value, gradient = -float(prior @ point**2) / 2, -prior * point
    information = np.zeros((n * n, width * width))
    step = max(1, 2_000_000 // max(n, width) ** 2)  # Rows at a time, to bound the memory.
    for start in range(0, rows, step):
        part, chosen = design[start : start + step], np.arange(start, min(start + step, rows))
        rankings = likelihood.select(data, chosen, data.weights[chosen], np.arange(n))
        slopes, couplings = np.empty((len(part), n)), np.empty((len(part), n, n))
        thetas = part @ point.reshape(n, -1).T
        value += likelihood.evaluate_each(rankings, thetas, slopes, couplings)
        gradient += (slopes.T @ part).ravel()
        squares = (part[:, :, None] * part[:, None, :]).reshape(len(part), -1)
        information += laplacian(couplings).reshape(len(part), -1).T @ squares
    by_label = information.reshape(n, n, width, width).transpose(0, 2, 1, 3)
    return value, gradient, by_label.reshape(len(point), -1) + np.diag(prior)
