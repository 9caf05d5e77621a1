"""The votes that would settle the most.

A vote between close labels says most about their gap, and through them about others. Each pair
counts by how much a smaller variance would raise its chance of being settled.
"""

import numpy as np
from scipy.special import expit, ndtri

from robustpref.core.arrays import Bools, Floats
from robustpref.labels.pl.newton import inverse, laplacian
from robustpref.labels.pl.summit import gap_variances

_PRIOR = 0.1  # The precision of a log-strength without votes.
_DOUBT = 1.5  # In standard errors: how near to being settled a pair must be to count.


def next_votes(
    theta: Floats, coupling: Floats, order: Bools, max_error: float, count: int
) -> list[tuple[int, int]]:
    """Greedily, each as if those before it had been cast. None if every pair is settled."""
    n, information = len(theta), laplacian(coupling)
    unsettled = np.triu(~order & ~order.T, 1)
    covariance = inverse(information + _PRIOR * np.eye(n))
    theta = covariance @ information @ theta
    gaps, variances = theta[:, None] - theta, gap_variances(covariance) + np.eye(n)
    scores = np.sqrt(gaps**2 / variances + 1)
    distances = (scores + ndtri(max_error / (n * (n - 1)))) / _DOUBT
    worth = scores / variances * np.exp(-(np.minimum(np.abs(distances), 10) ** 2) / 2)
    chances = expit(gaps / np.sqrt(1 + variances * np.pi / 8))
    chosen = most_telling(covariance, worth, chances * (1 - chances), unsettled, count)
    return [(k, m) if theta[k] >= theta[m] else (m, k) for k, m in chosen]


def most_telling(
    covariance: Floats, worth: Floats, learned: Floats, allowed: Bools, count: int
) -> list[tuple[int, int]]:
    """In turn, the vote that most lowers the gaps' variances, each weighted by its worth.

    A vote on a pair adds `learned` to the information on its gap. That is a change of rank one,
    so the covariance and the gains follow it without a new inverse.
    """
    gains, chosen = covariance @ laplacian(worth) @ covariance, []
    for _ in range(count if allowed.any() else 0):
        shrinking = learned / (1 + learned * gap_variances(covariance))
        best = np.where(allowed, shrinking * gap_variances(gains), -1).argmax()
        k, m = divmod(int(best), len(covariance))
        chosen.append((k, m))
        moved, pulled = covariance[k] - covariance[m], gains[k] - gains[m]
        pulled -= shrinking[k, m] * (pulled[k] - pulled[m]) * moved / 2
        covariance = covariance - shrinking[k, m] * np.outer(moved, moved)
        gains -= shrinking[k, m] * (np.outer(moved, pulled) + np.outer(pulled, moved))
    return chosen
