"""The random alternatives and pairs that a simulated person is asked about, as integers."""

from collections import Counter

import numpy as np

from robustpref.core.arrays import Ints
from robustpref.subsets.data.comparisons import outcomes_of
from robustpref.subsets.data.folds import Questions
from robustpref.subsets.experiments.judges import MOST_LISTED, MOST_TRIES, Judge, as_rows


def draw_subsets(judge: Judge, size: int, rng: np.random.Generator) -> Ints:
    """That many distinct ones in random order, or all that there are."""
    if judge.n_items <= MOST_LISTED and not judge.by_size:
        return rng.permutation(2**judge.n_items)[:size]
    drawn = _any_subsets(judge, 2 * size, rng)
    return drawn[np.sort(np.unique(drawn, return_index=True)[1])][:size]


def draw_pairs(judge: Judge, size: int, rng: np.random.Generator, nested: bool = False) -> Ints:
    """`size` distinct cross-tier pairs, or all that there are. The better is first. If `nested`, a
    smaller size gives the first few of a larger one's."""
    if judge.n_items > MOST_LISTED or judge.by_size:
        found = np.empty((0, 2), np.int64)
        for _ in range(MOST_TRIES):
            pairs = _any_subsets(judge, 6 * size, rng).reshape(-1, 2)
            found = np.vstack([found, pairs[np.diff(judge.tiers(pairs))[:, 0] < 0]])
            found = found[np.sort(np.unique(found, axis=0, return_index=True)[1])]
            if len(found) >= size:
                break
        return found[:size]
    tiers = judge.tiers(np.arange(2**judge.n_items))
    rising = np.argsort(tiers, kind="stable")
    n_below = np.searchsorted(tiers[rising], tiers[rising])
    ends = np.cumsum(n_below)
    size = min(size, ends[-1])
    picks = rng.permutation(ends[-1])[:size] if nested else rng.choice(ends[-1], size, False)
    better = np.searchsorted(ends, picks, side="right")
    return np.column_stack([rising[better], rising[ends[better] - picks - 1]])


def draw_tier_list(judge: Judge, size: int, rng: np.random.Generator) -> Ints:
    """Add random alternatives until their cross-tier pairs number at least `size`."""
    shuffled = draw_subsets(judge, size + MOST_TRIES * 3, rng)
    n_pairs, seen = 0, Counter[int]()
    for n_listed, tier in enumerate(judge.tiers(shuffled).tolist()):
        if n_pairs >= size:
            return shuffled[:n_listed]
        n_pairs += n_listed - seen[tier]
        seen[tier] += 1
    return shuffled


def draw_questions(judge: Judge, size: int, rng: np.random.Generator) -> Questions:
    """Ties and members of R are not excluded."""
    a, b = draw_any_pairs(judge, size, rng).T
    answers = outcomes_of(judge.tiers(a), judge.tiers(b))
    return Questions(as_rows(a, judge.n_items), as_rows(b, judge.n_items), answers)


def draw_any_pairs(judge: Judge, size: int, rng: np.random.Generator) -> Ints:
    """Pairs of distinct alternatives."""
    first, n_subsets = _any_subsets(judge, size, rng), 2**judge.n_items
    if not judge.by_size:
        return np.column_stack([first, (first + rng.integers(1, n_subsets, size=size)) % n_subsets])
    second = first.copy()
    while (same := first == second).any():
        second[same] = _any_subsets(judge, same.sum(), rng)
    return np.column_stack([first, second])


def _any_subsets(judge: Judge, size: int, rng: np.random.Generator) -> Ints:
    """Each takes its own numbers from the stream, so a longer draw only adds to a shorter one."""
    if not judge.by_size:
        return rng.integers(2**judge.n_items, size=size)
    luck = rng.random((size, judge.n_items + 1))
    held = luck[:, 1:].argsort(axis=1) <= luck[:, :1] * (judge.n_items - 1)
    return held @ (1 << np.arange(judge.n_items))
