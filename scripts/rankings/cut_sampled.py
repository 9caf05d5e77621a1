"""Find each pair's critical β among Dirichlet draws."""

from robustpref.pipeline.job import run_stage
from robustpref.rankings.abstention import sampled_doubts
from robustpref.rankings.local import LocalModels
from robustpref.rankings.trials import Doubts, Fold


def compute(fold: Fold, models: LocalModels, *, draws: int) -> Doubts:
    return Doubts(sampled_doubts(models, draws, fold.seed))


if __name__ == "__main__":
    run_stage(compute)
