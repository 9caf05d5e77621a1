"""Run several chains, check that they agree, and pool them into a posterior."""

from collections.abc import Callable
from functools import partial
from threading import Event

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.errors import SolverError
from robustpref.parallel import on_threads
from robustpref.seeds import generator
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes import scale
from robustpref.subsets.bayes.layout import Observations
from robustpref.subsets.bayes.likelihood import lapse_rate
from robustpref.subsets.bayes.observations import observe
from robustpref.subsets.bayes.population import alternatives_like
from robustpref.subsets.bayes.posterior import QUANTUM, Posterior
from robustpref.subsets.bayes.proposals import MAX_TERM_SIZE, list_proposals
from robustpref.subsets.bayes.sampler import Draw, sample
from robustpref.subsets.bayes.scores import scores_of, standardise
from robustpref.subsets.bayes.start import MAX_INTERACTIONS
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.terms import features

Progress = Callable[[float], None]  # Is told the share of the work that is done.

_DRAWS = 800  # Kept over all chains.
_REFERENCE_SIZE = 400
_DRAWS_FOR_NOISE = 40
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
    units, scores = scale.draw_units(data, spreads), scores_of(preferences)
    settings = np.array([draw.settings for draw in draws])
    noise = np.exp(settings[:, at.NOISE]) / units
    theta, columns = _pool_terms(draws)
    weights = np.concatenate([draw.weights / unit for draw, unit in zip(draws, units, strict=True)])
    tier_scores, tier_cuts = scale.tiers(scores, data, settings)
    centred = (utilities - utilities.mean(axis=1, keepdims=True)) / units[:, None]
    return Posterior(
        theta=theta,
        lengths=np.array([len(draw.keys) for draw in draws]),
        columns=columns,
        quanta=np.rint(weights / QUANTUM).astype(np.int64),
        reference=reference,
        noise=noise,
        lapse=np.array([lapse_rate(logit) for logit in settings[:, at.LAPSE]]),
        blur=np.maximum(noise * np.sqrt(2 * _lasting_share(data, draws)), _LEAST_BLUR),
        tier_cuts=tier_cuts,
        tier_scores=tier_scores,
        tie_width=scale.tie_width(data, settings, units),
        spread=float((spreads / units).mean()),
        unit=standardise(scores)[1] if len(scores) else 1.0,
        disagreement=split_r_hat(centred.reshape(chains, -1, len(reference))),
        fullness=(len(columns) / len(draws) - len(data.held) - 1) / MAX_INTERACTIONS,
    )


def _lasting_share(data: Observations, draws: list[Draw]) -> float:
    some = draws[:: -(-len(draws) // _DRAWS_FOR_NOISE)]
    alternatives = data.held.T.astype(bool)
    utilities = (features(alternatives, draw.terms) @ draw.weights for draw in some)
    return scale.lasting_share(data, (draw.settings for draw in some), utilities)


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

    try:
        return on_threads([partial(run, chain) for chain in range(chains)])
    finally:
        stop.set()  # After Ctrl-C, the other chains would run on.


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
