"""Which term a birth or a change proposes, and how its rate in the prior compares with its chance
of being proposed. Signs are drawn from the prior, so theirs mostly cancels."""

from math import inf, log

from numpy.random import Generator

from robustpref.core.arrays import Floats, Signs
from robustpref.core.compiled import inlined
from robustpref.subsets.bayes.chain.algebra import copy
from robustpref.subsets.bayes.chain.chance import below
from robustpref.subsets.bayes.chain.law import (
    UNSIGNED,
    chance_of_signs,
    draw_items,
    draw_signs,
    rate_of_items,
    size_of,
    total_abundance,
)
from robustpref.subsets.bayes.chain.layout import Chain, Law, Proposals

_SHORTLISTED = 0.7  # Of births, if there is a shortlist.


@inlined
def propose_newborn(
    chain: Chain,
    law: Law,
    proposals: Proposals,
    by_style: Floats,
    rng: Generator,
) -> None:
    """Into the first free place: a clear term of the shortlist, or else one from the prior."""
    k = chain.n_terms[0]
    listed = len(proposals.shortlist) > 0 and rng.random() < _SHORTLISTED
    chain.faint[k] = not listed and rng.random() < 0.5
    if listed:
        copy(proposals.shortlist[below(len(proposals.shortlist), rng)], chain.terms[k])
    else:
        draw_items(law, chain.terms[k], rng)
        draw_signs(law, chain.terms[k], by_style, rng)


@inlined
def log_odds_of_birth(
    law: Law, proposals: Proposals, term: Signs, faint: bool, by_style: Floats
) -> float:
    """The term's rate, over the chance that `propose_newborn` gives it."""
    share = _SHORTLISTED if len(proposals.shortlist) else 0.0
    chance = (1 - share) / total_abundance(law)
    if not faint and _is_listed(proposals, term):
        rate = rate_of_items(law, term) * chance_of_signs(law, term, by_style) / 2
        chance += share / len(proposals.shortlist) / rate
    return -log(chance)


@inlined
def _is_listed(proposals: Proposals, term: Signs) -> bool:
    key, listed = 0, False
    for item in range(len(term)):
        if term[item]:
            key ^= proposals.keys[item, int(term[item] > 0)]
    for other in proposals.shortlist_keys:
        listed |= other == key
    return listed


@inlined
def propose_variant(chain: Chain, law: Law, parent: int, by_style: Floats, rng: Generator) -> float:
    """Into the first free place: the parent with an item more, less or swapped, or with new signs.

    Returns the logarithm of the ratio of their rates, times that of the reverse and the forward
    chance. It is −inf if the variant is no interaction, or no change.
    """
    k, n_items, kind = chain.n_terms[0], chain.terms.shape[1], below(9, rng) // 2
    old, new = chain.terms[parent], chain.terms[k]
    size, joins, leaves = size_of(old), int(kind in (0, 1)), int(kind in (1, 2))
    if not 2 <= size + joins - leaves < len(law.abundances) or size + joins > n_items:
        return -inf
    copy(old, new)
    chain.faint[k] = chain.faint[parent]
    if joins:
        new[_any_item(old, False, rng)] = UNSIGNED
    if leaves or kind == 3:
        new[_any_item(old, True, rng)] = 0 if leaves else UNSIGNED
    for item in range(n_items if kind == 4 else 0):
        new[item] = UNSIGNED * (old[item] != 0)
    draw_signs(law, new, by_style, rng)
    differs = False
    for item in range(n_items):
        differs |= new[item] != old[item]
    ratio = rate_of_items(law, new) / rate_of_items(law, old)
    if joins != leaves:
        ratio *= (n_items - size) / (size + 1) if joins else size / (n_items - size + 1)
    return log(ratio) if differs else -inf


@inlined
def _any_item(term: Signs, inside: bool, rng: Generator) -> int:
    while True:
        item = below(len(term), rng)
        if (term[item] != 0) == inside:
            return item
