"""The paper's sweep on two cores, against one. SIZES in the environment picks some of its sizes."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import Line, agree, time_command

_CONFIG = Path(__file__).parents[1] / "workflow/configs/paper.yaml"


def run() -> Iterator[Line]:
    sizes = [int(size) for size in os.environ.get("SIZES", "").split(",") if size]
    work = "The paper's sweep under `{}`" + (f", sizes {sizes}" if sizes else "") + ", 2 cores"
    _sweep(2, protocol="pairs", n_preferences=[300], replicates=1)  # Compiles, if need be.
    chosen = {"n_preferences": sizes} if sizes else {}
    (two, ours), (one, theirs) = (_sweep(cores, protocol="pairs", **chosen) for cores in (2, 1))
    agree(one.equals(two), "the metrics")
    yield Line(work.format("pairs"), ours, "1 core", theirs, 1.8)
    yield Line(work.format("tiers"), _sweep(2, protocol="tiers", **chosen)[1])


def _sweep(cores: int, **sweep: object) -> tuple[pd.DataFrame, float]:
    config = "--configfile", str(_CONFIG), "--config", f"subsets={json.dumps({'sweep': sweep})}"
    with TemporaryDirectory() as folder:
        seconds = time_command(folder, "run", "subsets", f"--cores={cores}", *config)
        return pd.read_parquet(Path(folder) / "results/subsets/metrics.parquet"), seconds
