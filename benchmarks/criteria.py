"""A fit on numbers, beside one on as many items."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import robustpref as rp
from benchmarks.measuring import Line, timed

ROWS, COLUMNS, REPLICATES = 500, [f"c{i}" for i in range(8)], 5


def rated(seed: int, numeric: bool) -> rp.Preferences:
    """Generated, with a curve and two interactions. The items are the same numbers, rounded."""
    rng = np.random.default_rng(seed)
    x = rng.random((ROWS, len(COLUMNS)))
    x = x if numeric else x.round()
    worth = x @ rng.uniform(0.3, 2, len(COLUMNS)) + np.sqrt(x[:, 0])
    worth += 1.5 * np.minimum(x[:, 1], x[:, 2]) + np.maximum(x[:, 3], x[:, 4])
    table = pd.DataFrame(x, columns=COLUMNS).assign(score=rng.normal(worth, 0.3 * worth.std()))
    numbers = dict.fromkeys(COLUMNS, "higher") if numeric else None
    return rp.read_preferences(table, score="score", numbers=numbers)


def run() -> Iterator[Line]:
    seconds = []
    for numeric in (True, False):
        rp.fit(rated(REPLICATES, numeric))  # So that no time includes compiling.
        fits = (partial(rp.fit, rated(seed, numeric)) for seed in range(REPLICATES))
        seconds.append(float(np.mean([timed(fit)[1] for fit in fits])))
    yield Line(f"`sparse` on {ROWS} rows of 8 numbers", seconds[0], "8 items", seconds[1], 1 / 3)
