"""The posterior of `sparse` by importance sampling from its prior, as the docs state it."""

from itertools import combinations
from math import comb

import numpy as np
from scipy.special import expit, softmax


def weighted_draws(preferences, size, rng):
    """Terms, which of them each draw holds, every subset's utility by its bits, and the weights."""
    n = len(preferences.items)
    terms = [set(s) for k in range(1, n + 1) for s in combinations(range(n), k)]
    spread = np.exp(rng.normal(-0.3, 1, size))
    noise, tie = spread * np.exp(rng.normal([-3, -1], [2, 1], (size, 2))).T
    lapse = 0.5 * expit(rng.normal(-6, 2.5, size))
    ratio = np.exp(rng.normal(-0.2, 0.4, size))
    abundance = {2: rng.normal(np.log(n / 2), 1, size)}
    for k in range(3, n + 1):
        abundance[k] = rng.normal(abundance[k - 1] - 0.4, 0.6)

    utility = np.tile(rng.normal(0, np.sqrt(4 + 4 * n * spread**2)), (2**n, 1))
    held = np.ones((len(terms), size), dtype=bool)
    for j, term in enumerate(terms):
        weight = rng.normal(0, 2 * spread / np.sqrt(n))
        if len(term) > 1:
            held[j] = rng.random(size) < expit(abundance[len(term)] - np.log(comb(n, len(term))))
            weight *= ratio * held[j]
        utility[[all(bits >> i & 1 for i in term) for bits in range(2**n)]] += weight

    judged = utility[preferences.table @ (1 << np.arange(n))]
    kinds = {"comparison": _pairs, "choice": _choices, "rating": _scores}
    answers = (kinds | {"best-worst task": _best_and_worst})[preferences.block.noun]
    weights = np.ones(size)
    for chance, guess, count, least_noise in answers(preferences, judged, noise, tie, spread, rng):
        weights *= ((1 - lapse) * chance + lapse * guess) ** count * (noise >= least_noise)
    if answers is _pairs and preferences.block.outcomes[:, 2].any():
        weights *= lapse <= 0.1
    return terms, held, utility, weights / weights.sum()


def _pairs(preferences, judged, noise, tie, spread, rng):
    has_ties = preferences.block.outcomes[:, 2].any()
    for first, second, counts in zip(*np.split(judged, 2), preferences.block.outcomes, strict=True):
        win, loss = (expit((s * (first - second) - tie * has_ties) / noise) for s in (1, -1))
        for chance, count in zip((win, loss, 1 - win - loss), counts, strict=True):
            yield chance, 1 / (2 + has_ties), count, 0.1 * spread


def _choices(preferences, judged, noise, tie, spread, rng):
    for group in np.unique(preferences.block.groups):
        offered = preferences.block.groups == group
        chance = softmax(judged[offered] / noise, axis=0)[
            preferences.block.chosen[offered].argmax()
        ]
        yield chance, 1 / offered.sum(), 1, 0.1 * spread


def _best_and_worst(preferences, judged, noise, tie, spread, rng):
    yield from _choices(preferences, judged, noise, tie, spread, rng)
    block = preferences.block
    for worst in np.flatnonzero(block.worst):
        rest = np.flatnonzero((block.groups == block.groups[worst]) & ~block.chosen).tolist()
        chance = softmax(-judged[rest] / noise, axis=0)[rest.index(worst)]
        yield chance, 1 / len(rest), 1, 0.1 * spread


def _scores(preferences, judged, noise, tie, spread, rng):
    """For tiers 0, 1, 2 and so on, which all occur."""
    tiers, size = preferences.block.values.astype(int), len(noise)
    step, top = 1 / tiers.std(), tiers.max()
    bend = np.exp(rng.normal(-2.5, 1.3, size))
    widths = np.exp(bend * rng.normal(size=(top - 1, size)))
    rises = np.vstack([np.zeros(size), np.cumsum(widths, axis=0) / widths.sum(axis=0)])
    cuts = [-np.inf, *((0.5 - tiers.mean() + (top - 1) * rises) * step), np.inf]
    for tier, utility in zip(tiers, judged, strict=True):
        chance = expit((cuts[tier + 1] - utility) / noise) - expit((cuts[tier] - utility) / noise)
        yield chance, 1 / (top + 1), 1, 0.05 * min(step, 1)
