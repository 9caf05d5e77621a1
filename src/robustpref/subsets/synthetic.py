"""The paper's generator (§4.1): a θ-additive utility, its tiers, preferences and test pairs."""

from math import floor

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.seeds import derive_seed, generator
from robustpref.subsets.preferences import merge_statements
from robustpref.subsets.trial import Coordinates, Questions, Trial

# In this module a subset is an integer, with bit i set when it holds item i.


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
) -> Trial:
    place: Coordinates = {
        "protocol": protocol,
        "n_items": n_items,
        "n_preferences": n_preferences,
        "alpha": alpha,
        "p": p,
        "t": t,
        "replicate": replicate,
    }
    seed = derive_seed(seed, protocol, n_items, n_preferences, float(alpha), float(p), t, replicate)
    rng = generator(seed, "generate")
    terms = draw_terms(n_items, alpha, p, rng)
    tiers = assign_tiers(utilities(n_items, terms, rng.normal(0, 10, len(terms))), t)
    statements = {"pairs": draw_pairs, "tiers": draw_tier_list}[protocol](tiers, n_preferences, rng)
    subsets = np.arange(len(tiers))
    table = _as_rows(subsets, n_items)
    items = tuple(f"a{i + 1}" for i in range(n_items))
    preferences = merge_statements(items, table, subsets, statements)
    questions = _draw_questions(table, tiers, test_pairs, generator(seed, "questions"))
    return Trial({"dataset": "synthetic", **place}, seed, preferences, questions, table[terms])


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
    listed = shuffled[:n_listed]
    return listed[np.argwhere(tiers[listed, None] > tiers[listed])]


def _draw_questions(table: Bools, tiers: Ints, size: int, rng: np.random.Generator) -> Questions:
    """Uniform pairs of distinct alternatives. Ties and members of R are not excluded."""
    a = rng.integers(len(tiers), size=size)
    b = (a + rng.integers(1, len(tiers), size=size)) % len(tiers)
    answers = np.column_stack([tiers[a] > tiers[b], tiers[a] < tiers[b], tiers[a] == tiers[b]])
    return Questions(table[a], table[b], answers.astype(np.int64))


def _as_rows(subsets: Ints, n_items: int) -> Bools:
    return (subsets[:, None] >> np.arange(n_items)) & 1 == 1
