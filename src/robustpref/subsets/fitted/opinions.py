"""How people divide over a pair, so that "people are split" and "we don't know" differ.

`sides` is what `People.sides` gives. A statement is made if its probability is 1 − max_error.
"""

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.bayes.posterior import ENDS
from robustpref.subsets.fitted.protocol import Record, records

LEAST_SIDE = 1 / 3  # Of those with a preference, on each side of a split.


def opinions(sides: Floats, width: float, max_error: float) -> list[Record]:
    """People hardly care if their gaps are on average within the `width`."""
    first, second, gaps = sides
    cases = {
        "indifferent": _surely(gaps <= width, max_error),
        "split": _split(sides, max_error),
        "a": _surely(first > second, max_error),
        "b": _surely(first < second, max_error),
    }
    columns = {"opinion": np.select([*cases.values()], [*cases], "unknown")}
    for name, shares in (("prefer_a", first), ("prefer_b", second)):
        low, high = np.quantile(shares, ENDS, axis=1).reshape(2, -1)
        columns |= {name: shares.mean(axis=1), f"{name}_low": low, f"{name}_high": high}
    return records(columns)


def stands_against(sides: Floats, verdicts: Ints, max_error: float, surely: bool) -> Bools:
    """Whether people are split, or the verdict lacks a majority: `surely`, or else on average."""
    first, second, _ = sides
    leaning = np.sign((first - second).mean(axis=1))
    if surely:
        leaning = 1 * _surely(first > second, max_error) - _surely(first < second, max_error)
    return _split(sides, max_error) | (verdicts * leaning <= 0)


def _split(sides: Floats, max_error: float) -> Bools:
    first, second, _ = sides
    return _surely(np.minimum(first, second) > LEAST_SIDE * (first + second), max_error)


def _surely(holds: Bools, max_error: float) -> Bools:
    return np.asarray(holds.mean(axis=1) >= 1 - max_error)
