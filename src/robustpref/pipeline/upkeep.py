"""The targets that need no job: `check`, `unused`, `prune`, `verify` and `partial`."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from robustpref.core.errors import InputError
from robustpref.core.names import printable
from robustpref.pipeline.engine.keys import digest
from robustpref.pipeline.engine.places import CACHE, CURRENT, EXPERIMENTS, LOGS, NEEDS, RESULTS
from robustpref.pipeline.engine.store import is_intact
from robustpref.pipeline.plan import Plan


def check(plan: Plan) -> None:
    readings = [reading for half in plan.halves for reading in half.readings()]
    for name, lines in readings:
        print(*map(printable, [f"{name}:", *lines, ""]), sep="\n")
    print(f"Read {len(readings)} of your files, and fitted nothing.")


def unused(plan: Plan) -> None:
    files = _unused_files(plan)
    print(*files, f"This config does not use {_amount(files)}.", sep="\n")
    for root, needed in _needed_by_others(plan).items():
        if kept := [file for file in needed - set(plan.files()) if Path(file).is_file()]:
            print(f"Not listed, because the results in {root}/ rest on them: {_amount(kept)}.")
    if files:
        _listed(files).parent.mkdir(parents=True, exist_ok=True)
        _listed(files).touch()
        print("To delete them, run the target prune with the same config.")


def prune(plan: Plan) -> None:
    """Only what was just listed: with a forgotten --configfile, days of work would go."""
    files = _unused_files(plan)
    if files and not _listed(files).exists():
        unused(plan)
        raise InputError("nothing was deleted, since this list was new. Check it, and prune again")
    amount = _amount(files)
    for file in files:
        print(file)
        Path(file).unlink()
        with suppress(OSError):
            os.removedirs(Path(file).parent)
    shutil.rmtree(_listed(files).parent, ignore_errors=True)
    print(f"Deleted {amount}.")


def verify(plan: Plan) -> None:
    files = [path for path in map(Path, plan.files()) if path.exists()]
    if bad := [path for path in files if not is_intact(path)]:
        print(*bad, sep="\n")
        raise InputError(
            f"{len(bad):,} of {len(files):,} files are damaged. Delete those, and run again"
        )
    print(f"All {len(files):,} cache files of this config are intact.")


def partial(plan: Plan) -> None:
    summaries, mark = plan.partial()
    shutil.rmtree(plan.partial_root, ignore_errors=True)
    for summary in summaries:
        arguments = [json.dumps(summary.settings), "--partial", mark, "--outputs", *summary.outputs]
        piped = "\n".join([*arguments, "--inputs", *summary.inputs])
        command = [sys.executable, "-P", str(summary.script), "@/dev/stdin"]
        if status := subprocess.run(command, input=piped, text=True, check=False).returncode:
            raise SystemExit(status)
    print(f"{mark} See {plan.partial_root}/report.html")


def _listed(files: list[str]) -> Path:
    """The mark that this list was shown. It is an empty file, so a full disk can take it."""
    return Path(CURRENT, "listed", digest(files))


def _needed_by_others(plan: Plan) -> dict[Path, set[str]]:
    """The stage files of each other experiment's last run, by that experiment's folder."""
    return {
        root: set((root / NEEDS).read_text(encoding="utf-8", errors="replace").splitlines())
        for root in [Path(RESULTS), *sorted(Path(EXPERIMENTS).glob("*"))]
        if (root / NEEDS).is_file() and root != Path(plan.root)
    }


def _unused_files(plan: Plan) -> list[str]:
    """Stage files and unfinished writes, and the logs of blocks that are gone altogether."""
    used = set(map(Path, set(plan.files()).union(*_needed_by_others(plan).values())))
    folders = {Path(str(path.parent).replace(CACHE, LOGS, 1)) for path in used}
    cached = [*Path(CACHE).rglob("*.npz"), *Path(CACHE).rglob(".*.partial")]
    logs = [log for log in Path(LOGS).glob("*/**/*.log") if log.parent not in folders]
    return sorted(map(str, [*(path for path in cached if path not in used), *logs]))


def _amount(files: Iterable[str]) -> str:
    sizes = [Path(file).stat().st_size for file in files]
    return f"{len(sizes):,} files, {sum(sizes) / 1e6:,.1f} MB"
