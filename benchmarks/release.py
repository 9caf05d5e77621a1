"""`sparse` beside a release, which is taken from the history. Both sides are compiled first."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.commands import TIERS, ratings
from benchmarks.measuring import Line, timed, usual_threads
from benchmarks.settings import paper_trial

RELEASE = "e2c39c8"
_CHECKOUT = Path(__file__).parents[1]
_REPLICATES = 20

# These use only what both sides export.
_COMMAND = "from robustpref.cli.main import main; raise SystemExit(main())"
_FITS = """
import sys, time, numpy as np, robustpref as rp
sets = [rp.Preferences.from_pairs(*pairs) for pairs in np.load(sys.argv[1]).values()]
rp.fit(sets[0])
start = time.perf_counter()
for each in sets:
    rp.fit(each)
print((time.perf_counter() - start) / len(sets))
"""


def run() -> Iterator[Line]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        archive = folder / "release.zip"
        subprocess.run(["git", "archive", "-o", archive, RELEASE, "src"], cwd=_CHECKOUT, check=True)
        shutil.unpack_archive(archive, folder)
        sides = _CHECKOUT / "src", folder / "src"
        for protocol in ("pairs", "tiers"):
            np.savez(folder / "sets.npz", *(_pairs(i, protocol) for i in range(_REPLICATES)))
            ours, theirs = (float(_python(side, folder, _FITS, "sets.npz")) for side in sides)
            yield Line(f"A fit at the paper's size, `{protocol}`", ours, RELEASE, theirs, 0.5)
        ratings(100_000).to_csv(folder / "many.csv", index=False)
        ours, theirs = (_time_fit(side, folder) for side in sides)
        yield Line("`fit` with the report, 100,000 ratings of 20 items", ours, RELEASE, theirs, 3)


def _pairs(replicate: int, protocol: str) -> np.ndarray:
    preferences = paper_trial(replicate, protocol=protocol).preferences
    return preferences.alternatives[preferences.pairs.T]


def _time_fit(source: Path, folder: Path) -> float:
    arguments = "fit", "many.csv", *TIERS.split()
    return timed(lambda: _python(source, folder, _COMMAND, *arguments, threads=True))[1]


def _python(source: Path, folder: Path, code: str, *arguments: str, threads: bool = False) -> str:
    variables = {**(usual_threads() if threads else os.environ), "PYTHONPATH": str(source)}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(
        command, cwd=folder, env=variables, check=True, capture_output=True, text=True
    ).stdout
