"""Fit a declared label ranker to each fold's training rows, and apply it to the test rows."""

from functools import partial

from robustpref.core.lazy import call_by_name
from robustpref.labels.experiments.trials import Fold, Task
from robustpref.labels.rankers.local import Examples
from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import load


def compute(job: Job, task: Task, fold: Fold) -> object:
    examples = Examples(task.features[fold.train], fold.train_ranks, task.weights[fold.train])
    at_hand = {"examples": examples, "seed": fold.seed}
    ranker = call_by_name(job.function, at_hand, **job.settings)
    return ranker.local_models(task.features[fold.test])


def main(job: Job) -> None:
    folds, [task] = load(job.inputs[0], Fold), load(job.inputs[1], Task)
    job.save_each((fold.coordinates, partial(compute, job, task, fold)) for fold in folds)


if __name__ == "__main__":
    run_job(main)
