"""Find each pair's probability of the opposite order, for the baseline."""

from robustpref.pipeline.job import run_stage
from robustpref.rankings.abstention import threshold_doubts
from robustpref.rankings.local import LocalModels
from robustpref.rankings.trials import Doubts, Fold


def compute(fold: Fold, models: LocalModels) -> Doubts:
    return Doubts(threshold_doubts(models))


if __name__ == "__main__":
    run_stage(compute)
