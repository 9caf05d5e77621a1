"""The confusion matrix and its five ratios (§4.3)."""

from collections.abc import Mapping
from math import nan

from robustpref.arrays import Ints

# Named by the verdict and then the truth: Better, Worse or Unknown.
COUNTS = ("BB", "BW", "BU", "WB", "WW", "WU", "UB", "UW", "UU")
RATIOS = ("prediction_rate", "correctness", "precision", "recall", "f_score")


def confusion(verdicts: Ints, answers: Ints) -> dict[str, int]:
    """`answers` says, per question, how often a was in truth better, worse and tied."""
    counts = [count for said in (1, -1, 0) for count in answers[verdicts == said].sum(axis=0)]
    return dict(zip(COUNTS, map(int, counts), strict=True))


def ratios(counts: Mapping[str, int]) -> dict[str, float]:
    """A ratio with nothing to divide by is NaN."""
    right, wrong = counts["BB"] + counts["WW"], counts["BW"] + counts["WB"]
    made = right + wrong + counts["BU"] + counts["WU"]
    possible = right + wrong + counts["UB"] + counts["UW"]
    fractions = {
        "prediction_rate": (made, sum(counts.values())),
        "correctness": (right, right + wrong),
        "precision": (right, made),
        "recall": (right, possible),
        "f_score": (2 * right, made + possible),
    }
    return {name: part / whole if whole else nan for name, (part, whole) in fractions.items()}
