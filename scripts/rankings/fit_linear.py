"""Fit log-strengths that are linear in the features."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.rankings.experiments.trials import Fold, Task
from robustpref.rankings.rankers.linear import Linear
from robustpref.rankings.rankers.local import LocalModels


def compute(fold: Fold, task: Task) -> LocalModels:
    ranker = Linear(task.features[fold.train], fold.train_ranks)
    return ranker.local_models(task.features[fold.test])


if __name__ == "__main__":
    run_stage(compute)
