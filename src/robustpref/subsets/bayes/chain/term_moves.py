"""Reversible jumps: an interaction is born, dies, or gives way to a variant of itself.

The acceptance ratios are Green's ("Reversible jump Markov chain Monte Carlo computation and
Bayesian model determination", Biometrika 82, 1995). Terms overlap so much that none could come or
go alone. So the other weights shift to make up for it, along the covariance. That shift is a shear,
and leaves no Jacobian.

Along such a line, the log-posterior is about pull · w − stiffness · w² / 2 in the term's weight w.
That gives a normal law from which to draw a new weight, and a forecast of the ratio. Most moves are
turned down on the forecast alone, before any likelihood is worked out. The final ratio corrects for
that (Christen and Fox, "Markov chain Monte Carlo using an approximation", JCGS 14, 2005).
"""

from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Floats
from robustpref.core.compiled import inlined
from robustpref.subsets.bayes.chain.algebra import combine, copy, dot, project
from robustpref.subsets.bayes.chain.chance import accepted, below
from robustpref.subsets.bayes.chain.layout import Chain, Law, Observations, Proposals
from robustpref.subsets.bayes.chain.likelihood import log_likelihood, most_interactions
from robustpref.subsets.bayes.chain.membership import admit, prepare, remove
from robustpref.subsets.bayes.chain.prior import interaction_precision
from robustpref.subsets.bayes.chain.proposals import (
    log_odds_of_birth,
    propose_newborn,
    propose_variant,
)
from robustpref.subsets.bayes.chain.weight_moves import adopt, curvature, prior_gain

_BIRTHS = 0.3  # Of all moves. As many are deaths, and the rest are changes.
_BENEFIT = 1.5  # Of the doubt, added to the logarithm of a forecast.


class _Line(NamedTuple):
    """That of a term which comes or goes. Where a move has none, `shrinkage` is 0."""

    pull: float
    stiffness: float
    shrinkage: float


@inlined
def move_terms(
    data: Observations, chain: Chain, law: Law, proposals: Proposals, rng: Generator
) -> None:
    """A birth adds a term in the first free place, k. A death drops term j. A change does both."""
    room, scale, by_style = len(chain.weights), curvature(data, chain, chain.settings), np.empty(3)
    weights, utilities, slopes = np.zeros(room), chain.utilities.copy(), chain.slopes.copy()
    force, next_force, shift = np.zeros(room), np.zeros(room), np.zeros(room)
    coming, going = np.zeros(room), np.zeros(room)  # All weights, per unit of that term's.
    _gradient(chain, chain.n_terms[0], chain.weights, chain.slopes, force)
    most = most_interactions(data, chain.settings)
    for _ in range(proposals.n_moves):
        k, choice = chain.n_terms[0], rng.random()
        m = k - len(data.singles) - 1
        adds, drops = choice >= _BIRTHS, choice < 1 - _BIRTHS
        if (drops and m == 0) or (not drops and (k + 1 == room or m + 1 > most)):
            continue
        j, n = k - 1 - below(m, rng) if drops else k, k + adds
        if adds and drops:
            odds = propose_variant(chain, law, j, by_style, rng)
        else:
            if adds:
                propose_newborn(chain, law, proposals, by_style, rng)
            odds = log_odds_of_birth(law, proposals, chain.terms[j], chain.faint[j], by_style)
            odds = (odds - log(m + adds)) * (1 if adds else -1)
        if odds == -inf:
            continue

        old = new = _Line(0.0, 1.0, 0.0)
        lost, coupling, stiffness, variance = 0.0, 0.0, 1.0, 1.0
        if drops:
            lost, variance, going[k] = chain.weights[j], chain.covariance[j, j], 0.0
            for i in range(k):
                going[i] = chain.covariance[j, i] / variance
            old = _Line(dot(going, force, k) + lost / variance, 1 / variance, chain.shrinkage[j])
        if adds:
            chain.shrinkage[k] = interaction_precision(chain.settings, chain.faint[k])
            stiffness = prepare(data, chain, scale, utilities, slopes, shift)
            force[k], overlap = dot(utilities, chain.slopes, len(slopes)), drops * shift[j]
            for i in range(n):
                coming[i] = shift[i] - overlap * going[i]
            coupling = -overlap / variance
            pull = dot(coming, force, n) + coupling * lost
            new = _Line(pull, stiffness - overlap * coupling, chain.shrinkage[k])
        hope = min(0.0, odds + _evidence(new) - _evidence(old) + _BENEFIT)
        if not accepted(hope, rng):
            continue

        weight = adds * (new.pull + sqrt(new.stiffness) * rng.standard_normal()) / new.stiffness
        for i in range(n):
            weights[i] = chain.weights[i] + weight * coming[i] - lost * going[i]
        combine(chain.features, n, weights, utilities)
        fit = log_likelihood(data, chain.settings, chain.cuts, utilities, slopes)
        _gradient(chain, n, weights, slopes, next_force)
        ratio = odds + fit - chain.fit[0] + prior_gain(chain, weights, n) + _surprise(new, weight)
        # The same two lines, as the reverse move would see them.
        old = _Line(dot(going, next_force, n) + coupling * weight, old.stiffness, old.shrinkage)
        pull = dot(coming, next_force, n) + new.stiffness * weight
        new = _Line(pull, new.stiffness, new.shrinkage)
        reverse_hope = min(0.0, -odds + _evidence(old) - _evidence(new) + _BENEFIT)
        if accepted(ratio - _surprise(old, lost) + reverse_hope - hope, rng):
            adopt(chain, weights, utilities, slopes, fit)
            copy(next_force, force)
            if adds:
                admit(chain, shift, stiffness)
            if drops:
                force[j] = force[n - 1]
                remove(chain, j, shift)


@inlined
def _gradient(chain: Chain, n_terms: int, weights: Floats, slopes: Floats, force: Floats) -> None:
    project(chain.features, n_terms, slopes, force)
    for i in range(n_terms):
        force[i] -= chain.shrinkage[i] * weights[i]


@inlined
def _evidence(line: _Line) -> float:
    """The logarithm of the Bayes factor for the term, if the line were exact."""
    if line.shrinkage == 0:
        return 0.0
    return (line.pull**2 / line.stiffness + log(line.shrinkage / line.stiffness)) / 2


@inlined
def _surprise(line: _Line, weight: float) -> float:
    """The logarithm of the prior's normal constant, over the density of drawing that weight."""
    if line.shrinkage == 0:
        return 0.0
    miss = weight - line.pull / line.stiffness
    return (line.stiffness * miss**2 + log(line.shrinkage / line.stiffness)) / 2
