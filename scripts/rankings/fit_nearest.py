"""Choose K, and fit Plackett–Luce to each test row's nearest neighbours."""

from robustpref.pipeline.job import run_stage
from robustpref.rankings.local import LocalModels
from robustpref.rankings.nearest import Nearest
from robustpref.rankings.trials import Fold, Task


def compute(fold: Fold, task: Task, *, neighbours: list[int]) -> LocalModels:
    ranker = Nearest(task.features[fold.train], fold.train_ranks, neighbours, fold.seed)
    return ranker.local_models(task.features[fold.test])


if __name__ == "__main__":
    run_stage(compute)
