"""Exports and functions that load on first use, since every job of a sweep imports the package."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_exports(
    package: str, names_by_module: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`."""
    homes = {name: module for module, names in names_by_module.items() for name in names.split()}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"robustpref.{homes[name]}"), name)

    return load, lambda: import_module(package).__all__


def call_by_name(function: str, at_hand: Mapping[str, Any], **arguments: Any) -> Any:
    """Call `module:name` with the arguments, and with what it has a parameter for of the rest."""
    from inspect import signature
    from pkgutil import resolve_name

    work = resolve_name(function)
    wanted = {name: at_hand[name] for name in signature(work).parameters if name in at_hand}
    return work(**wanted, **arguments)
