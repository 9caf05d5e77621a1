"""Choose a ranker on the training rows, and apply it to the test rows."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.rankings.experiments.trials import Fold, Task
from robustpref.rankings.rankers.auto import fit_auto
from robustpref.rankings.rankers.local import LocalModels


def compute(fold: Fold, task: Task, *, neighbours: list[int]) -> LocalModels:
    ranker = fit_auto(task.features[fold.train], fold.train_ranks, neighbours, fold.seed)
    return ranker.local_models(task.features[fold.test])


if __name__ == "__main__":
    run_stage(compute)
