"""Compilation with Numba, kept on disk wherever that is possible."""

import sys
from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit
from numba.core import event

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Numba's cache watches only the function's own file, so call no compiled code in another."""
    try:
        return cast(F, njit(function, cache=True, error_model="numpy"))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, njit(function, error_model="numpy"))


class _Announcer(event.Listener):
    said = False

    def on_start(self, event: object) -> None:
        if not self.said:
            print("Compiling, which only the first run needs: about 15 seconds.", file=sys.stderr)
        self.said = True

    def on_end(self, event: object) -> None:
        pass


def announce_compiling() -> None:
    """For a command that would otherwise seem to hang."""
    if sys.stderr.isatty():
        event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
