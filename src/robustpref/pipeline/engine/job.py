"""A script's side of a rule: its arguments, and the loop over a block's data sets."""

import atexit
import errno
import gc
import json
import os
import re
import shlex
import sys
import textwrap
import traceback
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from robustpref.core.errors import InputError, exit_on_refusal
from robustpref.core.parallel import in_processes
from robustpref.pipeline.engine.keys import IN_A_JOB, code_key, snapshot
from robustpref.pipeline.engine.store import Failure, save
from robustpref.pipeline.engine.usage import end_start_up

# A data set's coordinates, and the work to do on it.
Work = tuple[Mapping[str, object], Callable[[], object]]


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]
    inputs: list[Path]
    outputs: list[Path]
    function: str = ""
    own_method: Path | None = None
    only: int | None = None  # One data set of the block, to try without saving.
    record_failures: bool = False
    partial: str = ""  # For a summary of an unfinished sweep, the words that mark it.

    def save_each(self, work: Iterable[Work]) -> None:
        if self.only is None:
            save(self.outputs[0], self._results(work))
        else:
            coordinates, compute = list(work)[self.only]
            compute()
            print(f"No failure in the data set {describe(coordinates)}. Nothing was saved.")

    def _results(self, work: Iterable[Work]) -> Iterator[object]:
        command = [sys.executable, "-P", sys.argv[0], json.dumps(self.settings)]
        command += ["--function", self.function] if self.function else []
        command += ["--own-method", str(self.own_method)] if self.own_method else []
        inputs = ["--inputs", *map(str, self.inputs)]
        stage = self.outputs[0].stem.partition("-")[0] if self.record_failures else None
        tasks = [
            partial(_attempt, *each, [*command, "--only", str(place), *inputs], stage)
            for place, each in enumerate(work)
        ]
        return in_processes(tasks)


def _attempt(
    coordinates: Mapping[str, object],
    compute: Callable[[], object],
    command: list[str],
    stage: str | None,
) -> object:
    """With a `stage`, a failure is recorded under its name, unless the machine was at fault."""
    try:
        return compute()
    except Exception as error:
        error.add_note(f"In the data set {describe(coordinates)}. To rerun it alone:")
        error.add_note(f"  {shlex.join(command)}")
        if not stage or isinstance(error, MemoryError) or _is_out_of_room(error):
            raise
        traceback.print_exc()
        return Failure(stage, textwrap.shorten(f"{type(error).__name__}: {error}", 200))


def failed_data_sets(log: str) -> list[str]:
    """Those that a job's log names."""
    return re.findall(r"^In the data set (.*)\. To rerun it alone:$", log, re.MULTILINE)


def _is_out_of_room(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def run_job(main: Callable[[Job], None]) -> None:
    parser = ArgumentParser(fromfile_prefix_chars="@")  # A summary has thousands of inputs.
    parser.add_argument("settings", type=json.loads)
    parser.add_argument("--inputs", type=Path, nargs="*", default=[])
    parser.add_argument("--outputs", type=Path, nargs="+", default=[])
    parser.add_argument("--code", help="the key that the code had when the run was planned")
    parser.add_argument("--snapshot", help="that code's snapshot")
    parser.add_argument("--function", default="")
    parser.add_argument("--own-method", type=Path)
    parser.add_argument("--only", type=int)
    parser.add_argument("--record-failures", action="store_true")
    parser.add_argument("--partial", default="")
    arguments = vars(parser.parse_args())
    planned, then, script = arguments.pop("code"), arguments.pop("snapshot"), Path(sys.argv[0])
    job = Job(**arguments)
    # Most jobs are short, and would spend much of their time on collecting garbage among the
    # imports, which hold none: while they start, and again as they end.
    gc.disable()
    atexit.register(gc.freeze)
    with exit_on_refusal():
        if planned:
            may_differ = job.own_method or then != snapshot(script)
            if may_differ and planned != code_key(script, job.function, job.own_method):
                raise InputError("the code changed after the run began. Run again")
            os.environ[IN_A_JOB] = planned
        if job.function:
            resolve_name(job.function)  # Importing it is a part of starting.
        gc.freeze()
        gc.enable()
        end_start_up()
        try:
            main(job)
        except OSError as error:
            if not _is_out_of_room(error):
                raise
            raise InputError(f"{os.strerror(error.errno or 0)}. Make room, and run again") from None


def describe(coordinates: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in coordinates.items() if value is not None)
