"""Moves that leave the likelihood alone: of the law's habits, and of which terms are faint."""

from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Floats
from robustpref.core.compiled import inlined
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.chance import accepted, below, pick
from robustpref.subsets.bayes.chain.law import (
    chance_of_signs,
    follow_habits,
    size_of,
    total_abundance,
)
from robustpref.subsets.bayes.chain.layout import Chain, Law
from robustpref.subsets.bayes.chain.prior import interaction_precision, item_precision

_ITEM_HABITS = 16  # Moved per sweep.


class _Counts(NamedTuple):
    """Of the interactions."""

    sizes: Floats
    items: Floats
    styles: Floats
    leanings: Floats  # [absent or present, item], in those of the mixed style.


@inlined
def move_law(chain: Chain, law: Law, n_singles: int, rng: Generator) -> None:
    """One habit at a time, by a step that keeps its normal prior, so that the ratio is that of the
    terms' density (Neal, "Regression and classification using Gaussian process priors", 1998)."""
    counts, habits = _classify(chain, law, n_singles, rng), law.habits
    density, n_shared = _log_density(chain, law, counts), len(habits) - 2 * len(law.relevances)
    for move in range(n_shared + _ITEM_HABITS):
        which = move if move < n_shared else n_shared + below(len(habits) - n_shared, rng)
        old, step = habits[which], exp(-1.5 * rng.random())
        habits[which] = sqrt(1 - step**2) * old + step * rng.standard_normal()
        new = _log_density(chain, law, counts)
        if accepted(new - density, rng):
            density = new
        else:
            habits[which] = old
    follow_habits(law)


@inlined
def draw_class(chain: Chain, j: int, rng: Generator) -> None:
    """A Gibbs step: whether the term is faint, given its weight."""
    clear = interaction_precision(chain.settings, False)
    faint = interaction_precision(chain.settings, True)
    odds, against = sqrt(faint / clear), exp((faint - clear) * chain.weights[j] ** 2 / 2)
    chain.faint[j] = rng.random() * (odds + against) < odds


@inlined
def _classify(chain: Chain, law: Law, n_singles: int, rng: Generator) -> _Counts:
    """Gibbs steps: each interaction's style given its signs, and its class given its weight."""
    n_items, by_style = len(law.relevances), np.empty(3)
    sizes, items = np.zeros(len(law.abundances)), np.zeros(n_items)
    styles, leanings = np.zeros(3), np.zeros((2, n_items))
    for j in range(n_singles + 1, chain.n_terms[0]):
        term = chain.terms[j]
        draw_class(chain, j, rng)
        chance_of_signs(law, term, by_style)
        style = pick(by_style, rng)
        sizes[size_of(term)] += 1
        styles[style] += 1
        for item in range(n_items):
            items[item] += term[item] != 0
            if style == at.MIXED and term[item]:
                leanings[int(term[item] > 0), item] += 1
    return _Counts(sizes, items, styles, leanings)


@inlined
def _log_density(chain: Chain, law: Law, counts: _Counts) -> float:
    """Of the interactions and the single items' weights, under the present habits."""
    follow_habits(law)
    total = -total_abundance(law)
    for size in range(2, len(law.abundances)):
        total += counts.sizes[size] * log(law.abundances[size] / law.sums[0, size])
    for style in range(3):
        total += counts.styles[style] * log(law.styles[style])
    for item in range(len(law.relevances)):
        precision = item_precision(chain.settings, law.relevances[item])
        total += (log(precision) - precision * chain.weights[1 + item] ** 2) / 2
        total += counts.items[item] * log(law.relevances[item])
        for present in range(2):
            if counts.leanings[present, item]:
                chance = abs(law.presence[at.MIXED, item] - 1 + present)
                total += counts.leanings[present, item] * log(chance)
    return total
