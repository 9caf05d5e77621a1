"""Whether respondents clearly differ, from what a pooled fit leaves unexplained.

If all share one utility, a person's errors on two answers are unrelated. If they differ, the errors
pull that person's weights the same way. This is a score test of that.
"""

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.bayes.scores import scores_of, standardise
from robustpref.subsets.data.judgements import NOBODY
from robustpref.subsets.data.preferences import Preferences

_MOST_PEOPLE, _MOST_ENTRIES = 300, 20_000
_STANDARD_ERRORS = 4.0
_LEAST_LIKENESS = 0.01  # The correlation between two of a person's pulls.


def people_differ(preferences: Preferences, pooled: Posterior) -> bool:
    if len(preferences.people) < 2:
        return False
    kinds, people = _pulls(preferences, pooled)
    return len(np.unique(people)) > 1 and any(_pull_alike(pulls, people) for pulls in kinds)


def _pull_alike(pulls: Floats, people: Ints) -> bool:
    axes, sizes, _ = np.linalg.svd(pulls - pulls.mean(axis=0), full_matrices=False)
    pulls, sums = axes[:, sizes > 1e-6 * sizes.max()], np.zeros((people.max() + 1, len(sizes)))
    np.add.at(sums[:, : pulls.shape[1]], people, pulls)
    squares, counts = (pulls**2).sum(axis=1), np.bincount(people)
    alike = (sums**2).sum() - squares.sum()
    products = (np.bincount(people, squares) ** 2).sum() - squares @ squares
    error = np.sqrt(2 * max(products, 0) / max(pulls.shape[1], 1))
    slight = _LEAST_LIKENESS * squares.mean() * (counts @ (counts - 1))
    return bool(slight > 0 and alike > max(_STANDARD_ERRORS * error, slight))


def _pulls(preferences: Preferences, pooled: Posterior) -> tuple[list[Floats], Ints]:
    """For some people's judgements: [judgement, item], its error along each item; and whose.
    Raters' levels are a matter of their own, and would drown their tastes."""
    block = preferences.block
    people = block.respondents[block.owners]
    most = max(min(_MOST_PEOPLE, _MOST_ENTRIES * len(preferences.people) // len(people)), 2)
    kept = (people != NOBODY) & (people % -(-len(preferences.people) // most) == 0)
    if not kept.any():
        return [], people[kept]
    block, table = block.part(kept), preferences.table[kept]
    utilities, items = pooled.mean_utilities(table) / pooled.unit, 1.0 * preferences.scaled(table)
    if len(scores := scores_of(preferences)):
        errors, whose = standardise(scores)[0][kept] - utilities, block.respondents
        own = errors - np.bincount(whose, errors)[whose] / np.bincount(whose)[whose]
        return [errors[:, None], own[:, None] * (items - items.mean(axis=0))], whose
    ends, outcomes = block.comparisons()
    (first, second), (wins, losses, _) = ends.T, outcomes.T
    expected = np.tanh((utilities[first] - utilities[second]) / (2 * pooled.noise.mean()))
    errors, pulls = wins - losses - (wins + losses) * expected, np.zeros((len(block), len(items.T)))
    np.add.at(pulls, block.owners[first], errors[:, None] * (items[first] - items[second]))
    return [pulls], block.respondents
