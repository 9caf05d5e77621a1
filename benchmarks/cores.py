"""The paper's sweep on two cores, against one. SIZES in the environment picks some of its sizes."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import Line, agree, timed

_CONFIG = Path(__file__).parents[1] / "workflow/configs/paper.yaml"


def run() -> Iterator[Line]:
    sweep: dict[str, object] = {"protocol": ["pairs"]}
    if sizes := os.environ.get("SIZES"):
        sweep["n_preferences"] = list(map(int, sizes.split(",")))
    (two, ours), (one, theirs) = (_sweep(cores, sweep) for cores in (2, 1))
    agree(one.equals(two), "the metrics")
    part = f", sizes {sizes}" if sizes else ""
    yield Line(f"The paper's sweep under `pairs`{part}, 2 cores", ours, "1 core", theirs, 1.8)


def _sweep(cores: int, sweep: dict[str, object]) -> tuple[pd.DataFrame, float]:
    command = [
        str(Path(sys.executable).with_name("robustpref")),
        "run",
        "subsets",
        f"--cores={cores}",
    ]
    command += ["--configfile", str(_CONFIG), "--config", f"subsets={json.dumps({'sweep': sweep})}"]
    with TemporaryDirectory() as folder:
        _, seconds = timed(
            lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
        )
        return pd.read_parquet(Path(folder) / "results/subsets/metrics.parquet"), seconds
