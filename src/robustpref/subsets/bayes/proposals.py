"""Which term a birth or a change proposes, and how likely that was."""

from math import comb

import numpy as np
from numpy.random import Generator

from robustpref.arrays import Bools, Floats
from robustpref.compiled import inlined
from robustpref.subsets.bayes.algebra import copy
from robustpref.subsets.bayes.layout import Chain, Observations, Proposals

MAX_TERM_SIZE = 10
_SHORTLIST = 40
_SHORTLISTED = 0.5  # Of births, if there is a shortlist.


def list_proposals(n_items: int, max_size: int) -> Proposals:
    sizes = np.arange(min(n_items, max_size) + 1)
    n_sets = np.array([float(comb(n_items, int(size))) for size in sizes])
    chances = (sizes >= 2) / np.maximum(sizes, 1) * np.minimum(n_sets / n_items, 1)
    keys = np.random.default_rng(0).integers(2**63, size=n_items)
    nothing = np.empty((0, n_items), bool), np.empty(0, np.int64)
    return Proposals(keys, n_sets, chances / (chances.sum() or 1), *nothing)


def scout(data: Observations, chain: Chain, proposals: Proposals, residuals: Floats) -> Proposals:
    """Shortlist the present interactions, and those one item larger that the residuals point to.

    Among many items, blind proposals would seldom hit on them.
    """
    k, n_items = chain.n_terms[0], len(data.held)
    if proposals.n_sets.sum() <= 2 * _SHORTLIST:
        return proposals
    # [term, item]: the residuals' sum where both are held, against what chance would give.
    features, pulls = chain.features[1:k], residuals.astype(np.float32)
    signal = np.abs(features @ (data.held * pulls).T)
    signal /= np.sqrt(features @ (data.held * pulls**2).T) + 1e-20
    signal[chain.terms[1:k] | (chain.sizes[1:k, None] + 1 >= len(proposals.n_sets))] = 0
    strongest = np.argsort(-signal.ravel(), kind="stable")[: 2 * _SHORTLIST]
    parents, items = np.divmod(strongest, n_items)
    grown = chain.terms[1 + parents] | (items[:, None] == np.arange(n_items))
    terms = np.vstack([chain.terms[n_items + 1 : k], grown[signal[parents, items] > 0]])
    keys = np.bitwise_xor.reduce(terms * proposals.item_keys, axis=1)
    keys, first = np.unique(keys, return_index=True)
    return proposals._replace(shortlist=terms[first], shortlist_keys=keys)


@inlined
def below(limit: int, rng: Generator) -> int:
    return int(rng.random() * limit)


@inlined
def _draw_newborn(chain: Chain, proposals: Proposals, rng: Generator) -> None:
    """Into the first free place: a term of the shortlist, or else a random one."""
    term = chain.terms[chain.n_terms[0]]
    if len(proposals.shortlist) and rng.random() < _SHORTLISTED:
        copy(proposals.shortlist[below(len(proposals.shortlist), rng)], term)
        return
    copy(chain.terms[0], term)
    rest = rng.random()
    for chance in proposals.size_chances[1:]:
        if rest >= 0:
            term[_any_item(term, False, rng)] = True
        rest -= chance


@inlined
def chance_of_birth(chain: Chain, proposals: Proposals, j: int) -> float:
    """That `_draw_newborn` gives the term in place j."""
    blind = proposals.size_chances[chain.sizes[j]] / proposals.n_sets[chain.sizes[j]]
    if len(proposals.shortlist) == 0:
        return blind
    listed = 0
    for key in proposals.shortlist_keys:
        listed += key == chain.keys[j]
    return (1 - _SHORTLISTED) * blind + _SHORTLISTED * listed / len(proposals.shortlist)


@inlined
def _draw_variant(chain: Chain, parent: int, rng: Generator) -> None:
    """Into the first free place: a term with one item turned on or off, or swapped for another.
    Either is as likely as its reverse."""
    term, n_items = chain.terms[chain.n_terms[0]], chain.terms.shape[1]
    copy(chain.terms[parent], term)
    if rng.random() < 0.5:
        item = below(n_items, rng)
        term[item] = not term[item]
    elif chain.sizes[parent] < n_items:
        leaving, joining = _any_item(term, True, rng), _any_item(term, False, rng)
        term[leaving], term[joining] = False, True


@inlined
def propose_term(chain: Chain, proposals: Proposals, parent: int, rng: Generator) -> bool:
    """Write a term into the first free place: a variant of `parent`, unless that is the place.

    False if the chain has it already, or if it is no interaction.
    """
    k, size, key = chain.n_terms[0], 0, 0
    if parent < k:
        _draw_variant(chain, parent, rng)
    else:
        _draw_newborn(chain, proposals, rng)
    for item in range(chain.terms.shape[1]):
        if chain.terms[k, item]:
            size, key = size + 1, key ^ proposals.item_keys[item]
    chain.sizes[k], chain.keys[k] = size, key
    fresh = 2 <= size < len(proposals.n_sets)
    for j in range(k):
        fresh &= chain.keys[j] != key
    return fresh


@inlined
def _any_item(term: Bools, inside: bool, rng: Generator) -> int:
    while True:
        item = below(len(term), rng)
        if term[item] == inside:
            return item
