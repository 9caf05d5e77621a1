"""One run to a folder, and what keeps a killed run's jobs from disturbing the next.

The locks are the kernel's, which it frees however a process ends. Each run also leaves a token in
the folder and in its jobs' environment, by which a job can tell that a later run has begun.
"""

import fcntl
import os
import socket
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from robustpref.core.errors import InputError
from robustpref.core.files import write_text
from robustpref.pipeline.engine.places import CURRENT

_TOKEN, _VARIABLE = Path(CURRENT, "token"), "ROBUSTPREF_RUN"
_held: list[TextIO] = []  # Until this process ends. Its jobs do not inherit them.


def lock_folder() -> None:
    if _held:
        return
    stream = _open("run.lock")
    try:
        _lock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        with stream:
            stream.seek(0)
            raise InputError(
                f"another run is using this folder ({stream.read() or 'it is just starting'}). "
                "Wait for it, or stop it"
            ) from None
    _held.append(stream)
    with suppress(OSError):  # On a full disk, `prune` must still get the lock.
        stream.truncate(0)
        os.write(stream.fileno(), f"process {os.getpid()} on {socket.gethostname()}".encode())


@contextmanager
def taking_over() -> Iterator[None]:
    """Wait for the summaries that are writing, and turn away those that have yet to start."""
    with _open("summaries.lock") as stream:
        _lock(stream, fcntl.LOCK_EX)
        os.environ[_VARIABLE] = uuid.uuid4().hex
        write_text(_TOKEN, os.environ[_VARIABLE])
        yield


@contextmanager
def writing_summary() -> Iterator[None]:
    with _open("summaries.lock") as stream:
        _lock(stream, fcntl.LOCK_SH)
        refuse_if_superseded()
        yield


def refuse_if_superseded() -> None:
    if _VARIABLE in os.environ and _TOKEN.exists() and _TOKEN.read_text() != os.environ[_VARIABLE]:
        raise InputError(
            "this job is left over from an earlier run, and a later one has taken over"
        )


def _open(name: str) -> TextIO:
    Path(CURRENT).mkdir(parents=True, exist_ok=True)
    return Path(CURRENT, name).open("a+", encoding="utf-8")


def _lock(stream: TextIO, mode: int) -> None:
    try:
        fcntl.flock(stream, mode)
    except BlockingIOError:
        raise
    except OSError:
        print("This file system has no locks. Start only one run in this folder.", file=sys.stderr)
