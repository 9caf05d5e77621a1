"""What the main Snakemake process does before the first job and after the last."""

import json
import shutil
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from robustpref.errors import InputError
from robustpref.pipeline.engine.locks import lock_folder, taking_over
from robustpref.pipeline.engine.places import CURRENT, PARTIAL, RESULTS
from robustpref.pipeline.engine.stages import Summary
from robustpref.pipeline.plan import Plan

UPKEEP = ("check", "unused", "prune", "verify", "partial")


def begin_run(plan: Plan, targets: Collection[str]) -> None:
    """All upkeep but `prune` may run beside a sweep, and none of it removes a result."""
    sweeps = not targets or not set(targets) <= set(UPKEEP)
    try:
        if sweeps or "prune" in targets:
            lock_folder()
        for target in (name for name in UPKEEP if name in targets):
            from robustpref.pipeline import upkeep  # Planning needs no NumPy.

            getattr(upkeep, target)(plan)
        if sweeps:
            with taking_over():
                _retire({Path(summary.outputs[-1]).with_suffix("") for summary in plan.summaries})
    except OSError as error:
        raise InputError(f"cannot write in {RESULTS}/: {error.strerror}") from None


def nudge(summary: Summary) -> list[str]:
    """An input newer than this summary's files, if they are another config's. Asked for one of
    them by name, Snakemake would otherwise see that it exists, and never look for the stamp."""
    *files, stamp = map(Path, summary.outputs)
    if stamp.exists() or not any(map(Path.exists, files)):
        return []
    with suppress(OSError):  # A folder that cannot be written can still be looked at.
        Path(CURRENT).mkdir(parents=True, exist_ok=True)
        Path(CURRENT, "nudge").touch()
        return [f"{CURRENT}/nudge"]
    return []


def end_run() -> None:
    for stamp in sorted(Path(CURRENT).glob("*/*.json")):
        for warning in _read(stamp).get("warnings", []):
            print(f"Warning: {warning}", file=sys.stderr)


def _retire(current: Collection[Path]) -> None:
    """Remove what summaries wrote for another config, so that even a run that fails shows none."""
    records = [*Path(CURRENT).glob("*/*.json"), *Path(CURRENT).glob("*/*.claim")]
    for record in records:
        if record.with_suffix("") not in current:
            for file in map(Path, _read(record).get("files", [])):
                if file.parts[0] == RESULTS and ".." not in file.parts:
                    file.unlink(missing_ok=True)
            record.unlink()
    shutil.rmtree(PARTIAL, ignore_errors=True)


def _read(record: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads(record.read_bytes()))
    except ValueError:
        return {}
