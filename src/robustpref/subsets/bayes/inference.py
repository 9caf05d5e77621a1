"""Run several chains until they agree or their budget ends, and pool them into a posterior."""

from dataclasses import replace

import numpy as np

from robustpref.core.arrays import Floats, Ints, Rows, Signs
from robustpref.core.errors import SolverError
from robustpref.core.seeds import generator
from robustpref.subsets.bayes import scale
from robustpref.subsets.bayes.agreement import measure_agreement
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.law import MAX_TERM_SIZE
from robustpref.subsets.bayes.chain.layout import Observations
from robustpref.subsets.bayes.chain.likelihood import lapse_rate
from robustpref.subsets.bayes.chain.sampler import Draw, Sampler
from robustpref.subsets.bayes.chain.start import MAX_INTERACTIONS
from robustpref.subsets.bayes.effects import trends
from robustpref.subsets.bayes.observations import observe
from robustpref.subsets.bayes.pooling import Pool, pool
from robustpref.subsets.bayes.population import alternatives_like
from robustpref.subsets.bayes.posterior import QUANTUM, Agreement, Posterior
from robustpref.subsets.bayes.running import Chains, Progress, lengths_to_try
from robustpref.subsets.bayes.sampling_error import SamplingError
from robustpref.subsets.bayes.scores import in_log_odds, scores_of, standardise
from robustpref.subsets.bayes.shapes import Shapes, knotted
from robustpref.subsets.data.attributes import Flag
from robustpref.subsets.data.grading import Grading, tents
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.terms import features

_REFERENCE_SIZE = 400
_DRAWS_FOR_NOISE = 40
LEAST_BLUR = 0.005


def fit_posterior(
    preferences: Preferences,
    interactions: bool,
    chains: int,
    sweeps: int,
    budget: float | None,
    seed: int,
    progress: Progress | None = None,
    as_one_judge: bool = False,
) -> Posterior:
    """The chains may run on to `budget` times the `sweeps`. The posterior allows for the
    respondents being a sample of people, unless they are taken `as_one_judge`."""
    attributes, grading = preferences.attributes, knotted(preferences)
    data = observe(replace(preferences, table=grading(preferences.table)))
    if shapes := Shapes(data, attributes, grading) if grading.scales else None:
        data = shapes.data
    rng = generator(seed, "reference")
    reference = alternatives_like(preferences.table, attributes, _REFERENCE_SIZE, rng)
    # The absence of a category's value is the presence of another, which terms can already name.
    negatable = np.array([isinstance(each, Flag) for each in attributes for _ in each.items])
    size = _largest_term(preferences) if interactions else 1
    samplers = [
        Sampler(data, negatable, size, generator(seed, f"chain {i}")) for i in range(chains)
    ]
    lengths = lengths_to_try(sweeps, budget, len(data.members))
    running = Chains(samplers, lengths, progress, shapes.draw if shapes else Sampler.draw)
    _share(samplers, np.vstack([each.proposals.shortlist for each in samplers]))
    _share(samplers, pool(running.run_to(2 * sweeps // 5)).commonest())
    length: int | None = lengths[0]
    while length:
        pooled = pool(draws := running.run_to(length), grading)
        if not np.isfinite(pooled.weights).all():
            raise SolverError("the sampler's weights are not finite")
        agreement = measure_agreement(data, pooled, reference, chains, length)
        length = running.next_length(agreement.shortfall)
        _share(samplers, pooled.commonest())
    if progress:
        progress(1)
    rng = generator(seed, "sampling error")
    if error := None if as_one_judge else SamplingError.of(preferences, pooled, rng):
        pooled = error.widened(pooled, shapes.pieces if shapes else None)
    posterior = _posterior(preferences, data, reference, draws, pooled, agreement)
    posterior = replace(posterior, for_new_people=error is not None)
    if not shapes:
        return posterior
    free = pool([draw.free or draw for draw in draws], grading)
    free = error.widened(free) if error else free
    unbound = _posterior(preferences, data, reference, draws, free, agreement)
    return replace(shapes.tightened(posterior), trends=trends(preferences, unbound))


def _share(samplers: list[Sampler], terms: Signs) -> None:
    """What one chain has found, the others get to try."""
    for sampler in samplers:
        sampler.favour(terms)


def _largest_term(preferences: Preferences) -> int:
    """There is room for two numbers. The least of three is so like the least of two of them that
    the chains would hardly tell such terms apart."""
    if n_numbers := sum(not number.binary for number in preferences.numbers.values()):
        return min(len(preferences.attributes) - n_numbers + min(n_numbers, 2), MAX_TERM_SIZE)
    return MAX_TERM_SIZE


def _posterior(
    preferences: Preferences,
    data: Observations,
    reference: Rows,
    draws: list[Draw],
    pooled: Pool,
    agreement: Agreement,
) -> Posterior:
    utilities, settings = pooled.utilities(reference), pooled.settings
    units, scores = scale.draw_units(data, utilities), scores_of(preferences)
    if in_log_odds(preferences):
        units = np.exp(settings[:, at.NOISE])
    noise = np.exp(settings[:, at.NOISE]) / units
    tier_scores, tier_cuts = scale.tiers(scores, data, settings)
    n_interactions = np.mean([len(draw.terms) for draw in draws]) - len(data.held) - 1
    return Posterior(
        theta=pooled.terms != 0,
        absent=pooled.terms < 0,
        lengths=np.bincount(pooled.owners),
        columns=pooled.columns,
        faint=pooled.faint,
        quanta=_in_quanta(pooled.weights / units[pooled.owners]),
        reference=reference,
        noise=noise,
        lapse=np.array([lapse_rate(logit) for logit in settings[:, at.LAPSE]]),
        blur=np.maximum(
            noise * np.sqrt(2 * _lasting_share(data, draws, pooled.grading)), LEAST_BLUR
        ),
        tier_cuts=tier_cuts,
        tier_scores=tier_scores,
        tie_width=scale.tie_width(data, settings, units),
        bend=scale.largest_bend(data, settings),
        spread=float((scale.spreads(utilities) / units).mean()),
        unit=standardise(scores)[1] if len(scores) else 1.0,
        agreement=agreement,
        disagreement=float(agreement.r_hats.max()),
        fullness=float(n_interactions / MAX_INTERACTIONS),
        grading=pooled.grading,
        bends=_in_quanta(pooled.bends.T / units),
    )


def _in_quanta(weights: Floats) -> Ints:
    return np.rint(weights / QUANTUM).astype(np.int64)


def _lasting_share(data: Observations, draws: list[Draw], grading: Grading) -> float:
    some = draws[:: -(-len(draws) // _DRAWS_FOR_NOISE)]
    graded = data.held.T.astype(float if grading.scales else bool)
    bent = tents(graded, grading)
    utilities = (features(graded, d.terms) @ d.weights + bent @ d.bends for d in some)
    return scale.lasting_share(data, (draw.settings for draw in some), utilities)
