"""Learn preferences, and know when not to answer."""

from typing import TYPE_CHECKING

from robustpref import rankings
from robustpref.errors import InputError, SolverError
from robustpref.lazy import lazy_exports

if TYPE_CHECKING:
    from robustpref.fitting import fit
    from robustpref.model import Model
    from robustpref.subsets.degree import degree
    from robustpref.subsets.dominance import RobustOrder
    from robustpref.subsets.preferences import Preferences

__all__ = [
    "InputError",
    "Model",
    "Preferences",
    "RobustOrder",
    "SolverError",
    "degree",
    "fit",
    "rankings",
]

__getattr__, __dir__ = lazy_exports(
    __name__,
    {
        "fitting": "fit",
        "model": "Model",
        "subsets.degree": "degree",
        "subsets.dominance": "RobustOrder",
        "subsets.preferences": "Preferences",
    },
)
