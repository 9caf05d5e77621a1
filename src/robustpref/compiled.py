"""Compilation with Numba, kept on disk wherever that is possible."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import getfile
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """It may call compiled functions of any file in its own folder."""
    options: dict[str, Any] = {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
    try:
        dispatcher: Any = njit(function, cache=True, **options)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, njit(function, **options))
    # Numba would watch the function's own file alone, and miss a change in one that it calls.
    with suppress(AttributeError):  # NUMBA_DISABLE_JIT leaves a plain function.
        dispatcher._cache._cache_file._source_stamp = _stamp(Path(getfile(function)).parent)
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """Compiled as a part of its compiled callers, which is quicker. From Python it stays Python."""
    return register_jitable(error_model="numpy")(function)


def vectorised(function: F) -> F:
    """The same, with leave to reorder sums."""
    options = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}
    return register_jitable(**options)(function)


@cache
def _stamp(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()


class _Watcher(event.Listener):
    depth = 0

    def on_start(self, event: object) -> None:
        self.depth += 1

    def on_end(self, event: object) -> None:
        self.depth -= 1


_watcher = _Watcher()
event.register("numba:compile", _watcher)  # type: ignore[no-untyped-call]


def is_compiling() -> bool:
    """For a command that would otherwise seem to hang."""
    return _watcher.depth > 0
