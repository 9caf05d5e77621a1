"""The rankers and the ways to abstain, each declared once. Planning needs no NumPy."""

from math import log
from typing import Literal, NamedTuple, get_args


class Declared(NamedTuple):
    """A label ranker. Its function gets `examples`, and `seed` if it asks for that."""

    label: str
    function: str
    group: str  # Its size on a cluster, in pipeline/groups.py.
    takes_neighbours: bool = False  # As `sizes`.


RANKERS = {
    "nearest": Declared("Nearest", "robustpref.labels.rankers.nearest:fit_nearest", "medium", True),
    "forest": Declared("Forest", "robustpref.labels.rankers.forest:fit_forest", "forest"),
    "linear": Declared("Linear", "robustpref.labels.rankers.linear:fit_linear", "medium"),
    "auto": Declared("Auto", "robustpref.labels.rankers.auto:fit_auto", "forest", True),
}
Abstention = Literal["exact", "sampled", "threshold"]
ABSTENTIONS: tuple[Abstention, ...] = get_args(Abstention)
NEIGHBOURS = (5, 10, 15, 20)
# A board's scales: the score of a log-strength of 0, and that of one more.
SCALES = {"log": (0.0, 1.0), "elo": (1000.0, 400 / log(10))}
NEXT_VOTES = 10  # Suggested, unless asked otherwise.
RESULT_COLUMNS = (
    *("dataset", "perturbation", "probability", "training_share", "repeat", "fold", "n_train"),
    *("method", "variant", "choice", "abstention", "threshold", "kendall_tau", "correctness"),
    *("completeness", "concordant", "discordant", "pairs", "failure", "partial"),
)
