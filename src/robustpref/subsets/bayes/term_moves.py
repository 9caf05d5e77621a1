"""Reversible jumps: an interaction is born, dies, or changes an item.

Terms overlap so much that none could come or go alone. So the other weights shift to make up for
it, along the covariance. That shift is a shear, and leaves no Jacobian in the acceptance ratio.
"""

from math import log, sqrt

import numpy as np
from numpy.random import Generator

from robustpref.arrays import Bools, Floats
from robustpref.compiled import inlined
from robustpref.subsets.bayes.algebra import add_outer, combine, copy, dot, multiply, project
from robustpref.subsets.bayes.layout import Chain, Observations, Proposals
from robustpref.subsets.bayes.likelihood import contrast, log_likelihood
from robustpref.subsets.bayes.prior import weight_precision
from robustpref.subsets.bayes.weight_moves import accepted, adopt, curvature

_MOVES = 30  # Per sweep.
_BIRTHS = 0.3  # Of all moves. As many are deaths, and the rest are changes.
_SHORTLISTED = 0.5  # Of births, if there is a shortlist.


@inlined
def move_terms(data: Observations, chain: Chain, proposals: Proposals, rng: Generator) -> None:
    n_items, scale = chain.terms.shape[1], curvature(data, chain)
    slab = weight_precision(chain.settings, 2, n_items)
    shrinkage = np.empty(len(chain.weights))
    for j in range(len(shrinkage)):
        shrinkage[j] = (
            weight_precision(chain.settings, chain.sizes[j], n_items) if j <= n_items else slab
        )
    weights, new, old = chain.weights.copy(), chain.weights.copy(), chain.weights.copy()
    utilities, slopes = chain.utilities.copy(), chain.slopes.copy()
    for _ in range(_MOVES):
        k, choice = chain.n_terms[0], rng.random()
        n_interactions = k - n_items - 1
        adds, drops = choice >= _BIRTHS, choice < 1 - _BIRTHS
        if (drops and n_interactions == 0) or (not drops and k + 1 == len(weights)):
            continue
        j = k - 1 - _below(n_interactions, rng) if drops else k
        if adds and not _propose(chain, proposals, j, rng):
            continue

        # `new` is the change of the weights per unit of the new term's, and `old` j's covariances.
        ratio = gain = loss = stiffness = 0.0
        for i in range(k + 1):
            new[i], old[i] = 0.0, chain.covariance[j, i] if drops and i < k else 0.0
        chain.weights[k] = 0.0
        if adds:
            stiffness = _prepare(data, chain, scale, slab, new)
            ratio += _log_odds(chain, proposals, k) + log(slab) / 2
        if drops:
            ratio -= _log_odds(chain, proposals, j) + log(slab) / 2
            gain = chain.weights[j] * adds
            loss = -(chain.weights[j] + gain * new[j]) / old[j]
        else:
            combine(chain.features, k + 1, new, utilities)
            slope = dot(utilities, chain.slopes, len(utilities))
            for i in range(k):
                slope -= shrinkage[i] * chain.weights[i] * new[i]
            kick = rng.standard_normal()
            gain = slope / stiffness + kick / sqrt(stiffness)
            ratio += (kick**2 - log(stiffness)) / 2
            ratio -= log((n_interactions + 1) * _chance_of_birth(chain, proposals, k))
        for i in range(k + 1):
            weights[i] = chain.weights[i] + gain * new[i] + loss * old[i]
            ratio -= shrinkage[i] * (weights[i] ** 2 - chain.weights[i] ** 2) / 2
        if drops:
            combine(chain.features, k + adds, weights, utilities)
        else:
            for a in range(len(utilities)):
                utilities[a] = chain.utilities[a] + gain * utilities[a]
        fit = log_likelihood(data, chain.settings, chain.cuts, utilities, slopes)
        if not adds:  # How likely a birth would be to bring this weight back.
            slope = 0.0
            for a in range(len(utilities)):
                slope += (chain.utilities[a] - utilities[a]) * slopes[a] / chain.weights[j]
            for i in range(k):
                slope -= shrinkage[i] * weights[i] * old[i] / old[j]
            ratio -= ((chain.weights[j] - slope * old[j]) ** 2 / old[j] + log(old[j])) / 2
            ratio += log(n_interactions * _chance_of_birth(chain, proposals, j))
        if accepted(ratio + fit - chain.fit[0], rng):
            adopt(chain, weights, utilities, slopes, fit)
            if adds:
                _admit(chain, new, stiffness)
            if drops:
                _remove(chain, j, old)


@inlined
def _below(limit: int, rng: Generator) -> int:
    return int(rng.random() * limit)


@inlined
def _propose(chain: Chain, proposals: Proposals, parent: int, rng: Generator) -> bool:
    """Write a term into the first free place: a change of `parent`, unless that is the place.

    False if it is there already, or no interaction.
    """
    k, n_items = chain.n_terms[0], chain.terms.shape[1]
    term = chain.terms[k]
    if parent < k:
        copy(chain.terms[parent], term)
        if rng.random() < 0.5:
            item = _below(n_items, rng)
            term[item] = not term[item]
        elif chain.sizes[parent] < n_items:
            leaving, joining = _any_item(term, True, rng), _any_item(term, False, rng)
            term[leaving], term[joining] = False, True
    elif len(proposals.shortlist) and rng.random() < _SHORTLISTED:
        copy(proposals.shortlist[_below(len(proposals.shortlist), rng)], term)
    else:
        copy(chain.terms[0], term)
        rest = rng.random()
        for chance in proposals.size_chances[1:]:
            if rest >= 0:
                term[_any_item(term, False, rng)] = True
            rest -= chance
    size = key = 0
    for item in range(n_items):
        if term[item]:
            size, key = size + 1, key ^ proposals.item_keys[item]
    chain.sizes[k], chain.keys[k] = size, key
    fresh = 2 <= size < len(proposals.n_sets)
    for j in range(k):
        fresh &= chain.keys[j] != key
    return fresh


@inlined
def _any_item(term: Bools, inside: bool, rng: Generator) -> int:
    while True:
        item = _below(len(term), rng)
        if term[item] == inside:
            return item


@inlined
def _log_odds(chain: Chain, proposals: Proposals, j: int) -> float:
    return chain.abundances[chain.sizes[j]] - log(proposals.n_sets[chain.sizes[j]])


@inlined
def _chance_of_birth(chain: Chain, proposals: Proposals, j: int) -> float:
    blind = proposals.size_chances[chain.sizes[j]] / proposals.n_sets[chain.sizes[j]]
    if len(proposals.shortlist) == 0:
        return blind
    listed = 0
    for key in proposals.shortlist_keys:
        listed += key == chain.keys[j]
    return (1 - _SHORTLISTED) * blind + _SHORTLISTED * listed / len(proposals.shortlist)


@inlined
def _prepare(data: Observations, chain: Chain, scale: float, slab: float, shift: Floats) -> float:
    """Fill in the proposed term. Returns the precision of its weight, if the others `shift`."""
    k, held, features = chain.n_terms[0], data.held, chain.features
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
    return slab + max(0.0, scale * dot(chain.gram[k], shift, k + 1))


@inlined
def _admit(chain: Chain, shift: Floats, stiffness: float) -> None:
    k = chain.n_terms[0]
    for i in range(k + 1):
        chain.gram[i, k] = chain.gram[k, i]
        chain.covariance[i, k] = chain.covariance[k, i] = 0.0
    add_outer(chain.covariance, k + 1, shift, 1 / stiffness)
    chain.n_terms[0] += 1


@inlined
def _remove(chain: Chain, j: int, scratch: Floats) -> None:
    """The last term takes its place."""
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
