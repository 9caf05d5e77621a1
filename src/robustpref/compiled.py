"""Compilation with Numba, kept on disk wherever that is possible."""

import gc
import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import getfile
from pathlib import Path
from pickle import UnpicklingError
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from numba import njit
from numba.core import event
from numba.core.caching import IndexDataCacheFile
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # While compiling.


def compiled(function: F) -> F:
    """It may call compiled functions of any file in its own folder, or in the folders that its
    package lists under `CALLS`."""
    options: dict[str, Any] = _OPTIONS | {"nogil": True}
    try:
        dispatcher: Any = njit(function, cache=True, **options)
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, njit(function, **options))
    if hasattr(dispatcher, "_cache"):  # NUMBA_DISABLE_JIT leaves a plain function.
        dispatcher._cache._cache_file = _Entries(function, dispatcher._cache.cache_path)
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """Compiled as a part of its compiled callers, which is quicker. From Python it stays Python."""
    return register_jitable(pipeline_class=_PartCompiler, **_OPTIONS)(function)


def vectorised(function: F) -> F:
    """The same, with leave to reorder sums."""
    options = _OPTIONS | {"fastmath": {"reassoc", "contract"}}
    return register_jitable(pipeline_class=_PartCompiler, **options)(function)


class _Part(JITCodeLibrary):
    """Code that becomes machine code only within a `compiled` caller.

    Numba would optimise and assemble each function together with all that it calls, so that one
    which is five calls deep would be done six times over.
    """

    @property
    def codegen(self) -> Any:
        """Without machine code, there is nowhere to put the Python objects that `print` needs."""
        return SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(Compiler):
    def define_pipelines(self: Any) -> Any:
        codegen, name = self.state.targetctx.codegen(), self.state.func_id.func_qualname
        self.state.library = _Part(codegen, name)  # type: ignore[no-untyped-call]
        return super().define_pipelines()  # type: ignore[no-untyped-call]


class _Entries(IndexDataCacheFile):
    """A file per signature and processor, which is valid by itself or else ignored.

    Numba's own are numbered in an index, so jobs that compile side by side can take the same
    number and later load each other's code. It would also miss a change in a file that is called.
    """

    def __init__(self, function: Callable[..., object], folder: str) -> None:
        source = Path(getfile(function))
        others = getattr(sys.modules.get(function.__globals__.get("__package__", "")), "CALLS", ())
        self._function = f"{source.stem}.{function.__name__}"
        self._stamp = "".join(_stamp(source.parent / other) for other in (".", *others))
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
def _stamp(folder: Path) -> str:
    """Of the folder's code, and of this file, which says how to compile it."""
    sources = (path.read_bytes() for path in [Path(__file__), *sorted(folder.glob("*.py"))])
    return hashlib.sha256(b"".join(sources)).hexdigest()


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
