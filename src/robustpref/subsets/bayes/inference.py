"""Run several chains, check that they agree, and pool them into a posterior."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.errors import SolverError
from robustpref.seeds import generator
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes.layout import Observations
from robustpref.subsets.bayes.likelihood import bend, lapse_rate
from robustpref.subsets.bayes.observations import observe
from robustpref.subsets.bayes.population import alternatives_like
from robustpref.subsets.bayes.posterior import QUANTUM, Posterior
from robustpref.subsets.bayes.sampler import (
    MAX_INTERACTIONS,
    MAX_TERM_SIZE,
    Draw,
    list_proposals,
    sample,
)
from robustpref.subsets.bayes.scores import MOST_TIERS, is_skewed, standardise
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.terms import features

Progress = Callable[[float], None]  # Is told the share of the work that is done.

_DRAWS = 800  # Kept over all chains.
_REFERENCE_SIZE = 400
_LEAST_BLUR = 0.005


def fit_posterior(
    preferences: Preferences,
    interactions: bool,
    chains: int,
    sweeps: int,
    seed: int,
    progress: Progress | None = None,
) -> Posterior:
    data = observe(preferences)
    runs = _run_chains(data, MAX_TERM_SIZE if interactions else 1, chains, sweeps, seed, progress)
    draws = [draw for run in runs for draw in run]
    rng = generator(seed, "reference")
    reference = alternatives_like(preferences.table, preferences.attributes, _REFERENCE_SIZE, rng)
    utilities = np.array([features(reference, draw.terms) @ draw.weights for draw in draws])
    if not np.isfinite(utilities).all():
        raise SolverError("the sampler's weights are not finite")
    spreads = np.maximum(utilities.std(axis=1), 1e-9)
    # Comparisons fix no scale, so each draw gets the same one.
    units = np.ones(len(draws)) if data.kind == at.SCORES else spreads
    settings = np.array([draw.settings for draw in draws])
    noise = np.exp(settings[:, at.NOISE]) / units
    theta, columns = _pool_terms(draws)
    weights = np.concatenate([draw.weights / unit for draw, unit in zip(draws, units, strict=True)])
    tier_scores, tier_cuts = _tiers(preferences, data, settings)
    centred = (utilities - utilities.mean(axis=1, keepdims=True)) / units[:, None]
    return Posterior(
        theta=theta,
        lengths=np.array([len(draw.keys) for draw in draws]),
        columns=columns,
        quanta=np.rint(weights / QUANTUM).astype(np.int64),
        reference=reference,
        noise=noise,
        lapse=np.array([lapse_rate(logit) for logit in settings[:, at.LAPSE]]),
        blur=np.maximum(noise * np.sqrt(2 * _lasting_share(data, noise)), _LEAST_BLUR),
        tier_cuts=tier_cuts,
        tier_scores=tier_scores,
        tie_width=_tie_width(data, settings, units),
        spread=float((spreads / units).mean()),
        unit=standardise(preferences.values)[1] if preferences.kind == "scores" else 1.0,
        disagreement=split_r_hat(centred.reshape(chains, -1, len(reference))),
        fullness=(len(columns) / len(draws) - len(data.held) - 1) / MAX_INTERACTIONS,
    )


def _run_chains(
    data: Observations,
    max_size: int,
    chains: int,
    sweeps: int,
    seed: int,
    progress: Progress | None,
) -> list[list[Draw]]:
    proposals = list_proposals(len(data.held), max_size)
    done, stop = [0] * chains, Event()

    def run(chain: int) -> list[Draw]:
        draws, every = [], max(1, 2 * sweeps * chains // (3 * _DRAWS))
        for draw in sample(data, proposals, sweeps, generator(seed, f"chain {chain}")):
            done[chain] += 1
            if stop.is_set():
                break
            if draw and done[chain] % every == 0:
                draws.append(draw)
            if progress:
                progress(sum(done) / (chains * sweeps))
        return draws[-max(_DRAWS // chains, 4) :]

    with ThreadPoolExecutor(min(chains, _threads())) as pool:
        try:
            return list(pool.map(run, range(chains)))
        finally:
            stop.set()  # After Ctrl-C, the pool would wait for every chain.


def _threads() -> int:
    """Snakemake and most schedulers state a job's share of the machine in this variable."""
    allowed = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(allowed), 1) if allowed.isdecimal() else os.cpu_count() or 1


def split_r_hat(values: Floats) -> float:
    """Gelman and Rubin's ratio on half chains, pooled over the last axis. Near 1 if they agree."""
    half = values.shape[1] // 2
    halves = np.concatenate([values[:, :half], values[:, -half:]])
    within = halves.var(axis=1, ddof=1).mean()
    return float(np.sqrt(1 + halves.mean(axis=1).var(axis=0, ddof=1).mean() / (within + 1e-30)))


def _pool_terms(draws: list[Draw]) -> tuple[Bools, np.ndarray]:
    terms, columns = distinct(np.vstack([draw.terms for draw in draws]))
    order = np.lexsort((-np.arange(len(terms)), terms.sum(axis=1)))
    return terms[order], np.argsort(order)[columns]


def _lasting_share(data: Observations, noise: Floats) -> float:
    """How much of the scores' noise may belong to the alternative, and not to the judge.

    Only repeated scores of one alternative can show that it is the judge's.
    """
    if data.kind != at.SCORES:
        return 0.0
    scores = np.append(data.bounds[:-1, 1], data.bounds[-1, 0] + data.width)[data.levels]
    sizes = np.bincount(data.members, data.counts)
    means = np.bincount(data.members, data.counts * scores) / sizes
    repeats = sizes.sum() - len(sizes)
    judge = data.counts @ (scores - means[data.members]) ** 2 / (repeats + 2)
    return max(0.0, 1 - judge / (np.pi**2 / 3 * np.mean(noise**2)))


def _tie_width(data: Observations, settings: Floats, units: Floats) -> float:
    """Two alternatives half a tier apart are as likely to share a tier as not."""
    if data.kind != at.SCORES:
        return data.width * float(np.mean(np.exp(settings[:, at.TIE_WIDTH]) / units))
    tiered = 2 < len(data.bounds) <= 0.75 * data.counts.sum()
    return tiered * data.width / 2


def _tiers(preferences: Preferences, data: Observations, settings: Floats) -> tuple[Floats, Floats]:
    """The scores that the judge could give, and each draw's cuts between them."""
    scores = np.unique(preferences.values)
    if preferences.kind != "scores" or len(scores) > MOST_TIERS or is_skewed(preferences.values):
        return np.empty(0), np.empty((len(settings), 0))
    steps = (scores - scores[0]) / np.diff(scores).min()
    if steps[-1] < MOST_TIERS and np.allclose(steps, steps.round()):
        scores = np.linspace(scores[0], scores[-1], round(steps[-1]) + 1)
    standard, unit = standardise(preferences.values)
    middles = standard.min() + ((scores[1:] + scores[:-1]) / 2 - scores[0]) / unit
    return scores, np.array([[bend(data.knots, row, cut) for cut in middles] for row in settings])
