"""Learn preferences, and know when not to answer."""

from typing import TYPE_CHECKING

from robustpref import rankings
from robustpref.errors import InputError, SolverError
from robustpref.lazy import lazy_exports

if TYPE_CHECKING:
    from robustpref.analyst.interview import Interview
    from robustpref.analyst.page import write_report
    from robustpref.fitting import fit
    from robustpref.model import Model, load
    from robustpref.notebook.estimator import PreferenceLearner
    from robustpref.notebook.studies import cross_validate, generate, score
    from robustpref.readers.check import check
    from robustpref.readers.subsets.reader import read_preferences
    from robustpref.subsets.data.preferences import Preferences
    from robustpref.subsets.ror.dominance import RobustOrder
    from robustpref.subsets.theta.degree import degree

__all__ = [
    "InputError",
    "Interview",
    "Model",
    "PreferenceLearner",
    "Preferences",
    "RobustOrder",
    "SolverError",
    "check",
    "cross_validate",
    "degree",
    "fit",
    "generate",
    "load",
    "rankings",
    "read_preferences",
    "score",
    "write_report",
]

__getattr__, __dir__ = lazy_exports(
    __name__,
    {
        "fitting": "fit",
        "model": "Model load",
        "analyst.interview": "Interview",
        "analyst.page": "write_report",
        "notebook.estimator": "PreferenceLearner",
        "notebook.studies": "cross_validate generate score",
        "readers.check": "check",
        "readers.subsets.reader": "read_preferences",
        "subsets.theta.degree": "degree",
        "subsets.ror.dominance": "RobustOrder",
        "subsets.data.preferences": "Preferences",
    },
)
