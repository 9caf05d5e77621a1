"""What this process has cost so far."""

import resource
import sys
import time
from pathlib import Path

_start_up = 0.0


def end_start_up() -> None:
    global _start_up
    _start_up = time.process_time()


def usage() -> dict[str, float]:
    workers = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "cpu_seconds": round(time.process_time() + workers.ru_utime + workers.ru_stime, 3),
        "start_up_seconds": round(_start_up, 3),
        "memory_mb": round(_peak_bytes() / 1e6),
    }


def _peak_bytes() -> int:
    if sys.platform == "linux":  # There, getrusage would report Snakemake's peak, if higher.
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
