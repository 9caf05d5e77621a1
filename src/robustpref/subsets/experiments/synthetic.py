"""The paper's generator (§4.1): a θ-additive utility, its tiers, preferences and test pairs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import floor
from typing import Any

import numpy as np

from robustpref.arrays import Bools, Floats, Ints
from robustpref.seeds import derive_seed, generator
from robustpref.subsets.data.attributes import flags
from robustpref.subsets.data.comparisons import Comparisons, outcomes_of
from robustpref.subsets.data.folds import Questions
from robustpref.subsets.data.judgements import Judgements
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.scores import Scores
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS
from robustpref.subsets.experiments.surveys import as_survey, shared_out
from robustpref.subsets.experiments.trial import Coordinates, Trial
from robustpref.subsets.utility.linear import Linear

# In this module a subset is an integer, with bit i set when it holds item i.

_MOST_LISTED = 11  # With more items, nothing lists every subset...
_INTERACTIONS_PER_ITEM = 3  # ...and there are no more interactions than in the paper's setting.
_WEIGHTS = 10  # Their standard deviation.
_MOST_TRIES = 1_000  # Per thing that is drawn by rejection.


@dataclass(frozen=True)
class Judge:
    """The simulated person, who knows every subset's tier and errs at the rate `noise`."""

    n_items: int
    terms: Ints
    weights: Floats
    reach: tuple[float, float]  # The lowest and the highest utility of any subset.
    t: int
    noise: float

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
        return Preferences(items, as_rows(block.rows, self.n_items), (block,))


def generate(*, protocol: str, replicate: int, test_pairs: int, seed: int, **values: Any) -> Trial:
    """`values` are of the declared parameters. Data sets that differ only in `noise` are the same
    but for the mistakes."""
    cell = {name: each.kind(values.pop(name, each.plain[0])) for name, each in PARAMETERS.items()}
    assert not values, f"the generator has no parameter {[*values]}"
    place: Coordinates = {"protocol": protocol, **cell, "replicate": replicate}
    in_seed = (cell[name] for name, each in PARAMETERS.items() if each.in_seed)
    seed = derive_seed(seed, protocol, *in_seed, replicate)
    rng = generator(seed, "generate")
    judge, n_preferences = judge_at(place, rng), cell["n_preferences"]
    judges = draw_crowd(judge, cell["judges"], cell["disagreement"], generator(seed, "crowd"))
    mistakes, asking = generator(seed, "noise"), generator(seed, "questions")
    sizes, tests = (shared_out(n, len(judges)) for n in (n_preferences, test_pairs))
    stated = [_state(*own, protocol, rng, mistakes) for own in zip(judges, sizes, strict=True)]
    asked = [draw_questions(*own, asking) for own in zip(judges, tests, strict=True)]
    preferences, questions = as_survey(stated, asked) if len(judges) > 1 else (stated[0], asked[0])
    theta = as_rows(judge.terms, judge.n_items)
    return Trial({"dataset": "synthetic", **place}, seed, preferences, questions, theta)


def _state(
    judge: Judge, size: int, protocol: str, rng: np.random.Generator, mistakes: np.random.Generator
) -> Preferences:
    if protocol == "pairs":
        better, worse = draw_pairs(judge, size, rng).T
        return judge.compare(better, worse, mistakes)
    return judge.rate(draw_tier_list(judge, size, rng), mistakes)


def judge_at(place: Mapping[str, Any], rng: np.random.Generator) -> Judge:
    own = (name for name in OF_JUDGE if not PARAMETERS[name].of_crowd)
    return draw_judge(**{name: place[name] for name in own}, rng=rng)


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


def draw_judge(
    n_items: int, alpha: float, p: float, t: int, noise: float, rng: np.random.Generator
) -> Judge:
    terms = (draw_terms if n_items <= _MOST_LISTED else grow_terms)(n_items, alpha, p, rng)
    weights = rng.normal(0, _WEIGHTS, len(terms))
    return Judge(n_items, terms, weights, _reach(n_items, terms, weights), t, noise)


def _reach(n_items: int, terms: Ints, weights: Floats) -> tuple[float, float]:
    ends = np.arange(2**n_items) if n_items <= _MOST_LISTED else extremes(n_items, terms, weights)
    values = utilities(ends, terms, weights)
    return values.min(), values.max()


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


def grow_terms(n_items: int, alpha: float, p: float, rng: np.random.Generator) -> Ints:
    """The same for many items, by the paper's own process, which gives up on rare sets."""
    wanted = min(floor(alpha * 2**n_items), _INTERACTIONS_PER_ITEM * n_items)
    found: dict[int, None] = {}
    for _ in range(_MOST_TRIES * wanted):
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


def draw_subsets(n_items: int, size: int, rng: np.random.Generator) -> Ints:
    """That many distinct ones in random order, or all that there are."""
    if n_items <= _MOST_LISTED:
        return rng.permutation(2**n_items)[:size]
    drawn = rng.integers(2**n_items, size=2 * size)
    return drawn[np.sort(np.unique(drawn, return_index=True)[1])][:size]


def draw_pairs(judge: Judge, size: int, rng: np.random.Generator) -> Ints:
    """`size` distinct cross-tier pairs, uniformly, or all that there are. The better is first."""
    if judge.n_items > _MOST_LISTED:
        found = np.empty((0, 2), np.int64)
        for _ in range(_MOST_TRIES):
            pairs = rng.integers(2**judge.n_items, size=(3 * size, 2))
            found = np.vstack([found, pairs[np.diff(judge.tiers(pairs))[:, 0] < 0]])
            found = found[np.sort(np.unique(found, axis=0, return_index=True)[1])]
            if len(found) >= size:
                break
        return found[:size]
    tiers = judge.tiers(np.arange(2**judge.n_items))
    rising = np.argsort(tiers, kind="stable")
    n_below = np.searchsorted(tiers[rising], tiers[rising])
    ends = np.cumsum(n_below)
    picks = rng.choice(ends[-1], min(size, ends[-1]), replace=False)
    better = np.searchsorted(ends, picks, side="right")
    return np.column_stack([rising[better], rising[ends[better] - picks - 1]])


def draw_tier_list(judge: Judge, size: int, rng: np.random.Generator) -> Ints:
    """Add random alternatives until their cross-tier pairs number at least `size`."""
    shuffled = draw_subsets(judge.n_items, size + _MOST_TRIES * 3, rng)
    n_pairs, seen = 0, Counter[int]()
    for n_listed, tier in enumerate(judge.tiers(shuffled).tolist()):
        if n_pairs >= size:
            return shuffled[:n_listed]
        n_pairs += n_listed - seen[tier]
        seen[tier] += 1
    return shuffled


def draw_questions(judge: Judge, size: int, rng: np.random.Generator) -> Questions:
    """Ties and members of R are not excluded."""
    a, b = draw_any_pairs(judge.n_items, size, rng).T
    answers = outcomes_of(judge.tiers(a), judge.tiers(b))
    return Questions(as_rows(a, judge.n_items), as_rows(b, judge.n_items), answers)


def draw_any_pairs(n_items: int, size: int, rng: np.random.Generator) -> Ints:
    """Uniform pairs of distinct alternatives."""
    first = rng.integers(2**n_items, size=size)
    return np.column_stack([first, (first + rng.integers(1, 2**n_items, size=size)) % 2**n_items])


def as_rows(subsets: Ints, n_items: int) -> Bools:
    return (subsets[:, None] >> np.arange(n_items)) & 1 == 1
