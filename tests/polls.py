"""Generated polls whose true strengths are known, for the tests and the benchmarks."""

from functools import partial
from typing import NamedTuple

import numpy as np

from robustpref import rankings as rk
from robustpref.rankings.experiments.polls import cast, random_pairs


def votes(rng, theta, size, ties=0, unevenness=0, voters=0, taste=0, advantage=0):
    first, second = random_pairs(rng, len(theta), size, unevenness)
    gaps, who = theta[first] - theta[second] + advantage, None
    if voters:
        keenness = np.exp(2 * unevenness * rng.normal(size=voters))
        who = rng.choice(voters, size, p=keenness / keenness.sum())
        tastes = taste * rng.normal(size=(voters, len(theta)))
        gaps += tastes[who, first] - tastes[who, second]
    outcomes = cast(rng, gaps, ties)
    return rk.Rankings.from_votes(first, second, outcomes, labels=range(len(theta)), cluster=who)


def ballots(rng, theta, size, shown=None, top=None):
    scores = theta + rng.gumbel(size=(size, len(theta)))
    offers = [rng.permutation(len(theta))[:shown] for _ in scores]
    orderings = [own[np.argsort(-row[own])][:top] for own, row in zip(offers, scores, strict=True)]
    unlisted = "last" if top else "unranked"
    return rk.Rankings.from_orderings(orderings, labels=range(len(theta)), unlisted=unlisted)


def levels(*strengths, each):
    return np.repeat(np.array(strengths, float), each)


def equal(n):
    return np.zeros(n)


SCENARIOS = {
    "2 equal labels, 16 votes": (equal(2), partial(votes, size=16)),
    "5 equal labels, 40 votes": (equal(5), partial(votes, size=40)),
    "10 equal labels, 300 votes": (equal(10), partial(votes, size=300)),
    "10 equal labels, 5,000 votes": (equal(10), partial(votes, size=5000)),
    "40 equal labels, 100 votes": (equal(40), partial(votes, size=100)),
    "10 equal labels, 500 votes, 90% ties": (equal(10), partial(votes, size=500, ties=0.9)),
    "20 equal labels, 1,000 votes, 40% ties, uneven": (
        equal(20),
        partial(votes, size=1000, ties=0.4, unevenness=1.5),
    ),
    "Two far levels of 6, 600 votes, uneven": (
        levels(0, 4, each=6),
        partial(votes, size=600, unevenness=1.5),
    ),
    "Three near levels of 8, 8,000 votes": (levels(0, 0.3, 0.6, each=8), partial(votes, size=8000)),
    "Five levels of 2, 2,000 votes": (levels(0, 1, 2, 3, 4, each=2), partial(votes, size=2000)),
    "10 equal labels, an advantage": (
        equal(10),
        partial(votes, size=1500, ties=0.3, advantage=0.6),
    ),
    "8 equal labels, 8 voters with tastes": (
        equal(8),
        partial(votes, size=2000, voters=8, taste=0.7),
    ),
    "10 equal labels, 50 uneven voters with tastes": (
        equal(10),
        partial(votes, size=3000, voters=50, taste=0.7, unevenness=0.5),
    ),
    "10 equal labels, 20 full rankings": (equal(10), partial(ballots, size=20)),
    "10 equal labels, 100 rankings of 4": (equal(10), partial(ballots, size=100, shown=4)),
    "8 equal labels, 40 top-2 lists": (equal(8), partial(ballots, size=40, top=2)),
}


class Rates(NamedTuple):
    wrong: float  # Boards with any pair in the wrong order.
    covered: float  # Intervals that hold the truth.
    circular: float


def errors(name, boards, seed=0, max_error=0.05):
    (theta, draw), rng, found = SCENARIOS[name], np.random.default_rng(seed), []
    for _ in range(boards):
        board = rk.leaderboard(draw(rng, theta), max_error, advantage="advantage" in name)
        bounded = np.isfinite(board.upper - board.lower)
        truth = theta - (theta[bounded].mean() if bounded.any() else 0)
        covered = (board.lower <= truth) & (truth <= board.upper)
        found.append(
            [(board.order & (theta[:, None] <= theta)).any(), covered.mean(), board.circular]
        )
    return Rates(*np.mean(found, axis=0))
