"""Find the interactions for everyone, and then run the hierarchical chains until they agree."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from robustpref.arrays import Bools, Floats, Ints, Shorts
from robustpref.seeds import derive_seed, generator
from robustpref.subsets.bayes.agreement import PROBES, agreement_on
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.inference import LEAST_BLUR, fit_posterior
from robustpref.subsets.bayes.posterior import MOST_DISAGREEMENT, Agreement, Posterior
from robustpref.subsets.bayes.running import MOST_DRAWS, Chains, Progress, lengths_to_try
from robustpref.subsets.data.limits import MAX_PERSONAL_CELLS, refuse_past
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.people.axes import choose_basis
from robustpref.subsets.people.basis import GRAIN, Basis
from robustpref.subsets.people.chain.layout import Panel
from robustpref.subsets.people.chain.sampler import Draw, Sampler
from robustpref.subsets.people.draws import Hierarchy, People, with_weights
from robustpref.subsets.people.panel import gather_panel
from robustpref.subsets.people.respondents import (
    earliness,
    refuse_without_people,
    without_survey_weights,
)
from robustpref.subsets.people.segments import clusters, largest_first, natural_segments

_POOLED = {"interactions": True, "chains": 2, "sweeps": 150, "budget": 1}
_POOLED_SHARE = 0.2  # Of the progress that is shown.
_PARTS = int(
    __import__("os").environ.get("K", 8)
)  # Of the mixture, unless the user sets the segments.
_STORED, _LEAST_DRAWS = 10_000_000, 80  # People's weights in all, which take 27 MB in a file.
_WATCHED_PEOPLE = 10
_MEAN_MASS = 1_000  # Of the person with the largest survey weight.


def fit_people(
    preferences: Preferences,
    correlated: bool,
    drift: bool,
    segments: int | None,
    chains: int,
    sweeps: int,
    budget: float,
    seed: int,
    progress: Progress | None = None,
) -> Hierarchy:
    """The chains may run on to `budget` times the `sweeps`."""
    refuse_without_people(preferences)
    preferences, survey_weights = without_survey_weights(preferences)
    _refuse_if_too_large(len(survey_weights), len(preferences.items))
    first, then = (_part_of(progress, *ends) for ends in ((0, _POOLED_SHARE), (_POOLED_SHARE, 1)))
    pooled = fit_posterior(preferences, **_POOLED, seed=derive_seed(seed, "pooled"), progress=first)  # type: ignore[arg-type]
    basis, axes = choose_basis(
        preferences, pooled, (early := earliness(preferences.block) * (drift and correlated)).any()
    )
    _refuse_if_too_large(len(survey_weights), size := len(basis.directed))
    panel, parts = (
        gather_panel(preferences, basis, pooled, early),
        max(segments or 0, _PARTS) if correlated else 1,
    )
    samplers = [
        Sampler(panel, axes, correlated, parts, generator(seed, f"chain {i}"))
        for i in range(chains)
    ]
    n_draws = int(np.clip(_STORED // (len(survey_weights) * size), _LEAST_DRAWS, MOST_DRAWS))
    lengths = lengths_to_try(sweeps, budget, len(panel.answers.members))
    running = Chains(samplers, lengths, then, Sampler.draw, n_draws)
    for length in lengths:
        draws = running.run_to(length)
        agreement = _agreement(basis.features(pooled.reference[:PROBES]), draws, chains, length)
        if agreement.r_hats.max() <= MOST_DISAGREEMENT:
            break
    then(1)
    rng = generator(seed, "people")
    labels = _segments(basis.features(pooled.reference), draws, survey_weights > 0, segments, rng)
    people = _people(panel, pooled, basis, draws, survey_weights, labels, rng)
    return Hierarchy(_everyone(panel, pooled, people, draws, agreement), people)


def _refuse_if_too_large(n_people: int, n_weights: int) -> None:
    what = f"cells of covariance ({n_people:,} respondents times the square of {n_weights} weights)"
    advice = "; use fewer items or respondents, list numbers under linear, or use sparse"
    refuse_past(MAX_PERSONAL_CELLS, n_people * n_weights**2, what, advice)


def _part_of(progress: Progress | None, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start)) if progress else None


def _agreement(probes: Floats, draws: list[Draw], chains: int, sweeps: int) -> Agreement:
    """On some alternatives' mean utilities, on their shares in pairs, and on some people's own."""
    probes, traces = (probes - probes.mean(axis=0)).T * GRAIN, defaultdict(list)
    for draw in draws:
        utilities = draw.grains @ probes
        leanings = np.tanh((utilities[:, ::2] - utilities[:, 1::2]) / 2)
        traces["utilities"].append(utilities.mean(axis=0))
        traces["shares"].append(leanings.mean(axis=0))
        traces["people"].append(leanings[:: 1 + len(leanings) // _WATCHED_PEOPLE, 0].copy())
    return agreement_on({name: np.array(each) for name, each in traces.items()}, chains, sweeps)


def _segments(
    reference: Floats, draws: list[Draw], answered: Bools, wanted: int | None, rng: Generator
) -> Ints:
    """If the user wants so many, people are grouped by their utilities whether or not they cluster."""
    labels = np.zeros(len(answered), np.int64)
    if wanted is None:
        labels[answered] = natural_segments(np.array([d.parts[answered] for d in draws]), rng)
    else:
        weights = sum(draw.grains[answered] / len(draws) for draw in draws)
        metric = np.linalg.qr(reference - reference.mean(axis=0), mode="r")
        labels[answered] = clusters(weights @ metric.T, wanted, rng)
    return labels


def _people(
    panel: Panel,
    pooled: Posterior,
    basis: Basis,
    draws: list[Draw],
    survey_weights: Floats,
    segments: Ints,
    rng: Generator,
) -> People:
    scales, habits, fits = np.mean([draw.traits for draw in draws], axis=0)
    guessing = 1 - np.mean([draw.attentive for draw in draws], axis=0)
    counts = np.diff(np.append(0, np.cumsum(panel.answers.counts))[panel.observations])
    noise = np.exp(habits * (rated := panel.habit == at.NOISE))
    consistency = scales / noise
    return People(
        basis,
        grains=np.array([draw.grains for draw in draws]),
        masses=_masses(survey_weights, len(draws), rng),
        lapse=np.array([draw.lapse for draw in draws]),
        learning=np.array([draw.learning for draw in draws]),
        survey_weights=survey_weights,
        noise=noise,
        tie_widths=np.exp(habits) * (panel.habit == at.TIE_WIDTH) + pooled.tie_width * rated,
        consistency=consistency / np.median(consistency) * (1 - guessing),
        fit=np.exp(fits / np.where(counts > 0, counts, 1)),
        guessing=guessing,
        segments=largest_first(segments, survey_weights),
    )


def _masses(survey_weights: Floats, n_draws: int, rng: Generator) -> Shorts:
    """Every person gets the same values of an exponential law, in an order of their own."""
    values = -np.log((np.arange(n_draws) + 0.5) / n_draws)
    masses = np.outer(values, survey_weights * _MEAN_MASS / survey_weights.max())
    return np.ceil(rng.permuted(masses, axis=0)).astype(np.int16)


def _everyone(
    panel: Panel, pooled: Posterior, people: People, draws: list[Draw], agreement: Agreement
) -> Posterior:
    """The posterior of the mean utility. It keeps the pooled one's scale of ratings."""
    terms, n_draws, rated = people.basis.terms, len(draws), panel.habit == at.NOISE
    n_interactions, faint = people.basis.outweighs.shape[1], np.zeros((n_draws, len(terms)), bool)
    faint[:, len(terms) - n_interactions :] = [
        d.faint[len(d.faint) - n_interactions :] for d in draws
    ]
    everyone = replace(
        pooled,
        theta=terms != 0,
        absent=terms < 0,
        faint=faint.ravel(),
        noise=np.full(n_draws, np.median(people.noise)),
        lapse=people.lapse,
        blur=np.full(n_draws, pooled.blur.mean() if rated else LEAST_BLUR),
        tier_cuts=np.tile(pooled.tier_cuts.mean(axis=0), (n_draws, 1)),
        tie_width=0.0,  # What a person cannot notice may still show in an average.
        bend=pooled.bend * (len(pooled.tier_scores) > 0),
        agreement=agreement,
        disagreement=float(agreement.r_hats.max()),
        fullness=0.0,
        log_odds=not rated,
    )
    return with_weights(everyone, people.basis, people.average())
