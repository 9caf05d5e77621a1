"""Find each pair's probability of the opposite order, for the baseline."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.rankings.experiments.trials import Doubts, Fold
from robustpref.rankings.rankers.abstention import threshold_doubts
from robustpref.rankings.rankers.local import LocalModels


def compute(fold: Fold, models: LocalModels) -> Doubts:
    return Doubts(threshold_doubts(models))


if __name__ == "__main__":
    run_stage(compute)
