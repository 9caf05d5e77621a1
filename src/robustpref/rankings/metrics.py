"""Correctness, completeness and Kendall's τ, over the pairs that the true ranking orders."""

import numpy as np

from robustpref.arrays import Bools, Floats, Ints


def precedes(ranks: Floats | Ints) -> Bools:
    """[i, k, m] when row i ranks k above m. A missing label is above and below nothing."""
    return ranks[:, :, None] < ranks[:, None, :]


def kendall_tau(predicted: Floats | Ints, true: Floats) -> float:
    """The mean over the rows that order any pair, or NaN if none does."""
    return score(precedes(predicted), precedes(true))["correctness"]


def score(said: Bools, truth: Bools) -> dict[str, float]:
    """Means over rows, with counts over all of them. An empty prediction has correctness 1."""
    pairs = truth.sum(axis=(1, 2))
    right = (said & truth).sum(axis=(1, 2))[pairs > 0]
    wrong = (said & truth.transpose(0, 2, 1)).sum(axis=(1, 2))[pairs > 0]
    made, pairs = right + wrong, pairs[pairs > 0]
    correctness = np.divide(right - wrong, made, out=np.ones(len(made)), where=made > 0)
    return {
        "correctness": float(correctness.mean()) if len(pairs) else np.nan,
        "completeness": float((made / pairs).mean()) if len(pairs) else np.nan,
        "concordant": int(right.sum()),
        "discordant": int(wrong.sum()),
        "pairs": int(pairs.sum()),
    }
