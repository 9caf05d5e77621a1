"""A simulated person: a θ-additive utility, cut into tiers.

Here a subset is an integer, with bit i set when it holds item i.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import floor
from typing import Any

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.data.attributes import flags
from robustpref.subsets.data.comparisons import Comparisons, outcomes_of
from robustpref.subsets.data.judgements import Judgements
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.scores import Scores
from robustpref.subsets.utility.linear import Linear

MOST_LISTED = 11  # With more items, nothing lists every subset...
_INTERACTIONS_PER_ITEM = 3  # ...and there are no more interactions than in the paper's setting.
_WEIGHTS = 10  # Their standard deviation.
MOST_TRIES = 1_000  # Per thing that is drawn by rejection.

# From the number of items, α, p and a random generator, to terms and their weights. The single
# items come first.
Utility = Callable[[int, float, float, np.random.Generator], tuple[Ints, Floats]]


@dataclass(frozen=True)
class Judge:
    """The simulated person, who knows every subset's tier and errs at the rate `noise`."""

    n_items: int
    terms: Ints
    weights: Floats
    reach: tuple[float, float]  # The lowest and the highest utility of any subset.
    t: int
    noise: float
    by_size: bool = False  # Alternatives get a uniform size from 1 to n − 1, and then their items.

    def tiers(self, subsets: Ints) -> Ints:
        """The range is cut into t equal intervals, numbered upward from 0."""
        low, high = self.reach
        position = (utilities(subsets, self.terms, self.weights) - low) / (high - low)
        return np.clip(position * self.t, 0, self.t - 1).astype(np.int64)

    def compare(self, a: Ints, b: Ints, rng: np.random.Generator) -> Preferences:
        """A mistake turns a preference round."""
        lead = (self.tiers(a) - self.tiers(b)) * np.where(rng.random(len(a)) < self.noise, -1, 1)
        block = Comparisons(np.concatenate([a, b]), outcomes_of(lead, 0 * lead))
        return self._preferences(block)

    def rate(self, subsets: Ints, rng: np.random.Generator) -> Preferences:
        """A mistake is any other tier."""
        slips, shifts = rng.random((len(subsets), 2)).T
        shifts = (slips < self.noise) * (1 + np.floor(shifts * (self.t - 1)))
        return self._preferences(Scores(subsets, (self.tiers(subsets) + shifts) % self.t))

    def _preferences(self, block: Judgements) -> Preferences:
        """An alternative's "row" is the subset itself."""
        items = flags(f"a{i + 1}" for i in range(self.n_items))
        return Preferences(items, as_rows(block.rows, self.n_items), block)


def as_printed(
    n_items: int, alpha: float, p: float, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """The paper's §4.1: ⌊α·2ⁿ⌋ interactions, each of which stops growing with probability p."""
    wanted = floor(alpha * 2**n_items)
    if n_items > MOST_LISTED:
        wanted = min(wanted, _INTERACTIONS_PER_ITEM * n_items)
    return _utility(n_items, wanted, p, rng)


def as_coded(n_items: int, alpha: float, p: float, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Its authors' earlier code: ⌊α(n + n²)⌋ + 1 interactions, which go on growing with p."""
    return _utility(n_items, floor(alpha * (n_items + n_items**2)) + 1, 1 - p, rng)


def _utility(n_items: int, wanted: int, p: float, rng: np.random.Generator) -> tuple[Ints, Floats]:
    terms = (draw_terms if n_items <= MOST_LISTED else grow_terms)(n_items, wanted, p, rng)
    return terms, rng.normal(0, _WEIGHTS, len(terms))


def judge_of(place: Mapping[str, Any], terms: Ints, weights: Floats) -> Judge:
    n, by_size = place["n_items"], place["generator"] == "authors"
    return Judge(n, terms, weights, _reach(n, terms, weights), place["t"], place["noise"], by_size)


def draw_crowd(
    judge: Judge, size: int, disagreement: float, rng: np.random.Generator
) -> list[Judge]:
    """They share the interactions. At a disagreement of 1, their single items' weights differ from
    the judge's as much as one item does from another."""
    if size == 1 or disagreement == 0:
        return [judge] * size
    singles = np.arange(len(judge.terms)) < judge.n_items
    crowd = judge.weights + singles * rng.normal(0, _WEIGHTS * disagreement, (size, len(singles)))
    return [replace(judge, weights=w, reach=_reach(judge.n_items, judge.terms, w)) for w in crowd]


def _reach(n_items: int, terms: Ints, weights: Floats) -> tuple[float, float]:
    ends = np.arange(2**n_items) if n_items <= MOST_LISTED else extremes(n_items, terms, weights)
    values = utilities(ends, terms, weights)
    return values.min(), values.max()


def draw_terms(n_items: int, wanted: int, p: float, rng: np.random.Generator) -> Ints:
    """The single items, and that many larger sets, or as many as p can reach.

    The paper grows a set item by item, stopping with probability p. Repeating that until enough
    distinct sets appear can take for ever, so draw from the same law without replacement.
    """
    subsets = np.arange(2**n_items)
    sizes = np.bitwise_count(subsets).astype(np.int64)
    chance = np.where(sizes < 2, 0, (1.0 - p) ** np.maximum(sizes - 2, 0))
    chance *= np.where(sizes < n_items, p, 1) / np.bincount(sizes)[sizes]
    reachable = np.flatnonzero(chance)
    # Adding Gumbel noise to log-probabilities sorts them as successive draws would.
    race = np.log(chance[reachable]) + rng.gumbel(size=len(reachable))
    drawn = reachable[np.argsort(-race)[:wanted]]
    return np.concatenate([1 << np.arange(n_items), drawn])


def grow_terms(n_items: int, wanted: int, p: float, rng: np.random.Generator) -> Ints:
    """The same for many items, by the paper's own process, which gives up on rare sets."""
    found: dict[int, None] = {}
    for _ in range(MOST_TRIES * wanted):
        size = min(1 + rng.geometric(p), n_items) if p else n_items
        found[int((1 << rng.permutation(n_items)[:size]).sum())] = None
        if len(found) == wanted:
            break
    return np.concatenate([1 << np.arange(n_items), np.fromiter(found, np.int64)])


def utilities(subsets: Ints, terms: Ints, weights: Floats) -> Floats:
    values = np.zeros(subsets.shape)
    for term, weight in zip(terms, weights, strict=True):
        values += weight * (subsets & term == term)
    return values


def extremes(n_items: int, terms: Ints, weights: Floats) -> Ints:
    """The worst and the best subset."""
    from robustpref.subsets.utility.program import UtilityProgram

    programs = (UtilityProgram(Linear(as_rows(terms, n_items), s * weights)) for s in (-1, 1))
    return np.array([program.maximise() for program in programs]) @ (1 << np.arange(n_items))


def as_rows(subsets: Ints, n_items: int) -> Bools:
    return (subsets[:, None] >> np.arange(n_items)) & 1 == 1
