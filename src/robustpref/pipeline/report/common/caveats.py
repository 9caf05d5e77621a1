"""What must be said wherever a method's results are shown."""

from collections.abc import Callable

import pandas as pd

_SAID = {
    "failure": "{} failed on {:,} of its {:,} data sets, which are left out.",
    "stuck": "For {}, the chain over the terms accepted no move on {:,} of {:,} data sets.",
}


def caveats(runs: pd.DataFrame, name: Callable[[str], str]) -> list[str]:
    """From a row per data set and method."""
    return [
        sentence.format(name(method), flags.sum(), len(flags))
        for column, sentence in _SAID.items()
        if column in runs
        for method, flags in _flags(runs[column]).groupby(runs["method"], sort=False)
        if flags.any()
    ]


def _flags(column: pd.Series) -> pd.Series:
    return column if column.dtype == bool else column.notna()
