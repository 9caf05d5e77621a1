"""The prior over interactions: a Poisson process whose habits are learned from the terms it gives.

A term has a size, then that many items, then a style that says which of them must be absent.
Presence and absence are alike in all of it, so the data choose between them. Half of the terms are
*faint*: their weights have a smaller scale, and together they are the remainder.
"""

from math import exp, log

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Bools, Floats, Signs
from robustpref.core.compiled import inlined
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.chance import pick
from robustpref.subsets.bayes.chain.layout import Law

MAX_TERM_SIZE = 10
UNSIGNED = 2  # Marks an item of a term until `draw_signs` settles it.


def new_law(negatable: Bools, max_size: int) -> Law:
    n_items = len(negatable)
    top = min(n_items, max_size)
    law = Law(
        negatable,
        habits=np.zeros(at.FIRST_ABUNDANCE + top - 1 + 2 * n_items),
        abundances=np.zeros(top + 1),
        relevances=np.ones(n_items),
        sums=np.tile(np.eye(1, top + 1), (n_items + 1, 1)),
        styles=np.zeros(3),
        presence=np.array([np.ones(n_items), ~negatable, np.ones(n_items)]),
    )
    follow_habits(law)
    return law


@inlined
def follow_habits(law: Law) -> None:
    """Each size is like the last, but a little rarer. More candidates bring no more terms."""
    habits, n_items, top = law.habits, len(law.relevances), len(law.abundances) - 1
    expected, doubt = log(n_items), 0.7
    for size in range(2, top + 1):
        expected += doubt * habits[at.FIRST_ABUNDANCE + size - 2]
        law.abundances[size], expected, doubt = exp(expected), expected - 0.4, 0.3
    scale = exp(-0.7 + 0.5 * habits[at.RELEVANCE_SCALE])
    for item in range(n_items - 1, -1, -1):
        relevance = law.relevances[item] = exp(scale * habits[item - 2 * n_items])
        for size in range(1, top + 1):
            with_it = relevance * law.sums[item + 1, size - 1]
            law.sums[item, size] = law.sums[item + 1, size] + with_it
        if law.negatable[item]:
            law.presence[at.MIXED, item] = 1 / (1 + exp(-2 * habits[item - n_items]))
    side, mixing = exp(2 * habits[at.SIDE]), exp(2 * habits[at.MIXING])
    total = side + 1 / side + mixing
    law.styles[at.ALL_PRESENT], law.styles[at.ALL_ABSENT] = side / total, 1 / side / total
    law.styles[at.MIXED] = mixing / total


@inlined
def total_abundance(law: Law) -> float:
    total = 0.0
    for abundance in law.abundances:
        total += abundance
    return total


@inlined
def size_of(term: Signs) -> int:
    size = 0
    for sign in term:
        size += sign != 0
    return size


@inlined
def rate_of_items(law: Law, term: Signs) -> float:
    """How many terms to expect on these items, whatever their signs."""
    size = size_of(term)
    rate = law.abundances[size] / law.sums[0, size]
    for item in range(len(term)):
        if term[item]:
            rate *= law.relevances[item]
    return rate


@inlined
def chance_of_signs(law: Law, term: Signs, by_style: Floats) -> float:
    """Given the term's items. Also writes each style's part of it."""
    for style in range(3):
        chance = law.styles[style]
        for item in range(len(term)):
            if term[item] == 1:
                chance *= law.presence[style, item]
            elif term[item] == -1:
                chance *= 1 - law.presence[style, item]
        by_style[style] = chance
    return by_style[0] + by_style[1] + by_style[2]


@inlined
def draw_items(law: Law, term: Signs, rng: Generator) -> None:
    needed = pick(law.abundances, rng)
    for item in range(len(term)):
        term[item] = 0
        if needed and rng.random() * law.sums[item, needed] >= law.sums[item + 1, needed]:
            term[item], needed = UNSIGNED, needed - 1


@inlined
def draw_signs(law: Law, term: Signs, by_style: Floats, rng: Generator) -> None:
    """Those that are not settled, given the others."""
    chance_of_signs(law, term, by_style)
    style = pick(by_style, rng)
    for item in range(len(term)):
        if term[item] == UNSIGNED:
            term[item] = 1 if rng.random() < law.presence[style, item] else -1
