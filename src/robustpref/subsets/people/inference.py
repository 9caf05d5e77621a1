"""Find the interactions for everyone, and then run the hierarchical chains until they agree."""

from collections import defaultdict

import numpy as np
from threadpoolctl import threadpool_limits

from robustpref.core.arrays import Floats
from robustpref.core.seeds import derive_seed, generator
from robustpref.subsets.bayes.agreement import PROBES, agreement_on
from robustpref.subsets.bayes.inference import fit_posterior
from robustpref.subsets.bayes.posterior import MOST_DISAGREEMENT, Agreement
from robustpref.subsets.bayes.running import MOST_DRAWS, Chains, Progress, lengths_to_try
from robustpref.subsets.bayes.scale import spreads
from robustpref.subsets.data.limits import MAX_PERSONAL_CELLS, refuse_past
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.people.axes import choose_basis, likely_interactions
from robustpref.subsets.people.basis import GRAIN
from robustpref.subsets.people.chain.sampler import Draw, Sampler
from robustpref.subsets.people.draws import Hierarchy
from robustpref.subsets.people.panel import gather_panel
from robustpref.subsets.people.pooling import everyone_of, people_of, segments_of
from robustpref.subsets.people.respondents import (
    earliness,
    refuse_without_people,
    without_survey_weights,
)

# The pooled fit only has to propose interactions, so its chains are short.
_POOLED_CHAINS, _POOLED_SWEEPS = 2, 150
_POOLED_SHARE = 0.2  # Of the progress that is shown.
_PARTS = 12  # Of the population's mixture, at the least.
_STORED, _LEAST_DRAWS = 10_000_000, 48  # People's weights in all, which take 27 MB in a file.
_WATCHED_PEOPLE, _SOME_BUNDLES = 10, 400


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
    """The chains may run on to `budget` times the `sweeps`. Unless the weights are `correlated`,
    this is the plain mixed logit, to compare with other tools."""
    refuse_without_people(preferences)
    preferences, survey_weights = without_survey_weights(preferences)
    _refuse_if_too_large(len(survey_weights), len(preferences.items))
    first, then = (_part_of(progress, *ends) for ends in ((0, _POOLED_SHARE), (_POOLED_SHARE, 1)))
    own_seed = derive_seed(seed, "pooled")
    pooled = fit_posterior(
        preferences, True, _POOLED_CHAINS, _POOLED_SWEEPS, 1, own_seed, first, as_one_judge=True
    )
    early = earliness(preferences.block) * (drift and correlated)
    interactions = likely_interactions(preferences, pooled)[: None if correlated else 0]
    basis, axes = choose_basis(preferences, pooled.grading, interactions, bool(early.any()))
    _refuse_if_too_large(len(survey_weights), size := len(basis.directed))
    panel = gather_panel(preferences, basis, pooled, early)
    parts = max(segments or 0, _PARTS) if correlated else 1
    n_draws = int(np.clip(_STORED // (len(survey_weights) * size), _LEAST_DRAWS, MOST_DRAWS))
    lengths = lengths_to_try(sweeps, budget, len(panel.answers.members))
    rng = generator(seed, "people")
    some = basis.features(rng.permutation(distinct(preferences.bundles)[0])[:_SOME_BUNDLES])
    with threadpool_limits(1):  # The chains have the threads, and their algebra then rounds alike.
        generators = (generator(seed, f"chain {i}") for i in range(chains))
        samplers = [Sampler(panel, axes, correlated, parts, own) for own in generators]
        running = Chains(samplers, lengths, then, Sampler.draw, n_draws)
        for length in lengths:
            agreement = _agreement(some, draws := running.run_to(length), chains, length)
            if agreement.r_hats.max() <= MOST_DISAGREEMENT:
                break
        labels = segments_of(some, draws, survey_weights > 0, segments, rng)
    then(1)
    people = people_of(panel, pooled, basis, draws, survey_weights, labels, rng)
    return Hierarchy(everyone_of(panel, pooled, people, draws, agreement), people)


def _refuse_if_too_large(n_people: int, n_weights: int) -> None:
    what = f"cells of covariance ({n_people:,} respondents times the square of {n_weights} weights)"
    advice = "; use fewer items or respondents, list numbers under linear, or use sparse"
    refuse_past(MAX_PERSONAL_CELLS, n_people * n_weights**2, what, advice)


def _part_of(progress: Progress | None, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start)) if progress else None


def _agreement(bundles: Floats, draws: list[Draw], chains: int, sweeps: int) -> Agreement:
    """As in `sparse`, on some bundles' mean utilities apart from their scale, and on that scale for
    a typical person. Also on those bundles' shares in pairs, and on some people's own."""
    probes, traces = (bundles - bundles.mean(axis=0))[:PROBES].T * GRAIN, defaultdict(list)
    for draw in draws:
        utilities = draw.grains @ probes
        leanings = np.tanh(np.diff(utilities)[:, ::2] / 2)
        means = utilities.mean(axis=0, keepdims=True)
        traces["utilities"].append(means[0] / spreads(means))
        traces["noise"].append([np.median(spreads(utilities))])
        traces["shares"].append(leanings.mean(axis=0))
        traces["people"].append(leanings[:: 1 + len(leanings) // _WATCHED_PEOPLE, 0].copy())
    return agreement_on({name: np.array(each) for name, each in traces.items()}, chains, sweeps)
