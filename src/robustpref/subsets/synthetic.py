"""The paper's generator (§4.1): a θ-additive utility, its tiers, preferences and test pairs."""

from dataclasses import dataclass
from math import floor

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.seeds import derive_seed, generator
from robustpref.subsets.preferences import Preferences
from robustpref.subsets.trial import Coordinates, Questions, Trial

# In this module a subset is an integer, with bit i set when it holds item i.


@dataclass(frozen=True)
class Judge:
    """The simulated person, who knows every subset's tier and errs at the rate `noise`."""

    n_items: int
    terms: Ints
    tiers: Ints
    t: int
    noise: float

    def compare(self, a: Ints, b: Ints, rng: np.random.Generator) -> Preferences:
        """A mistake turns a preference round."""
        lead = (self.tiers[a] - self.tiers[b]) * np.where(rng.random(len(a)) < self.noise, -1, 1)
        outcomes = np.column_stack([lead > 0, lead < 0, lead == 0]) * 1
        subsets = np.concatenate([a, b])
        return Preferences(self._items, "pairs", as_rows(subsets, self.n_items), subsets, outcomes)

    def rate(self, subsets: Ints, rng: np.random.Generator) -> Preferences:
        """A mistake is any other tier."""
        slips, shifts = rng.random((len(subsets), 2)).T
        shifts = (slips < self.noise) * (1 + np.floor(shifts * (self.t - 1)))
        values = (self.tiers[subsets] + shifts) % self.t
        table = as_rows(subsets, self.n_items)
        return Preferences(self._items, "scores", table, subsets, values=values)

    @property
    def _items(self) -> tuple[str, ...]:
        return tuple(f"a{i + 1}" for i in range(self.n_items))


def generate(
    *,
    protocol: str,
    n_items: int,
    n_preferences: int,
    alpha: float,
    p: float,
    t: int,
    replicate: int,
    test_pairs: int,
    seed: int,
    noise: float = 0.0,
) -> Trial:
    """Data sets that differ only in `noise` are the same but for the mistakes."""
    place: Coordinates = {
        "protocol": protocol,
        "n_items": n_items,
        "n_preferences": n_preferences,
        "alpha": alpha,
        "p": p,
        "t": t,
        "noise": noise,
        "replicate": replicate,
    }
    seed = derive_seed(seed, protocol, n_items, n_preferences, float(alpha), float(p), t, replicate)
    rng = generator(seed, "generate")
    judge = draw_judge(n_items, alpha, p, t, noise, rng)
    mistakes = generator(seed, "noise")
    if protocol == "pairs":
        better, worse = draw_pairs(judge.tiers, n_preferences, rng).T
        preferences = judge.compare(better, worse, mistakes)
    else:
        preferences = judge.rate(draw_tier_list(judge.tiers, n_preferences, rng), mistakes)
    questions = draw_questions(judge, test_pairs, generator(seed, "questions"))
    theta = as_rows(judge.terms, n_items)
    return Trial({"dataset": "synthetic", **place}, seed, preferences, questions, theta)


def draw_judge(
    n_items: int, alpha: float, p: float, t: int, noise: float, rng: np.random.Generator
) -> Judge:
    terms = draw_terms(n_items, alpha, p, rng)
    tiers = assign_tiers(utilities(n_items, terms, rng.normal(0, 10, len(terms))), t)
    return Judge(n_items, terms, tiers, t, noise)


def draw_terms(n_items: int, alpha: float, p: float, rng: np.random.Generator) -> Ints:
    """The single items, and ⌊α·2ⁿ⌋ larger sets, or as many as p can reach.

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
    drawn = reachable[np.argsort(-race)[: floor(alpha * 2**n_items)]]
    return np.concatenate([1 << np.arange(n_items), drawn])


def utilities(n_items: int, terms: Ints, weights: Floats) -> Floats:
    """The utility of every subset, by summing over one item at a time."""
    values = np.zeros(2**n_items)
    values[terms] = weights
    for item in range(n_items):
        halves = values.reshape(-1, 2, 2**item)
        halves[:, 1] += halves[:, 0]
    return values


def assign_tiers(values: Floats, t: int) -> Ints:
    """Cut the range into t equal intervals, numbered upward from 0."""
    position = (values - values.min()) / np.ptp(values)
    return np.minimum(position * t, t - 1).astype(np.int64)


def draw_pairs(tiers: Ints, size: int, rng: np.random.Generator) -> Ints:
    """`size` distinct cross-tier pairs, uniformly, or all that there are."""
    rising = np.argsort(tiers, kind="stable")
    n_below = np.searchsorted(tiers[rising], tiers[rising])
    ends = np.cumsum(n_below)
    picks = rng.choice(ends[-1], min(size, ends[-1]), replace=False)
    better = np.searchsorted(ends, picks, side="right")
    return np.column_stack([rising[better], rising[ends[better] - picks - 1]])


def draw_tier_list(tiers: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Add random alternatives until their cross-tier pairs number at least `size`."""
    shuffled = rng.permutation(len(tiers))
    n_listed = n_pairs = 0
    while n_pairs < size and n_listed < len(tiers):
        n_pairs += (tiers[shuffled[:n_listed]] != tiers[shuffled[n_listed]]).sum()
        n_listed += 1
    return shuffled[:n_listed]


def draw_questions(judge: Judge, size: int, rng: np.random.Generator) -> Questions:
    """Uniform pairs of distinct alternatives. Ties and members of R are not excluded."""
    tiers = judge.tiers
    a = rng.integers(len(tiers), size=size)
    b = (a + rng.integers(1, len(tiers), size=size)) % len(tiers)
    answers = np.column_stack([tiers[a] > tiers[b], tiers[a] < tiers[b], tiers[a] == tiers[b]])
    return Questions(as_rows(a, judge.n_items), as_rows(b, judge.n_items), answers.astype(np.int64))


def as_rows(subsets: Ints, n_items: int) -> Bools:
    return (subsets[:, None] >> np.arange(n_items)) & 1 == 1
