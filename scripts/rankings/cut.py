"""Find each pair's doubt by one way to abstain: its critical β, or its probability."""

from functools import partial

from robustpref.core.lazy import call_by_name
from robustpref.labels.experiments.trials import Doubts, Fold
from robustpref.labels.rankers.local import LocalModels
from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import Failure, load, load_outcomes


def compute(job: Job, fold: Fold, models: LocalModels | Failure) -> Doubts | Failure:
    if isinstance(models, Failure):
        return models
    return Doubts(call_by_name(job.function, {"seed": fold.seed}, models=models, **job.settings))


def main(job: Job) -> None:
    fitted = zip(load(job.inputs[0], Fold), load_outcomes(job.inputs[1], LocalModels), strict=True)
    job.save_each((fold.coordinates, partial(compute, job, fold, m)) for fold, m in fitted)


if __name__ == "__main__":
    run_job(main)
