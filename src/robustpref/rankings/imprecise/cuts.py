"""The contour likelihood of one set of rankings, and its β-cuts."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Bools, Floats
from robustpref.errors import InputError
from robustpref.rankings.checks import (
    checked_choice,
    checked_count,
    checked_number,
    checked_strengths,
)
from robustpref.rankings.data import Rankings
from robustpref.rankings.imprecise.bounds import bounded_cut
from robustpref.rankings.imprecise.critical import (
    ROUNDING,
    dirichlet_draws,
    only_among,
    order_at,
    ranked_labels,
    sampled_critical,
)
from robustpref.rankings.imprecise.sets import StrengthIntervals, StrengthSet
from robustpref.rankings.pl import likelihood, optima
from robustpref.rankings.pl.distribution import to_strengths
from robustpref.rankings.pl.fitting import check_informative
from robustpref.rankings.pl.summit import Summit, is_quicker

Method = Literal["exact", "sampled"]


def contour_likelihood(data: Rankings, strengths: ArrayLike) -> Floats:
    """The likelihood over its supremum, for a vector of strengths or for each row of a table."""
    check_informative(data)
    single = np.ndim(strengths) != 2
    values = np.atleast_2d(checked_strengths(strengths, ndim=1 if single else 2))
    if values.shape[1] != len(data.labels):
        raise InputError(f"there are {values.shape[1]} strengths for {len(data.labels)} labels")
    contours = _contours(data, np.ascontiguousarray(np.log(values)))
    return contours[0] if single else contours


def critical_betas(
    data: Rankings, *, method: Method = "exact", draws: int = 200, seed: int = 0
) -> Floats:
    """[k, m]: k beats m throughout the cut at every β above this. 1 means never."""
    return _critical(data, 0.0, method, draws, seed)


def likelihood_cut(
    data: Rankings, beta: float = 0.5, *, method: Method = "exact", draws: int = 200, seed: int = 0
) -> Bools:
    """[k, m] when k beats m throughout the cut. It is a strict partial order."""
    beta = checked_number(beta, "beta", 0, 1)
    check_informative(data)
    if method == "exact" and is_quicker(data):
        return bounded_cut(Summit(data), beta)
    return order_at(_critical(data, beta / ROUNDING**2, method, draws, seed), beta)


def sampled_cut(
    data: Rankings, beta: float = 0.5, *, draws: int = 200, seed: int = 0
) -> StrengthSet:
    """The estimate, and the Dirichlet draws whose contour likelihood is at least β."""
    beta = checked_number(beta, "beta", 0, 1)
    thetas, contours = _sample(data, draws, seed)
    return StrengthSet(to_strengths(thetas[contours >= beta]))


def cut_intervals(data: Rankings, beta: float = 0.5) -> StrengthIntervals:
    """Each strength's range over the exact cut. They hold more than the cut, so order less."""
    from robustpref.rankings.imprecise.ranges import strength_ranges

    check_informative(data)
    beta = checked_number(beta, "beta", 0, 1)
    return StrengthIntervals(*strength_ranges(data.counted, len(data.labels), beta))


def _critical(data: Rankings, floor: float, method: Method, draws: int, seed: int) -> Floats:
    check_informative(data)
    checked_choice(method, "method", ["exact", "sampled"])
    if method == "exact":
        return optima.profile(data.counted, len(data.labels), floor)
    critical = sampled_critical(*_sample(data, draws, seed))
    return only_among(critical, ranked_labels(data.counted, len(data.labels)))


def _sample(data: Rankings, draws: int, seed: int) -> tuple[Floats, Floats]:
    check_informative(data)
    theta, _ = optima.estimate(data.counted, len(data.labels))
    draws, seed = checked_count(draws, "draws"), checked_count(seed, "seed", 0, 2**64)
    thetas = dirichlet_draws(theta, draws, seed)
    contours = _contours(data, thetas)
    contours[0] = 1  # A regularised estimate falls just short of the supremum.
    return thetas, contours


def _contours(data: Rankings, thetas: Floats) -> Floats:
    _, _, peaks = optima.supremum(data.counted, len(data.labels))
    return np.exp(np.minimum(likelihood.log_likelihoods(data.counted, thetas) - peaks.sum(), 0))
