"""UTA-GMS as it is written: an unknown for the worth of each value, and a program per question."""

from itertools import pairwise

import numpy as np
from scipy.optimize import linprog


def verdict(preferences, theta, kept, a, b):
    """Better if a is necessarily at least as good as b, and not the other way round."""
    forward, backward = (_necessary(preferences, theta, kept, *pair) for pair in ((a, b), (b, a)))
    return int(forward) - int(backward)


def _necessary(preferences, theta, kept, a, b):
    rows, numbers = np.vstack([preferences.alternatives, a, b]).astype(float), preferences.numbers
    for place, number in numbers.items():
        ends = preferences.table[:, place].min(), preferences.table[:, place].max()
        worst, best = ends[:: number.direction or 1]
        rows[:, place] = (rows[:, place] - worst) / (best - worst)
    terms = [term for term in theta if term.sum() > 1 or term.argmax() not in numbers]
    names = [(kind, t) for t in range(len(terms)) for kind in ("weight", "shortfall")]
    names += [
        (place, value) for place in numbers for value in ["slope", *np.unique(rows[:, place])]
    ]
    unknown = dict(zip(names, np.eye(len(names)), strict=True))

    def worth(place, value):
        return value * unknown[place, "slope"] if numbers[place].linear else unknown[place, value]

    def utility(row):
        met = (row[term].clip(0, 1).min() * unknown["weight", t] for t, term in enumerate(terms))
        return sum(met) + sum(worth(place, row[place]) for place in numbers)

    # Each value function rises by at least what its negative interactions could take away.
    floors = [
        unknown["shortfall", t] + s * unknown["weight", t]
        for t in range(len(terms))
        for s in (0, 1)
    ]
    for place in (place for place, number in numbers.items() if number.direction):
        against = sum(unknown["shortfall", t] for t, term in enumerate(terms) if term[place])
        for low, high in pairwise(np.unique(rows[:, place])):
            floors.append(worth(place, high) - worth(place, low) - (high - low) * against)
    pairs = [*preferences.pairs[kept], (len(rows) - 1, len(rows) - 2)]
    margins = [utility(rows[better]) - utility(rows[worse]) for better, worse in pairs]
    bounds = [0] * len(floors) + [-1] * len(margins)
    found = linprog(
        np.zeros(len(names)), -np.array([*floors, *margins]), bounds, bounds=(None, None)
    )
    assert found.status in (0, 2)
    return found.status == 2
