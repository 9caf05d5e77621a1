"""What the draws say of the judge's scale: its unit, its ties and its tiers."""

import numpy as np

from robustpref.arrays import Floats
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes.layout import Observations
from robustpref.subsets.bayes.likelihood import bend
from robustpref.subsets.bayes.scores import MOST_TIERS, is_skewed, standardise


def draw_units(data: Observations, spreads: Floats) -> Floats:
    """What to divide each draw by. Comparisons fix no scale, so each draw gets the same one."""
    return np.ones(len(spreads)) if data.kind == at.SCORES else spreads


def lasting_share(data: Observations, noise: Floats) -> float:
    """How much of the scores' noise may belong to the alternative, and not to the judge.

    Only repeated scores of one alternative can show that it is the judge's.
    """
    if data.kind != at.SCORES:
        return 0.0
    scores = np.append(data.bounds[:-1, 1], data.bounds[-1, 0] + data.width)[data.levels]
    sizes = np.bincount(data.members, data.counts)
    means = np.bincount(data.members, data.counts * scores) / sizes
    repeats = sizes.sum() - len(sizes)
    judge = data.counts @ (scores - means[data.members]) ** 2 / (repeats + 2)
    return max(0.0, 1 - judge / (np.pi**2 / 3 * np.mean(noise**2)))


def tie_width(data: Observations, settings: Floats, units: Floats) -> float:
    """Two alternatives half a tier apart are as likely to share a tier as not."""
    if data.kind != at.SCORES:
        return data.width * float(np.mean(np.exp(settings[:, at.TIE_WIDTH]) / units))
    tiered = 2 < len(data.bounds) <= 0.75 * data.counts.sum()
    return tiered * data.width / 2


def tiers(stated: Floats, data: Observations, settings: Floats) -> tuple[Floats, Floats]:
    """The scores that the judge could give, and each draw's cuts between them."""
    scores = np.unique(stated)
    if not 0 < len(scores) <= MOST_TIERS or is_skewed(stated):
        return np.empty(0), np.empty((len(settings), 0))
    steps = (scores - scores[0]) / np.diff(scores).min()
    if steps[-1] < MOST_TIERS and np.allclose(steps, steps.round()):
        scores = np.linspace(scores[0], scores[-1], round(steps[-1]) + 1)
    standard, unit = standardise(stated)
    middles = standard.min() + ((scores[1:] + scores[:-1]) / 2 - scores[0]) / unit
    return scores, np.array([[bend(data.knots, row, cut) for cut in middles] for row in settings])
