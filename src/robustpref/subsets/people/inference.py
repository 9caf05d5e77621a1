"""Find the interactions for everyone, and then run the hierarchical chains until they agree."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from robustpref.core.seeds import derive_seed, generator
from robustpref.subsets.bayes.inference import fit_posterior
from robustpref.subsets.bayes.running import MOST_DRAWS, Chains, Progress, lengths_to_try
from robustpref.subsets.data.limits import MAX_PERSONAL_CELLS, refuse_past
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.people.agreement import Watch
from robustpref.subsets.people.axes import choose_basis, likely_interactions
from robustpref.subsets.people.chain.sampler import Sampler
from robustpref.subsets.people.draws import Hierarchy
from robustpref.subsets.people.panel import gather_panel
from robustpref.subsets.people.pooling import everyone_of, people_of, segments_of
from robustpref.subsets.people.respondents import (
    earliness,
    refuse_without_people,
    without_survey_weights,
)
from robustpref.subsets.people.segments import largest_first

# The pooled fit only has to propose interactions, so its chains are short.
_POOLED_CHAINS, _POOLED_SWEEPS = 2, 150
_POOLED_SHARE = 0.03  # Of the progress that is shown.
_PARTS = 12  # Of the population's mixture, at the least.
_STORED = 10_000_000  # People's weights in all, which take 27 MB in a file...
_LEAST_DRAWS = 300  # ...but fewer draws could hardly show an effective sample of 100.
_SOME_BUNDLES = 400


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
    preferences, weights = without_survey_weights(preferences)
    _refuse_if_too_large(len(weights), len(preferences.items))
    first, then = (_part_of(progress, *ends) for ends in ((0, _POOLED_SHARE), (_POOLED_SHARE, 1)))
    own_seed = derive_seed(seed, "pooled")
    pooled = fit_posterior(
        preferences, True, _POOLED_CHAINS, _POOLED_SWEEPS, 1, own_seed, first, as_one_judge=True
    )
    early = earliness(preferences.block) * (drift and correlated)
    interactions = likely_interactions(preferences, pooled)[: None if correlated else 0]
    basis, axes = choose_basis(preferences, pooled.grading, interactions, bool(early.any()))
    _refuse_if_too_large(len(weights), size := len(basis.directed))
    panel = gather_panel(preferences, basis, pooled, early)
    parts = max(segments or 0, _PARTS) if correlated else 1
    n_draws = int(np.clip(_STORED // (len(weights) * size), _LEAST_DRAWS, MOST_DRAWS))
    lengths = lengths_to_try(sweeps, budget, len(panel.answers.members))
    rng = generator(seed, "people")
    some = basis.features(rng.permutation(distinct(preferences.bundles)[0])[:_SOME_BUNDLES])
    watch = Watch(preferences, basis, some)
    with threadpool_limits(1):  # The chains have the threads, and their algebra then rounds alike.
        generators = (generator(seed, f"chain {i}") for i in range(chains))
        samplers = [Sampler(panel, axes, correlated, parts, own) for own in generators]
        running = Chains(samplers, lengths, then, Sampler.draw, n_draws)
        length: int | None = lengths[0]
        while length:
            people = people_of(panel, pooled, basis, draws := running.run_to(length), weights, rng)
            agreement = watch.agreement(people, chains, length)
            length = running.next_length(agreement.shortfall)
        labels = segments_of(some, draws, weights > 0, segments, rng)
    then(1)
    people = replace(people, segments=largest_first(labels, weights))
    agreement = replace(agreement, divergences=sum(each.divergences for each in samplers))
    return Hierarchy(everyone_of(panel, pooled, people, draws, agreement), people)


def _refuse_if_too_large(n_people: int, n_weights: int) -> None:
    what = f"cells of covariance ({n_people:,} respondents times the square of {n_weights} weights)"
    advice = "; use fewer items or respondents, list numbers under linear, or use sparse"
    refuse_past(MAX_PERSONAL_CELLS, n_people * n_weights**2, what, advice)


def _part_of(progress: Progress | None, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start)) if progress else None
