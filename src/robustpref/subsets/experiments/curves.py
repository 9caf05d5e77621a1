"""The verdicts that each method would give at other settings of its caution."""

from collections.abc import Iterator, Mapping
from math import nan
from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.subsets.experiments.trial import MAX_ERRORS, Verdicts
from robustpref.subsets.utility.linear import past_threshold

COVERAGES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
THRESHOLDS = (0.5, 0.525, 0.55, 0.575, 0.6, 0.625, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)


class Point(NamedTuple):
    method: str
    dial: str
    level: float = nan
    rival: str | None = None  # For the dial "matched": the method whose coverage is matched.


def curve_points(verdicts: Mapping[str, Verdicts]) -> Iterator[tuple[Point, Ints]]:
    """From one data set's verdicts, by method."""
    for method, given in verdicts.items():
        if len(given.probability) == 0:
            continue
        for share in COVERAGES:
            count = round(share * len(given.values))
            yield Point(method, "coverage", share), surest(given.probability, count)
        for level, values in zip(MAX_ERRORS, given.by_max_error, strict=False):
            yield Point(method, "max_error", level), values
        for level in () if len(given.by_max_error) else THRESHOLDS:
            yield Point(method, "threshold", level), past_threshold(given.probability, level)
    for rival, given in verdicts.items() if "sparse" in verdicts else ():
        matched = surest(verdicts["sparse"].probability, int(np.count_nonzero(given.values)))
        yield Point("sparse", "matched", rival=rival), matched


def surest(probability: Floats, count: int) -> Ints:
    """Verdicts on the `count` questions whose probability is farthest from a half."""
    answered = np.argsort(-np.abs(probability - 0.5), kind="stable")[:count]
    verdicts = np.zeros(len(probability), dtype=np.int64)
    verdicts[answered] = np.sign(probability[answered] - 0.5)
    return verdicts
