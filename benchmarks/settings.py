"""The paper's setting, from which the benchmarks draw their data."""

from typing import Any

from robustpref.subsets.experiments.synthetic import generate
from robustpref.subsets.experiments.trial import Trial

PAPER = {"protocol": "pairs", "n_items": 8, "n_preferences": 500, "alpha": 0.1, "p": 0.1, "t": 12}


def paper_trial(replicate: int = 0, **changes: Any) -> Trial:
    setting: dict[str, Any] = PAPER | changes
    return generate(**setting, replicate=replicate, test_pairs=100, seed=0)
