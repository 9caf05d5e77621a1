"""Learn preferences, and know when not to answer."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from robustpref.errors import InputError, SolverError

if TYPE_CHECKING:
    from robustpref.model import Model, fit
    from robustpref.subsets.degree import degree
    from robustpref.subsets.dominance import RobustOrder
    from robustpref.subsets.preferences import Preferences

__all__ = ["InputError", "Model", "Preferences", "RobustOrder", "SolverError", "degree", "fit"]

# Every job of a sweep imports this package, so each name loads on first use.
_HOMES = {
    "Model": "model",
    "Preferences": "subsets.preferences",
    "RobustOrder": "subsets.dominance",
    "degree": "subsets.degree",
    "fit": "model",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
