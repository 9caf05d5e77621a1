"""Independent work side by side, within this process's share of the machine.

Results come in the order of the work, and none may depend on how many run at once.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

_WORTH_STARTING = 5.0  # Seconds of work left. A new process spends one or two on its imports.
_IDLE_SECONDS = 10  # After which the workers of a killed process leave.


def threads() -> int:
    """Snakemake and most schedulers state a job's share of the machine in this variable."""
    if (allowed := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(allowed), 1)
    from joblib import cpu_count  # A job with one thread does without the import.

    return cpu_count()


def on_threads(tasks: Sequence[Callable[[], T]]) -> list[T]:
    """For compiled work, which lets go of Python's lock."""
    if (n_jobs := min(threads(), len(tasks))) < 2:
        return [task() for task in tasks]
    from joblib import Parallel, delayed

    return Parallel(n_jobs, backend="threading")(delayed(task)() for task in tasks)


def in_processes(tasks: Sequence[Callable[[], T]], threads_each: int = 1) -> Iterator[T]:
    """For any other work: two of scikit-learn's linear models would share one random generator.

    Tasks run here for as long as the rest look too quick to repay new processes. So the first
    always does, and compiles whatever they all need.
    """
    start = perf_counter()
    for done, task in enumerate(tasks):
        left = len(tasks) - done
        slow = done and (perf_counter() - start) / done * left > _WORTH_STARTING
        if slow and (n_jobs := min(threads() // threads_each, left)) > 1:
            yield from _in_workers(tasks[done:], n_jobs, threads_each)
            return
        yield task()


def _in_workers(tasks: Sequence[Callable[[], T]], n_jobs: int, threads_each: int) -> Iterator[T]:
    from joblib import Parallel, delayed, parallel_config
    from joblib.externals.loky import get_reusable_executor

    limits = {"inner_max_num_threads": threads_each, "idle_worker_timeout": _IDLE_SECONDS}
    with parallel_config("loky", **limits):
        parallel = Parallel(n_jobs, return_as="generator", max_nbytes=None)
    yield from parallel(delayed(task)() for task in tasks)
    get_reusable_executor(reuse=True).shutdown()  # Only then does their time count as this job's.
