"""The analyst's commands from start to end, on all cores, with the sampler already compiled."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.measuring import Line, in_a_new_process, time_command

TIERS = "--score Tier --tiers S,A,B,C,D --report report.html"


def run() -> Iterator[Line]:
    with TemporaryDirectory() as folder:

        def line(work: str, arguments: str) -> Line:
            seconds, megabytes = in_a_new_process(time_command, folder, *arguments.split())
            return Line(work, seconds, megabytes=megabytes)

        time_command(folder, "init", "--example")
        time_command(folder, "fit", "bundles.csv", *TIERS.split())
        yield line("The tutorial's `fit`, with the report", f"fit bundles.csv {TIERS}")
        yield line("`compare`", "compare model.json wifi,pool gym")
        yield line("`--help`", "--help")
        for n_rows in (1_000, 10_000, 100_000):
            ratings(n_rows).to_csv(Path(folder) / "many.csv", index=False)
            work = f"`fit` with the report, {n_rows:,} ratings of 20 items"
            yield line(work, f"fit many.csv {TIERS}")


def ratings(n_rows: int) -> pd.DataFrame:
    """Generated: nearly all distinct, from five interactions and some noise."""
    rng = np.random.default_rng(0)
    weights, table = rng.normal(size=25), rng.integers(2, size=(n_rows, 20))
    worth = np.hstack([table, 2 * table[:, :5] * table[:, 5:10]]) @ weights
    places = (worth + rng.normal(size=n_rows)).argsort().argsort()
    tiers = np.array([*"DCBAS"])[5 * places // n_rows]
    return pd.DataFrame(table).add_prefix("item").assign(Tier=tiers)
