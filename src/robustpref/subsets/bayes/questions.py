"""Which question will teach the most: that whose answer best predicts how alternatives rank."""

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints, Rows
from robustpref.subsets.bayes.posterior import Posterior

_REACHES = (1, 2, 3, 5, 8, 13, 21, 34, 55)  # How far apart in the mean order a pair may stand.


def choose_questions(posterior: Posterior, pool: Rows, asked: Ints, size: int) -> Ints:
    """Indices into `pool`, in the form of `asked`: single ones to rate, or pairs to compare.

    Those in `asked` come again only when no others are left.
    """
    choose = _alternatives_to_rate if asked.ndim == 1 else _pairs_to_compare
    return choose(posterior, pool, asked, size)


def _pairs_to_compare(posterior: Posterior, pool: Rows, asked: Ints, size: int) -> Ints:
    utilities = posterior.utilities(pool)
    order = np.argsort(utilities.mean(axis=1), kind="stable")
    pairs = np.sort(np.vstack([np.column_stack([order[:-r], order[r:]]) for r in _REACHES]))
    fresh = ~np.isin(pairs @ [len(pool), 1], np.sort(asked) @ [len(pool), 1])
    gaps = utilities[pairs[:, 0]] - utilities[pairs[:, 1]]
    wins, losses = (
        (1 + np.tanh((sign * gaps - posterior.tie_width) / (2 * posterior.noise))) / 2
        for sign in (1, -1)
    )
    answers = wins - losses
    doubt = (wins + losses - answers**2).mean(axis=1)
    return pairs[_most_telling(utilities, answers, doubt, fresh, size)]


def _alternatives_to_rate(posterior: Posterior, pool: Rows, asked: Ints, size: int) -> Ints:
    answers = utilities = posterior.utilities(pool)
    if posterior.tier_cuts.size:  # Beyond the ends of the scale, a rating tells nothing more.
        lowest, highest = posterior.tier_cuts[:, [0, -1]].T
        reach = max(posterior.tie_width, posterior.spread / 4)
        answers = np.clip(utilities, lowest - reach, highest + reach)
    doubt = (np.pi**2 * np.mean(posterior.noise**2) + posterior.tie_width**2) / 3
    fresh = ~np.isin(np.arange(len(pool)), asked)
    return _most_telling(utilities, answers, np.full(len(pool), doubt), fresh, size)


def _most_telling(
    utilities: Floats, answers: Floats, doubt: Floats, fresh: Bools, size: int
) -> Ints:
    """One after another, each given those before it, so that no two ask the same thing.

    `answers` is what each draw expects, and `doubt` the variance that the judge adds.
    """
    ranks = _centred(utilities.argsort(axis=0).argsort(axis=0).astype(float))
    answers = _centred(answers)
    shared, variances = ranks @ answers.T, (answers**2).sum(axis=1) + doubt + 1e-6
    picks, explained = list[int](), np.empty((0, len(answers)))
    for _ in range(min(size, len(answers))):
        gains = (shared**2).sum(axis=0) / np.maximum(variances, 1e-6)
        gains[picks] = -1
        pick = int(np.lexsort((gains, fresh & (gains >= 0)))[-1])
        scale = np.sqrt(max(variances[pick], 1e-6))
        overlap = (answers @ answers[pick] - explained[:, pick] @ explained) / scale
        shared -= np.outer(shared[:, pick] / scale, overlap)
        variances -= overlap**2
        picks, explained = [*picks, pick], np.vstack([explained, overlap])
    return np.array(picks, dtype=np.int64)


def _centred(draws: Floats) -> Floats:
    """So that the product of two rows is their covariance."""
    return (draws - draws.mean(axis=1, keepdims=True)) / np.sqrt(draws.shape[1])
