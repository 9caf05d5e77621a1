"""Find each pair's critical β by profile likelihood."""

from robustpref.pipeline.job import run_stage
from robustpref.rankings.abstention import exact_doubts
from robustpref.rankings.local import LocalModels
from robustpref.rankings.trials import Doubts, Fold


def compute(fold: Fold, models: LocalModels) -> Doubts:
    return Doubts(exact_doubts(models))


if __name__ == "__main__":
    run_stage(compute)
