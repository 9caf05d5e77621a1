"""Generated polls whose true strengths are known, for the tests and the benchmarks."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from robustpref import rankings as rk
from robustpref.labels.experiments.polls import cast, random_pairs
from robustpref.labels.orders import closure
from robustpref.labels.pl.fitting import largest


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


def crossed(rng, theta, size, voters, prompts, taste=0.7):
    """Each voter has tastes, and each prompt suits some labels."""
    first, second = random_pairs(rng, len(theta), size)
    gaps, table = theta[first] - theta[second], {}
    for name, count in {"voter": voters, "prompt": prompts}.items():
        table[name] = who = rng.integers(count, size=size)
        tastes = taste * rng.normal(size=(count, len(theta)))
        gaps += tastes[who, first] - tastes[who, second]
    return rk.Rankings.from_votes(
        first, second, cast(rng, gaps, 0.1), labels=range(len(theta)), cluster=table
    )


def bridged(rng, theta, bridges, across=100, leagues=2, voters=30, each=20, taste=0.7):
    """Leagues that only a few voters compare. Those also have a taste for a whole league."""
    n, members = len(theta), np.array_split(np.arange(len(theta)), leagues)
    league, parts = np.repeat(np.arange(leagues), list(map(len, members))), []
    for k, own in enumerate(members):
        parts += [own[[*random_pairs(rng, len(own), each)],] for _ in range(voters)]
        for _ in range(bridges if k else 0):
            parts.append([rng.choice(members[k - 1], across), rng.choice(own, across)])
    first, second = np.hstack(parts)
    who = np.repeat(np.arange(len(parts)), [len(part[0]) for part in parts])
    tastes = rng.normal(size=(len(parts), n)) + rng.normal(size=(len(parts), leagues))[:, league]
    scores = theta + taste * tastes
    outcomes = cast(rng, scores[who, first] - scores[who, second], 0)
    return rk.Rankings.from_votes(first, second, outcomes, labels=range(n), cluster=who)


def surveyed(rng, theta, size, spread, voters=0, scale=1000):
    """The weights are not called survey weights, so the board must see that they are."""
    first, second = random_pairs(rng, len(theta), size)
    who = rng.integers(voters, size=size) if voters else np.arange(size)
    weights = scale * np.exp(spread * rng.normal(size=size))[who]
    tastes = 0.5 * rng.normal(size=(size, len(theta))) * bool(voters)
    gaps = theta[first] - theta[second] + tastes[who, first] - tastes[who, second]
    return rk.Rankings.from_votes(
        first,
        second,
        cast(rng, gaps, 0),
        weights.round() if voters else weights,
        labels=range(len(theta)),
        cluster=who if voters else None,
    )


def shuffled(rng, table, *within):
    """Real votes with the labels shuffled within each unit, so that all are equal. With several
    kinds of unit, a vote takes its shuffle from one of them."""
    sides, labels = pd.factorize(pd.concat([table.left, table.right]))
    sides, kinds = sides.reshape(2, -1), rng.integers(len(within), size=len(table))
    for kind, name in enumerate(within):
        codes, units = pd.factorize(table[name])
        orders = rng.permuted(np.tile(np.arange(len(labels)), (len(units), 1)), axis=1)
        sides = np.where(kinds == kind, orders[codes, sides], sides)
    return table.assign(left=labels[sides[0]], right=labels[sides[1]])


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
    "8 equal labels, 400 coin flips": (equal(8), partial(votes, size=400)),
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
    "8 equal labels, 40 voters on 12 prompts": (
        equal(8),
        partial(crossed, size=2000, voters=40, prompts=12),
    ),
    "20 equal labels, 100 voters on 100 prompts": (
        equal(20),
        partial(crossed, size=5000, voters=100, prompts=100),
    ),
    "6 equal labels, 4 judges on 200 prompts": (
        equal(6),
        partial(crossed, size=2400, voters=4, prompts=200),
    ),
    "Two groups of 4, joined by 1 voter": (equal(8), partial(bridged, bridges=1)),
    "Two groups of 4, joined by 2 voters": (equal(8), partial(bridged, bridges=2)),
    "Two groups of 4, joined by 3 voters": (equal(8), partial(bridged, bridges=3)),
    "Two groups of 4, joined by 3 busy voters": (equal(8), partial(bridged, bridges=3, across=600)),
    "Two groups of 2, joined by 2 voters with 10 votes": (
        equal(4),
        partial(bridged, bridges=2, across=10),
    ),
    "Four groups of 3 in a row, joined by 2 voters each": (
        equal(12),
        partial(bridged, bridges=2, leagues=4),
    ),
    "8 equal labels, 600 votes with survey weights": (
        equal(8),
        partial(surveyed, size=600, spread=0.7),
    ),
    "The same with very uneven weights": (
        equal(8),
        partial(surveyed, size=600, spread=1.5, scale=0.01),
    ),
    "8 equal labels, 60 voters with survey weights": (
        equal(8),
        partial(surveyed, size=1200, spread=1, voters=60),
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
        reach = closure(board.wins + board.ties > 0) | np.eye(len(theta), dtype=bool)
        core = largest(reach & reach.T)  # Scores are taken against its mean.
        truth = theta - (theta[core].mean() if core.any() else 0)
        covered = (board.lower <= truth) & (truth <= board.upper)
        found.append(
            [(board.order & (theta[:, None] <= theta)).any(), covered.mean(), board.circular]
        )
    return Rates(*np.mean(found, axis=0))
