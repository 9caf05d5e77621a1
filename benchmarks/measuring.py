"""Timing, and the check that both sides gave the same answer."""

import os
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import TypeVar

from robustpref.pipeline.engine.usage import usage

T = TypeVar("T")


@dataclass(frozen=True)
class Line:
    work: str
    seconds: float
    baseline: str = ""
    baseline_seconds: float = 0.0
    reach: float = 0.0  # The least ratio that is acceptable.
    megabytes: float = 0.0  # If it had a process to itself.


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result, and the best time."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
    return result, min(times)


def usual_threads() -> dict[str, str]:
    """The environment, without the benchmark's limit of one thread."""
    return {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}


def time_command(folder: str, *arguments: str) -> float:
    """`robustpref`, with as many threads as a user would have."""
    command = [str(Path(sys.executable).with_name("robustpref")), *arguments]
    usual = usual_threads()
    run = partial(subprocess.run, command, cwd=folder, env=usual, check=True, capture_output=True)
    return timed(run)[1]


def agree(same: object, what: str) -> None:
    if not same:
        raise SystemExit(f"The two sides disagree on {what}")


def _peak_megabytes() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    return max(usage()["memory_mb"], children)


def in_a_new_process(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    """The result, and the peak memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_with_memory, work, *arguments).result()


def _with_memory(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    return work(*arguments), _peak_megabytes()


def lines_of(name: str) -> list[Line]:
    return list(import_module(f"benchmarks.{name}").run())
