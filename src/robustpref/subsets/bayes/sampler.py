"""One Markov chain over terms, weights and noise.

A sweep makes each kind of move once. `weight_moves` and `term_moves` give each move's source and
acceptance ratio. The warm-up tunes the proposals, which are then held fixed, so that the draws are
those of an ordinary Metropolis–Hastings chain.
"""

from collections.abc import Generator as Steps
from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from robustpref.arrays import Bools, Floats, Ints
from robustpref.compiled import compiled
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes.layout import Chain, Observations, Proposals
from robustpref.subsets.bayes.likelihood import emphasis_at
from robustpref.subsets.bayes.proposals import scout
from robustpref.subsets.bayes.start import measure_terms, start_chain
from robustpref.subsets.bayes.term_moves import move_terms
from robustpref.subsets.bayes.weight_moves import (
    curvature,
    move_abundances,
    move_setting,
    move_weights,
)

_SCOUTINGS = 12  # During the warm-up.


class Draw(NamedTuple):
    terms: Bools
    keys: Ints
    weights: Floats
    settings: Floats


def sample(
    data: Observations, proposals: Proposals, n_sweeps: int, rng: Generator
) -> Iterator[Draw | None]:
    """Yields after each sweep: nothing during the warm-up, which is the first third."""
    chain, n_warm_up = start_chain(data, proposals, rng), n_sweeps // 3
    data, proposals = yield from _warm_up(data, chain, proposals, n_warm_up, rng)
    for _ in range(n_sweeps - n_warm_up):
        sweep(data, chain, proposals, 0.0, rng)
        k = chain.n_terms[0]
        terms, keys, weights = chain.terms[:k], chain.keys[:k], chain.weights[:k]
        yield Draw(terms.copy(), keys.copy(), weights.copy(), chain.settings.copy())


def _warm_up(
    data: Observations, chain: Chain, proposals: Proposals, n_sweeps: int, rng: Generator
) -> Steps[None, None, tuple[Observations, Proposals]]:
    """Tunes the chain's steps, and returns the observations' emphasis and a shortlist of terms.

    The tuning fades as in Andrieu and Thoms, "A tutorial on adaptive MCMC" (Statistics and
    Computing 18, 2008).
    """
    residuals, emphasis = np.zeros(len(chain.slopes)), data.emphasis
    between_scoutings = n_sweeps // _SCOUTINGS or 1
    for done in range(1, n_sweeps + 1):
        tuning = 1.5 / sqrt(done + 8)
        sweep(data, chain, proposals, tuning, rng)
        residuals += chain.slopes
        if done % 2:  # A running mean, in which the later sweeps count for more.
            now = emphasis_at(data, chain.settings, chain.utilities, curvature(data, chain))
            emphasis = emphasis + (now - emphasis) * 6 / (done + 6)
        if done % between_scoutings == 0:
            data = data._replace(emphasis=emphasis)
            measure_terms(data, chain)
            proposals, residuals = scout(data, chain, proposals, residuals), 0 * residuals
        yield None
    return data, proposals


@compiled
def sweep(
    data: Observations, chain: Chain, proposals: Proposals, tuning: float, rng: Generator
) -> None:
    has_bends, has_interactions = len(data.knots) > 2, len(proposals.n_sets) > 2
    for which in range(at.FIRST_BEND + 1):  # One call of each move compiles faster than several.
        if which == at.BEND_SCALE:  # This renews the covariance, which all later moves need.
            move_weights(data, chain, tuning, rng)
        if which < at.BEND_SCALE or has_bends:
            move_setting(data, chain, which, tuning, rng)
    if has_interactions:
        move_terms(data, chain, proposals, rng)
        move_abundances(chain, proposals, rng)
