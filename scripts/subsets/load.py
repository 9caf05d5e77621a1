"""Read a user's file and split it into folds."""

from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import save
from robustpref.pipeline.subsets.datasets import load_trials


def main(job: Job) -> None:
    save(job.outputs[0], load_trials(job.inputs, **job.settings))


if __name__ == "__main__":
    run_job(main)
