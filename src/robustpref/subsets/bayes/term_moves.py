"""Reversible jumps: an interaction is born, dies, or changes an item.

The acceptance ratios are Green's ("Reversible jump Markov chain Monte Carlo computation and
Bayesian model determination", Biometrika 82, 1995). With π for the posterior's density, m for the
number of interactions, c for the chance that a birth picks the term, and q for the density from
which it draws the weight:

    birth   π(after) / π(before) / ((m + 1) · c · q)
    death   π(after) / π(before) · m · c · q, with the c and q of the birth that would undo it
    change  π(after) / π(before), since it is as likely as its reverse

Terms overlap so much that none could come or go alone. So the other weights shift to make up for
it, along the covariance. That shift is a shear, and leaves no Jacobian in the acceptance ratio.
"""

from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from robustpref.arrays import Floats
from robustpref.compiled import inlined
from robustpref.subsets.bayes.algebra import add_outer, combine, copy, dot, multiply, project
from robustpref.subsets.bayes.layout import Chain, Observations, Proposals
from robustpref.subsets.bayes.likelihood import contrast, log_likelihood
from robustpref.subsets.bayes.prior import weight_precision
from robustpref.subsets.bayes.proposals import below, chance_of_birth, propose_term
from robustpref.subsets.bayes.weight_moves import accepted, adopt, curvature

_MOVES = 30  # Per sweep.
_BIRTHS = 0.3  # Of all moves. As many are deaths, and the rest are changes.


class Jump(NamedTuple):
    """The state that a move proposes, and what it needs on the way."""

    weights: Floats
    utilities: Floats
    slopes: Floats
    shift: Floats  # How all the weights change, per unit of the new term's.
    shrinkage: Floats  # The precision of each weight's prior. Any new term's is the last.


@inlined
def move_terms(data: Observations, chain: Chain, proposals: Proposals, rng: Generator) -> None:
    """A birth adds a term in the first free place, k. A death drops term j. A change does both."""
    jump = _new_jump(chain)
    for _ in range(_MOVES):
        k, choice = chain.n_terms[0], rng.random()
        m = k - chain.terms.shape[1] - 1
        adds, drops = choice >= _BIRTHS, choice < 1 - _BIRTHS
        if (drops and m == 0) or (not drops and k + 1 == len(chain.weights)):
            continue
        j = k - 1 - below(m, rng) if drops else k
        if adds and not propose_term(chain, proposals, j, rng):
            continue

        stiffness = _prepare(data, chain, jump.shrinkage[-1], jump.shift) if adds else 0.0
        if not drops:
            log_q = _birth(chain, jump, stiffness, rng)
        else:
            if adds:
                _change(chain, jump, j)
            else:
                _death(chain, jump, j)
            combine(chain.features, k + adds, jump.weights, jump.utilities)
        fit = log_likelihood(data, chain.settings, chain.cuts, jump.utilities, jump.slopes)

        ratio = fit - chain.fit[0] + _prior_gain(chain, proposals, jump, j, adds, drops)
        if not drops:
            ratio -= log((m + 1) * chance_of_birth(chain, proposals, k)) + log_q
        elif not adds:
            ratio += log(m * chance_of_birth(chain, proposals, j)) + _log_q_of_rebirth(
                chain, jump, j
            )
        if accepted(ratio, rng):
            adopt(chain, jump.weights, jump.utilities, jump.slopes, fit)
            if adds:
                _admit(chain, jump.shift, stiffness)
            if drops:
                _remove(chain, j, jump.shift)


@inlined
def _new_jump(chain: Chain) -> Jump:
    n_items, room = chain.terms.shape[1], len(chain.weights)
    shrinkage = np.empty(room)
    for j in range(room):
        size = chain.sizes[j] if j <= n_items else 2  # All interactions have the same prior.
        shrinkage[j] = weight_precision(chain.settings, size, n_items)
    weights = chain.weights.copy()
    return Jump(weights, chain.utilities.copy(), chain.slopes.copy(), weights.copy(), shrinkage)


@inlined
def _birth(chain: Chain, jump: Jump, stiffness: float, rng: Generator) -> float:
    """Draw the new term's weight, and return log q(weight).

    q is normal, around one Newton step from a weight of 0. That is a second-order proposal in the
    sense of Brooks, Giudici and Roberts ("Efficient construction of reversible jump Markov chain
    Monte Carlo proposal distributions", JRSS B 65, 2003).
    """
    k, shift, utilities = chain.n_terms[0], jump.shift, jump.utilities
    combine(chain.features, k + 1, shift, utilities)  # For now, their change per unit of weight.
    slope = dot(utilities, chain.slopes, len(utilities))
    for i in range(k):
        slope -= jump.shrinkage[i] * chain.weights[i] * shift[i]
    kick = rng.standard_normal()
    weight = slope / stiffness + kick / sqrt(stiffness)
    for i in range(k + 1):
        jump.weights[i] = chain.weights[i] + weight * shift[i]
    for a in range(len(utilities)):
        utilities[a] = chain.utilities[a] + weight * utilities[a]
    return (log(stiffness) - kick**2) / 2


@inlined
def _death(chain: Chain, jump: Jump, j: int) -> None:
    """Move along term j's covariances until its weight is 0."""
    distance = -chain.weights[j] / chain.covariance[j, j]
    for i in range(chain.n_terms[0]):
        jump.weights[i] = chain.weights[i] + distance * chain.covariance[j, i]


@inlined
def _log_q_of_rebirth(chain: Chain, jump: Jump, j: int) -> float:
    """What `_birth` would return if it undid this death."""
    weight, variance, slope = chain.weights[j], chain.covariance[j, j], 0.0
    for a in range(len(jump.utilities)):
        slope += (chain.utilities[a] - jump.utilities[a]) * jump.slopes[a] / weight
    for i in range(chain.n_terms[0]):
        slope -= jump.shrinkage[i] * jump.weights[i] * chain.covariance[j, i] / variance
    return -((weight - slope * variance) ** 2 / variance + log(variance)) / 2


@inlined
def _change(chain: Chain, jump: Jump, j: int) -> None:
    """The new term takes over term j's weight, and then j dies."""
    k, weight = chain.n_terms[0], chain.weights[j]
    distance = -(weight + weight * jump.shift[j]) / chain.covariance[j, j]
    for i in range(k):
        shifted = chain.weights[i] + weight * jump.shift[i]
        jump.weights[i] = shifted + distance * chain.covariance[j, i]
    jump.weights[k] = weight


@inlined
def _prior_gain(
    chain: Chain, proposals: Proposals, jump: Jump, j: int, adds: bool, drops: bool
) -> float:
    """In the logarithm of the prior. A term brings its odds, and its weight's normal constant."""
    k, gain = chain.n_terms[0], 0.0
    for i in range(k + adds):
        gain -= jump.shrinkage[i] * (jump.weights[i] ** 2 - chain.weights[i] ** 2) / 2
    for place, sign in ((k, int(adds)), (j, -int(drops))):
        if sign:
            size = chain.sizes[place]
            log_odds = chain.abundances[size] - log(proposals.n_sets[size])
            gain += sign * (log_odds + log(jump.shrinkage[-1]) / 2)
    return gain


@inlined
def _prepare(data: Observations, chain: Chain, shrinkage: float, shift: Floats) -> float:
    """Fill in the proposed term. Returns the precision of its weight, if the others `shift`."""
    k, held, features = chain.n_terms[0], data.held, chain.features
    chain.weights[k], scale = 0.0, curvature(data, chain)
    values, contrasts = np.ones(held.shape[1]), np.empty(held.shape[1])
    for item in range(len(held)):
        if chain.terms[k, item]:
            for a in range(len(values)):
                values[a] *= held[item, a]
    for a in range(len(values)):
        features[k, a] = values[a]
    contrast(data, values, contrasts)
    project(features, k + 1, contrasts, chain.gram[k])
    multiply(chain.covariance, k, chain.gram[k], shift)
    for i in range(k):
        shift[i] *= -scale
    shift[k] = 1.0
    return shrinkage + max(0.0, scale * dot(chain.gram[k], shift, k + 1))


@inlined
def _admit(chain: Chain, shift: Floats, stiffness: float) -> None:
    """The covariance gains a row and a column, by the formula for a bordered inverse."""
    k = chain.n_terms[0]
    for i in range(k + 1):
        chain.gram[i, k] = chain.gram[k, i]
        chain.covariance[i, k] = chain.covariance[k, i] = 0.0
    add_outer(chain.covariance, k + 1, shift, 1 / stiffness)
    chain.n_terms[0] += 1


@inlined
def _remove(chain: Chain, j: int, scratch: Floats) -> None:
    """The covariance is conditioned on its weight being 0, and the last term takes its place."""
    last = chain.n_terms[0] - 1
    for i in range(last + 1):
        scratch[i] = chain.covariance[j, i]
    add_outer(chain.covariance, last + 1, scratch, -1 / scratch[j])
    for matrix in (chain.gram, chain.covariance):
        for i in range(last + 1):
            matrix[j, i] = matrix[last, i]
        for i in range(last + 1):
            matrix[i, j] = matrix[i, last]
    for a in range(chain.features.shape[1]):
        chain.features[j, a] = chain.features[last, a]
    copy(chain.terms[last], chain.terms[j])
    chain.weights[j], chain.sizes[j] = chain.weights[last], chain.sizes[last]
    chain.keys[j], chain.n_terms[0] = chain.keys[last], last
