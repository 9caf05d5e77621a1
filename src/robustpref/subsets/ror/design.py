"""The unknowns of the linear programs: a weight per term of θ, and each number's value function.

As in UTA-GMS (Greco, Mousseau and Słowiński, EJOR 191, 2008), a value function has an unknown step
from each value seen to the next, and a direction keeps those steps from being negative. A term with
a directed number has two unknowns, which are not negative either: one for the term, and one for its
numbers' grades less the term. Both rise with the numbers, and their difference has either sign.
"""

from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints, Rows
from robustpref.subsets.data.alternatives import describe_term
from robustpref.subsets.data.preferences import Preferences, refuse_many_steps
from robustpref.subsets.utility.linear import Curve, Linear
from robustpref.subsets.utility.terms import features

ALWAYS = -1  # The owner of a number's own unknowns, which are there whatever θ holds.


class WorstCase(NamedTuple):
    """Pairs with each number at the value seen that is least favourable to the first side."""

    first: Rows  # The grades, and then how many steps up each number stands.
    second: Rows
    bounded: Bools  # Otherwise nothing limits how far the second may lead.
    spare: Bools  # The first has a better number, which rounding may have hidden.


class Design:
    def __init__(self, preferences: Preferences, theta: Bools) -> None:
        refuse_many_steps(preferences)
        self._preferences, numbers = preferences, preferences.numbers
        places = np.arange(len(preferences.items))
        self._directed = np.isin(places, [p for p, n in numbers.items() if n.direction])
        [kept] = np.nonzero((theta.sum(axis=1) > 1) | ~theta[:, list(numbers)].any(axis=1))
        [split] = np.nonzero((theta[kept] & self._directed).any(axis=1))
        self._terms, self._split = theta[kept], split
        self._straight = [place for place, number in numbers.items() if number.linear]
        scaled = preferences.scaled(preferences.alternatives)
        self._levels = {
            p: np.union1d(scaled[:, p], 0.0) for p, n in numbers.items() if not n.linear
        }
        steps = [place for place, levels in self._levels.items() for _ in levels[1:]]
        own = [*self._straight, *steps]
        # Per unknown: its term of θ, and whether it must not be negative.
        self.owners: Ints = np.concatenate([kept, kept[split], np.full(len(own), ALWAYS)])
        self.signed: Bools = np.concatenate(
            [np.isin(np.arange(len(kept)), split), np.ones(len(split), bool), self._directed[own]]
        )

    @property
    def is_stepped(self) -> bool:
        return bool(self._levels)

    def rows(self, pairs: Ints | Bools) -> Floats:
        """One for each signed unknown, and then for each of those preferences. A utility fits if
        it makes them all positive."""
        better, worse = self._preferences.pairs[pairs].T
        held = self.columns(self.placed(self._preferences.alternatives))
        signs = np.flatnonzero(self.signed)[:, None] == np.arange(len(self.signed))
        return np.vstack([signs, held[better] - held[worse]])

    def placed(self, alternatives: Rows) -> Rows:
        """The grades, and then how many steps up each number stands, rounded down."""
        scaled = self._preferences.scaled(alternatives)
        steps = (np.searchsorted(own, scaled[:, p], "right") - 1 for p, own in self._levels.items())
        return np.column_stack([scaled, *steps])

    def worst_case(self, a: Rows, b: Rows) -> WorstCase:
        first, second = self.placed(a), self.placed(b)
        bounded, spare = np.ones(len(a), bool), np.zeros(len(a), bool)
        for column, (place, levels) in enumerate(self._levels.items(), a.shape[1]):
            ours, theirs, down = first[:, place], second[:, place], first[:, column]
            up = np.searchsorted(levels, theirs)
            if self._directed[place]:
                settled, limited = ours >= theirs, (down >= 0) & (up < len(levels))
                spare |= ours > theirs
            else:
                settled, limited = ours == theirs, np.isin(ours, levels) & np.isin(theirs, levels)
            second[:, column] = np.where(settled, np.minimum(up, down), up)
            bounded &= settled | limited
        return WorstCase(first, second, bounded, spare)

    def columns(self, placed: Rows) -> Floats:
        """[alternative, unknown]"""
        scaled, steps = np.hsplit(placed, [len(self._directed)])
        held = features(scaled, self._terms)
        apart = scaled @ (self._terms[self._split] & self._directed).T - held[:, self._split]
        climbed = (
            own[:, None] >= np.arange(1, len(levels))
            for own, levels in zip(steps.T, self._levels.values(), strict=True)
        )
        return np.hstack([held, apart, scaled[:, self._straight], *climbed])

    def gap(self, a: Rows, b: Rows) -> Floats:
        """Of two single alternatives, in the worst case for a."""
        first, second, *_ = self.worst_case(a[None], b[None])
        return np.asarray((self.columns(first) - self.columns(second))[0])

    def utility(self, unknowns: Floats) -> Linear:
        """Between the values seen, it is straight."""
        sizes = [
            len(self._terms),
            len(self._split),
            len(self._straight),
            *(len(own) - 1 for own in self._levels.values()),
        ]
        weights, apart, straight, *steps = np.split(unknowns.copy(), np.cumsum(sizes)[:-1])
        weights[self._split] -= apart
        slopes = apart @ (self._terms[self._split] & self._directed)
        slopes[self._straight] += straight
        curves = (
            Curve(place, levels, np.append(0, own.cumsum()))
            for (place, levels), own in zip(self._levels.items(), steps, strict=True)
        )
        numbers = list(self._preferences.numbers)
        theta = np.vstack([self._terms, np.eye(len(slopes), dtype=bool)[numbers]])
        return Linear(
            theta, np.append(weights, slopes[numbers]), self._preferences.scaled, tuple(curves)
        )

    def in_words(self, unknowns: Floats, a: Rows, b: Rows) -> dict[str, float]:
        """Each term's weight, and what the numbers of a and b are worth in the worst case for a."""
        utility, preferences, n_terms = self.utility(unknowns), self._preferences, len(self._terms)
        names = (describe_term(term, preferences.attributes) for term in self._terms)
        said = dict(zip(names, utility.weights[:n_terms].tolist(), strict=True))
        slopes, sides = utility.weights[n_terms:], self.worst_case(a[None], b[None])[:2]
        for (place, number), slope in zip(preferences.numbers.items(), slopes, strict=True):
            for row, [placed] in zip((a, b), sides, strict=True):
                steps = zip(utility.curves, placed[len(row) :].astype(int), strict=True)
                climbed = sum(c.heights[max(step, 0)] for c, step in steps if c.place == place)
                said[f"{{{number.name}={row[place]:.12g}}}"] = float(
                    slope * placed[place] + climbed
                )
        return said
