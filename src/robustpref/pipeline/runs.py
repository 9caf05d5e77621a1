"""What the main Snakemake process does before the first job and after the last."""

import atexit
import json
import shutil
import sys
import uuid
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from robustpref.core.errors import InputError
from robustpref.core.files import write_text
from robustpref.pipeline.engine.locks import lock_folder, taking_over
from robustpref.pipeline.engine.places import (
    CACHE,
    CURRENT,
    LOGS,
    NEEDS,
    RESULTS,
    STAMPS,
    WRITTEN,
    is_inside,
)
from robustpref.pipeline.engine.stages import Summary
from robustpref.pipeline.plan import Plan

UPKEEP = ("check", "unused", "prune", "verify", "partial")
_MOST_NAMED = 10


def begin_run(plan: Plan, targets: Collection[str], renamed: Callable[[str], str]) -> None:
    """All upkeep but `prune` may run beside a sweep, and none of it removes a result.

    `renamed` gives a rule's name in a workflow that uses this one as a module.
    """
    chores = [name for name in UPKEEP if renamed(name) in targets]
    sweeps = not targets or not set(targets) <= set(map(renamed, UPKEEP))
    try:
        if sweeps or "prune" in chores:
            lock_folder()
        for chore in chores:
            from robustpref.pipeline import upkeep  # Planning needs no NumPy.

            getattr(upkeep, chore)(plan)
        if sweeps:
            with taking_over():
                _retire(plan)
                write_text(Path(plan.root, NEEDS), "\n".join(plan.files()))
    except OSError as error:
        raise InputError(f"cannot write in {RESULTS}/: {error.strerror}") from None


def nudge(summary: Summary) -> list[str]:
    """An input newer than this summary's files, if they are another config's. Asked for one of
    them by name, Snakemake would otherwise see that it exists, and never look for the stamp."""
    *files, stamp = map(Path, summary.outputs)
    if stamp.exists() or not any(map(Path.exists, files)):
        return []
    with suppress(OSError):  # A folder that cannot be written can still be looked at.
        # Snakemake overlooks a newer input whose content it has seen before.
        write_text(Path(CURRENT, "nudge"), uuid.uuid4().hex)
        return [f"{CURRENT}/nudge"]
    return []


def end_run(plan: Plan) -> None:
    for stamp in sorted(Path(plan.root, STAMPS).glob("*/*.json")):
        for warning in _read(stamp).get("warnings", []):
            print(f"Warning: {warning}", file=sys.stderr)


def end_failed_run(plan: Plan, renamed: Callable[[str], str]) -> None:
    """Name the data sets on which a job stopped. It is printed at exit, after Snakemake's words."""
    from robustpref.pipeline.engine.job import failed_data_sets

    began, lines = Path(plan.root, NEEDS), list[str]()
    for missing in (file for file in map(Path, plan.files()) if not file.exists()):
        stage, logs = missing.stem.partition("-")[0], Path(LOGS, missing.parent.relative_to(CACHE))
        names = ["generate", "split"] if stage == "data" else [stage, missing.stem]
        for log in (logs / f"{name}.log" for name in names):
            if log.exists() and log.stat().st_mtime >= began.stat().st_mtime:
                text = log.read_text(encoding="utf-8", errors="replace")
                lines += [f"  {log.stem} on {each}" for each in failed_data_sets(text)[-1:]]
    said = ["robustpref: the run failed, and all the work that it finished is kept."]
    if lines := [*dict.fromkeys(lines)]:
        said += ["These data sets stopped their jobs:", *lines[:_MOST_NAMED]]
        if len(lines) > _MOST_NAMED:
            said.append(f"  and {len(lines) - _MOST_NAMED:,} more, in {LOGS}/.")
        if not plan.records_failures:
            said.append(
                "To count a method's failures in the tables instead, set on_failure: record."
            )
    said.append(
        f"To see what has finished, run the target {renamed('partial')} with the same config."
    )
    atexit.register(print, *said, sep="\n", file=sys.stderr)


def _retire(plan: Plan) -> None:
    """Remove every summary's files that are not known to be this config's, so that even a run that
    fails shows none. The stamps in a copied folder name the original's files, which must stay."""
    root = Path(plan.root)
    planned = {_version(Path(each.outputs[-1])): each.files for each in plan.summaries}
    written = _read(root / WRITTEN)
    for stamp in (root / STAMPS).glob("*/*.json"):
        files = map(Path, _read(stamp).get("files", []))
        own = [str(file.relative_to(root)) for file in files if file.is_relative_to(root)]
        written.setdefault(_version(stamp), own)
        if _version(stamp) not in planned:
            stamp.unlink()
    for version in written.keys() ^ planned.keys():
        for name in written.get(version) or planned.get(version, ()):
            if is_inside(name):
                (root / name).unlink(missing_ok=True)
    write_text(root / WRITTEN, json.dumps(planned))
    shutil.rmtree(plan.partial_root, ignore_errors=True)


def _version(stamp: Path) -> str:
    return f"{stamp.parent.name}/{stamp.stem}"


def _read(record: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads(record.read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}
