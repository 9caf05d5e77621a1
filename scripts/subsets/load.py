"""Read a user's file and split it into folds."""

from robustpref.pipeline.datasets import load_trials
from robustpref.pipeline.job import Job, run_job
from robustpref.pipeline.store import save


def main(job: Job) -> None:
    save(job.outputs[0], load_trials(job.inputs[0], **job.settings))


if __name__ == "__main__":
    run_job(main)
