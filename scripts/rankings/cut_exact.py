"""Find each pair's critical β by profile likelihood."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.rankings.experiments.trials import Doubts, Fold
from robustpref.rankings.rankers.abstention import exact_doubts
from robustpref.rankings.rankers.local import LocalModels


def compute(fold: Fold, models: LocalModels) -> Doubts:
    return Doubts(exact_doubts(models))


if __name__ == "__main__":
    run_stage(compute)
