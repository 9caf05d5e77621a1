"""Find each pair's critical β among Dirichlet draws."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.rankings.experiments.trials import Doubts, Fold
from robustpref.rankings.rankers.abstention import sampled_doubts
from robustpref.rankings.rankers.local import LocalModels


def compute(fold: Fold, models: LocalModels, *, draws: int) -> Doubts:
    return Doubts(sampled_doubts(models, draws, fold.seed))


if __name__ == "__main__":
    run_stage(compute)
