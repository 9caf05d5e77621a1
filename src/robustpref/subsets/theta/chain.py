"""Metropolis–Hastings over sets of terms (§3.3 and §3.4)."""

from dataclasses import dataclass
from math import comb
from typing import Protocol

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.subsets.theta.records import Selection, Trace
from robustpref.subsets.utility.weights import Weights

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
    likelihood: ThetaLikelihood, prior: Floats, burn_in: int, steps: int, rng: np.random.Generator
) -> Chain:
    """Propose one flip at a time, uniformly."""
    proposals = rng.integers(len(prior), size=burn_in + steps).tolist()
    thresholds = (-rng.standard_exponential(burn_in + steps)).tolist()  # ln U
    best, height, best_height = likelihood.included.copy(), 0.0, 0.0
    held, counted, accepted = np.zeros(len(prior)), 0, 0
    priors = prior.tolist()  # Python's numbers are quicker than NumPy's, one at a time.
    reached, sizes, heights = [-burn_in], [len(prior)], [0.0]  # After each move.
    for step, (term, threshold) in enumerate(zip(proposals, thresholds, strict=True), -burn_in):
        gain = _gain(likelihood, priors, term)
        if gain <= threshold:
            continue
        if step >= 0:
            held += (step - counted) * likelihood.included
            counted, accepted = step, accepted + 1
        likelihood.flip(term)
        height += gain
        reached.append(step + 1)
        sizes.append(sizes[-1] + (1 if likelihood.included[term] else -1))
        heights.append(height)
        if height > best_height:
            best, best_height = likelihood.included.copy(), height
    held += (steps - counted) * likelihood.included
    kept = np.unique(np.linspace(-burn_in, steps, _TRACE_POINTS).round().astype(np.int64))
    latest = np.searchsorted(reached, kept, side="right") - 1
    trace = Trace(kept, np.take(sizes, latest), np.take(heights, latest))
    return Chain(best, held / steps, accepted / steps, trace)


def climb(likelihood: ThetaLikelihood, prior: Floats, start: Bools) -> Bools:
    """From `start`, take the best flip until none raises the posterior."""
    for term in np.flatnonzero(likelihood.included != start):
        likelihood.flip(int(term))
    while True:
        gains = [_gain(likelihood, prior, term) for term in range(len(prior))]
        if max(gains) <= 1e-6:  # Above rounding, so that no flip is undone.
            return likelihood.included.copy()
        likelihood.flip(int(np.argmax(gains)))


def _gain(likelihood: ThetaLikelihood, prior: Floats | list[float], term: int) -> float:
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
