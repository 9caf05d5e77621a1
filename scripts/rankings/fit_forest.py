"""Fit Plackett–Luce to each test row's neighbours, as a forest weights them."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.rankings.experiments.trials import Fold, Task
from robustpref.rankings.rankers.forest import fit_forest
from robustpref.rankings.rankers.local import LocalModels


def compute(fold: Fold, task: Task) -> LocalModels:
    ranker = fit_forest(task.features[fold.train], fold.train_ranks, fold.seed)
    return ranker.local_models(task.features[fold.test])


if __name__ == "__main__":
    run_stage(compute)
