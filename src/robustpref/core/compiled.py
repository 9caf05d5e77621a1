"""Compilation with Numba, kept on disk wherever that is possible."""

import gc
import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import getfile
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba import njit
from numba.core import event
from numba.core.caching import IndexDataCacheFile
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # While compiling.


def compiled(function: F) -> F:
    options: dict[str, Any] = _OPTIONS | {"nogil": True}
    try:
        dispatcher: Any = njit(function, cache=True, **options)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, njit(function, **options))
    if hasattr(dispatcher, "_cache"):  # NUMBA_DISABLE_JIT leaves a plain function.
        dispatcher._cache._cache_file = _Entries(function, dispatcher._cache.cache_path)
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """Compiled only for its compiled callers. From Python it stays Python."""
    return register_jitable(**_OPTIONS)(function)


def vectorised(function: F) -> F:
    """The same, with leave to reorder sums."""
    options = _OPTIONS | {"fastmath": {"reassoc", "contract"}}
    return register_jitable(**options)(function)


class _Entries(IndexDataCacheFile):
    """A file per signature and processor, which is valid by itself or else ignored.

    Numba's own are numbered in an index, so jobs that compile side by side can take the same
    number and later load each other's code. It would also miss a change in a file that is called.
    """

    def __init__(self, function: Callable[..., object], folder: str) -> None:
        source = Path(getfile(function))
        self._function = f"{source.stem}.{function.__name__}"
        self._stamp = _stamp(source, source.parents[function.__module__.count(".")])
        super().__init__(folder, self._function, self._stamp)  # type: ignore[no-untyped-call]

    def save(self: Any, key: object, data: object) -> None:
        with suppress(OSError):  # A full disk only costs the next run its time.
            self._save_data(self._file(key), (self._stamp, data))

    def load(self: Any, key: object) -> object:
        with suppress(OSError, EOFError, UnpicklingError):
            stamp, data = self._load_data(self._file(key))
            return data if stamp == self._stamp else None
        return None

    def _file(self, key: object) -> str:
        about = repr((key, numba.__version__, sys.version)).encode()
        return f"{self._function}.{hashlib.sha256(about).hexdigest()[:16]}.nbc"


@cache
def _stamp(source: Path, root: Path) -> str:
    """Of the file, of all under `root` that it imports, directly or not, and of this file."""
    reached, pending = {Path(__file__)}, [source]
    while pending:
        if (file := pending.pop()) not in reached:
            reached.add(file)
            pending += _imported_by(file, root)
    return hashlib.sha256(b"".join(sorted(map(Path.read_bytes, reached)))).hexdigest()


@cache
def _imported_by(file: Path, root: Path) -> list[Path]:
    found = []
    for module, names in _IMPORT.findall(file.read_text(encoding="utf-8")):
        home = root.joinpath(*module.split("."))
        found += [home, *(home / name for name in re.findall(r"\w+", names))]
    return [path for each in found if (path := each.with_suffix(".py")).is_file()]


class _Watcher(event.Listener):
    """Compiling makes millions of objects, which the garbage collector would keep going over."""

    depth = 0

    def on_start(self, event: object) -> None:
        if self.depth == 0:
            self._usual = gc.get_threshold()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        self.depth += 1

    def on_end(self, event: object) -> None:
        self.depth -= 1
        if self.depth == 0:
            gc.set_threshold(*self._usual)


_watcher = _Watcher()
event.register("numba:compile", _watcher)  # type: ignore[no-untyped-call]


def is_compiling() -> bool:
    """For a command that would otherwise seem to hang."""
    return _watcher.depth > 0
