"""A chain that can be tuned, and then run for as long as needed.

A sweep makes each kind of move. The modules of moves give each one's source and acceptance ratio.
The proposals are tuned only in the warm-up and between runs, so that a run's draws are those of an
ordinary Metropolis–Hastings chain.
"""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Bools, Floats, Ints, Signs
from robustpref.core.compiled import compiled
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.law import new_law
from robustpref.subsets.bayes.chain.law_moves import draw_class, move_law
from robustpref.subsets.bayes.chain.layout import Chain, Law, Observations, Proposals
from robustpref.subsets.bayes.chain.likelihood import emphasis_at
from robustpref.subsets.bayes.chain.scale_moves import move_scales
from robustpref.subsets.bayes.chain.setting_moves import move_setting
from robustpref.subsets.bayes.chain.shortlist import new_proposals, scout, with_shortlist
from robustpref.subsets.bayes.chain.start import measure_terms, start_chain
from robustpref.subsets.bayes.chain.term_moves import move_terms
from robustpref.subsets.bayes.chain.weight_moves import curvature, move_weights

_SCOUTINGS = 12  # During the warm-up.
_TERM_MOVES, _TERM_WORK = (15, 50), 1_200_000  # Per sweep. Very many entries get fewer moves.


class Draw(NamedTuple):
    terms: Signs
    faint: Bools
    weights: Floats
    settings: Floats
    # A draw with numbers gets these from `Shapes`, before it is kept:
    bends: Floats = np.empty(0)
    free: "Draw | None" = None  # As it was before it was held to the directions.


class Sampler:
    def __init__(self, data: Observations, negatable: Bools, max_size: int, rng: Generator) -> None:
        self.data, self.rng, self.law = data, rng, new_law(negatable, max_size)
        self.chain = start_chain(data, self.law, rng)
        n_moves = int(np.clip(_TERM_WORK // len(data.members), *_TERM_MOVES))
        self.proposals = new_proposals(len(negatable), n_moves * (len(self.law.abundances) > 2))
        self._order = _order_of_moves(data)

    def warm_up(self, n_sweeps: int) -> Iterator[None]:
        """Tunes the steps, the observations' emphasis and the shortlist. Yields after each sweep.

        The tuning fades as in Andrieu and Thoms, "A tutorial on adaptive MCMC" (Statistics and
        Computing 18, 2008).
        """
        chain, between_scoutings = self.chain, n_sweeps // _SCOUTINGS or 1
        residuals, emphasis = np.zeros(len(chain.slopes)), self.data.emphasis
        for done in range(1, n_sweeps + 1):
            self.sweep(tuning=1.5 / sqrt(done + 8))
            residuals += chain.slopes
            if done % 2:  # A running mean, in which the later sweeps count for more.
                typical = curvature(self.data, chain, chain.settings)
                now = emphasis_at(self.data, chain.settings, chain.utilities, typical)
                emphasis = emphasis + (now - emphasis) * 6 / (done + 6)
            if done % between_scoutings == 0:
                self.data = self.data._replace(emphasis=emphasis)
                measure_terms(self.data, chain)
                if self.proposals.n_moves:
                    self.favour(scout(self.data, chain, self.law, residuals))
                residuals[:] = 0
            yield

    def favour(self, terms: Signs) -> None:
        """From now on, these are proposed more often."""
        self.proposals = with_shortlist(self.proposals, terms)

    def sweep(self, times: int = 1, tuning: float = 0.0) -> None:
        parts = self.data, self.chain, self.law, self.proposals
        _sweep(*parts, self._order, times, tuning, self.rng)

    def draw(self) -> Draw:
        chain, k = self.chain, self.chain.n_terms[0]
        terms, faint, weights = chain.terms[:k], chain.faint[:k], chain.weights[:k]
        return Draw(terms.copy(), faint.copy(), weights.copy(), chain.settings.copy())


def _order_of_moves(data: Observations) -> Ints:
    """The weights' move renews the covariance, which the link's moves and the terms' need."""
    judge = [at.RESCALE, at.SHARPEN, at.LAPSE, at.TIE_WIDTH]
    link = (
        [at.BEND_SCALE, at.STRETCH_BENDS, at.FIRST_BEND, at.FIRST_BEND]
        if len(data.knots) > 2
        else []
    )
    evening = [at.EVENING, at.TRADE_EVENING] if data.evening.any() else []
    return np.array([*judge, at.LEAPFROG, *link, *evening])


@compiled
def _sweep(
    data: Observations,
    chain: Chain,
    law: Law,
    proposals: Proposals,
    order: Ints,
    times: int,
    tuning: float,
    rng: Generator,
) -> None:
    for _ in range(times):
        move_scales(data, chain, law, tuning, rng)
        for which in order:  # One call of each move compiles faster than several.
            if which == at.LEAPFROG:
                move_weights(data, chain, law, tuning, rng)
            else:
                move_setting(data, chain, law, which, tuning, rng)
        if proposals.n_moves:
            move_terms(data, chain, law, proposals, rng)
            move_law(chain, law, len(data.singles), rng)
        for bend in range(len(data.held) + 1, len(data.singles) + 1):
            draw_class(chain, bend, rng)
