"""Fit a label ranker from the user's own file to each fold, and apply it to the test rows."""

from functools import partial

from robustpref.labels.experiments.trials import Fold, Task
from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import load
from robustpref.pipeline.own_code import load_function
from robustpref.pipeline.rankings.own_methods import USAGE, own_predictions


def main(job: Job) -> None:
    assert job.own_method
    load_function(job.own_method, USAGE)  # A fault in the file is no data set's.
    folds, [task] = load(job.inputs[0], Fold), load(job.inputs[1], Task)
    predict = partial(own_predictions, job.own_method, job.settings, task)
    job.save_each((fold.coordinates, partial(predict, fold)) for fold in folds)


if __name__ == "__main__":
    run_job(main)
