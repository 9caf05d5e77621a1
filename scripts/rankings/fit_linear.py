"""Fit log-strengths that are linear in the features."""

from robustpref.pipeline.job import run_stage
from robustpref.rankings.linear import Linear
from robustpref.rankings.local import LocalModels
from robustpref.rankings.trials import Fold, Task


def compute(fold: Fold, task: Task) -> LocalModels:
    ranker = Linear(task.features[fold.train], fold.train_ranks)
    return ranker.local_models(task.features[fold.test])


if __name__ == "__main__":
    run_stage(compute)
