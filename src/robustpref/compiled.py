"""Compilation with Numba, kept on disk wherever that is possible."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Numba's cache watches only the function's own file, so call no compiled code in another."""
    try:
        return cast(F, njit(function, cache=True, error_model="numpy"))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, njit(function, error_model="numpy"))
