"""Correctness, completeness and Kendall's τ, over the pairs that the true ranking orders."""

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints


def precedes(ranks: Floats | Ints) -> Bools:
    """[i, k, m] when row i ranks k above m. A missing label is above and below nothing."""
    return ranks[:, :, None] < ranks[:, None, :]


def kendall_tau(predicted: Floats | Ints, true: Floats, weights: Floats | None = None) -> float:
    """The mean over the rows that order any pair, or NaN if none does."""
    return score(precedes(predicted), precedes(true), weights)["correctness"]


def score(said: Bools, truth: Bools, weights: Floats | None = None) -> dict[str, float]:
    """Weighted means over rows, and plain counts. An empty prediction has correctness 1."""
    pairs = truth.sum(axis=(1, 2))
    weights = np.ones(len(pairs)) if weights is None else weights
    kept = (pairs > 0) & (weights > 0)
    right = (said & truth).sum(axis=(1, 2))[kept]
    wrong = (said & truth.transpose(0, 2, 1)).sum(axis=(1, 2))[kept]
    made, pairs, weights = right + wrong, pairs[kept], weights[kept]
    correctness = np.divide(right - wrong, made, out=np.ones(len(made)), where=made > 0)
    return {
        "correctness": float(np.average(correctness, weights=weights)) if len(pairs) else np.nan,
        "completeness": float(np.average(made / pairs, weights=weights)) if len(pairs) else np.nan,
        "concordant": int(right.sum()),
        "discordant": int(wrong.sum()),
        "pairs": int(pairs.sum()),
    }
