"""The confusion matrix and its five ratios (§4.3), and two scores for held-out choices."""

from collections.abc import Mapping
from math import nan
from typing import Any

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.subsets.experiments.names import CHOICE_SCORES, COUNTS


def confusion(verdicts: Ints, answers: Ints) -> dict[str, int]:
    """`answers` says, per question, how often a was in truth better, worse and tied."""
    counts = [count for said in (1, -1, 0) for count in answers[verdicts == said].sum(axis=0)]
    return dict(zip(COUNTS, map(int, counts), strict=True))


def ratios(counts: Mapping[str, int]) -> dict[str, float]:
    """A ratio with nothing to divide by is NaN."""
    return {
        name: part / whole if whole else nan for name, (part, whole) in fractions(counts).items()
    }


def fractions(counts: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Each ratio's numerator and denominator, from counts or from columns of them."""
    right, wrong = counts["BB"] + counts["WW"], counts["BW"] + counts["WB"]
    made = right + wrong + counts["BU"] + counts["WU"]
    possible = right + wrong + counts["UB"] + counts["UW"]
    return {
        "prediction_rate": (made, sum(counts[name] for name in COUNTS)),
        "correctness": (right, right + wrong),
        "precision": (right, made),
        "recall": (right, possible),
        "f_score": (2 * right, made + possible),
    }


def choice_scores(shares: Floats, sizes: Ints) -> dict[str, float]:
    """How often the option with the largest share was picked, and the mean of −log of the share
    that the picked one had. It comes first in each choice. Equal favourites share a hit."""
    if len(shares) == 0:
        return dict.fromkeys(CHOICE_SCORES, nan)
    firsts = np.cumsum(sizes) - sizes
    favoured = shares == np.repeat(np.maximum.reduceat(shares, firsts), sizes)
    hits = favoured[firsts] / np.add.reduceat(1.0 * favoured, firsts)
    losses = -np.log(np.maximum(shares[firsts], np.finfo(float).tiny))
    return {"hit_rate": float(hits.mean()), "log_loss": float(losses.mean())}
