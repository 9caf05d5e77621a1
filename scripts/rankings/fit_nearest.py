"""Choose K, and fit Plackett–Luce to each test row's nearest neighbours."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.rankings.experiments.trials import Fold, Task
from robustpref.rankings.rankers.local import LocalModels
from robustpref.rankings.rankers.nearest import Nearest


def compute(fold: Fold, task: Task, *, neighbours: list[int]) -> LocalModels:
    ranker = Nearest(task.features[fold.train], fold.train_ranks, neighbours, fold.seed)
    return ranker.local_models(task.features[fold.test])


if __name__ == "__main__":
    run_stage(compute)
