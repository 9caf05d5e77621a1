"""Metropolis–Hastings over sets of terms (§3.3 and §3.4)."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb
from typing import Any, Protocol

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.theta.records import Selection, Trace
from robustpref.subsets.utility.weights import Weights

# For each step: +1 if it added its term, −1 if it dropped it, or 0; and what that added to the
# log-posterior.
Moves = tuple[Ints, Floats]

_TRACE_POINTS = 301


class ThetaLikelihood(Protocol):
    """The chance that every weight outside the current θ is negligible. θ starts full."""

    included: Bools

    def gain(self, term: int) -> float:
        """What flipping the term would add to the log-likelihood."""

    def flip(self, term: int) -> None: ...


@dataclass(frozen=True)
class Chain:
    best: Bools  # The likeliest state seen, burn-in included.
    inclusion: Floats  # Per term, the share of the steps after burn-in that held it.
    acceptance_rate: float  # After burn-in.
    trace: Trace


def log_prior(theta: Bools, gamma: float) -> Floats:
    """Each term's factor: the half-Cauchy density of its size, shared by the sets of that size."""
    sizes = theta.sum(axis=1)
    peers = np.array([comb(theta.shape[1], size) for size in sizes], dtype=float)
    return np.log(2 * gamma / np.pi) - 2 * np.log(np.hypot(gamma, sizes)) - np.log(peers)


def metropolis(
    likelihood: ThetaLikelihood,
    prior: Floats,
    burn_in: int,
    steps: int,
    rng: np.random.Generator,
    walk: Callable[[Any, Floats, Ints, Floats], Moves] | None = None,
) -> Chain:
    """Propose one flip at a time, uniformly. `walk` may be a quicker form of `plain_walk`."""
    proposals = rng.integers(len(prior), size=burn_in + steps)
    thresholds = -rng.standard_exponential(burn_in + steps)  # ln U
    changes, gains = (walk or plain_walk)(likelihood, prior, proposals, thresholds)
    [moved] = changes.nonzero()
    terms, changes, at = proposals[moved], changes[moved], moved - burn_in
    heights, sizes = (
        np.cumsum(np.append(0, gains[moved])),
        np.cumsum(np.append(len(prior), changes)),
    )
    best = np.bincount(terms[: heights.argmax()], minlength=len(prior)) % 2 == 0
    held = steps + np.bincount(terms, changes * (steps - np.maximum(at, 0)), len(prior))
    kept = np.unique(np.linspace(-burn_in, steps, _TRACE_POINTS).round().astype(np.int64))
    latest = np.searchsorted(at, kept)
    trace = Trace(kept, sizes[latest], heights[latest])
    return Chain(best, held / steps, np.count_nonzero(at >= 0) / steps, trace)


def plain_walk(
    likelihood: ThetaLikelihood, prior: Floats, proposals: Ints, thresholds: Floats
) -> Moves:
    changes, gains = np.zeros(len(proposals), np.int64), np.zeros(len(proposals))
    for step, (term, threshold) in enumerate(zip(proposals.tolist(), thresholds, strict=True)):
        if (gain := _gain(likelihood, prior, term)) > threshold:
            likelihood.flip(term)
            changes[step], gains[step] = 1 if likelihood.included[term] else -1, gain
    return changes, gains


def climb(likelihood: ThetaLikelihood, prior: Floats, start: Bools) -> Bools:
    """From `start`, take the best flip until none raises the posterior."""
    for term in np.flatnonzero(likelihood.included != start):
        likelihood.flip(int(term))
    while True:
        gains = [_gain(likelihood, prior, term) for term in range(len(prior))]
        if max(gains) <= 1e-6:  # Above rounding, so that no flip is undone.
            return likelihood.included.copy()
        likelihood.flip(int(np.argmax(gains)))


def _gain(likelihood: ThetaLikelihood, prior: Floats, term: int) -> float:
    return likelihood.gain(term) + (-prior[term] if likelihood.included[term] else prior[term])


def select(weights: Weights, chain: Chain, selected: Bools) -> Selection:
    """What a chain concludes."""
    return Selection(
        weights.theta,
        selected,
        chain.inclusion,
        weights.effects(selected),
        weights.theta[selected],
        chain.acceptance_rate,
        chain.trace,
    )
