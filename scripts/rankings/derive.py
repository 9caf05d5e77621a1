"""Derive a ranking task from scikit-learn's bundled data."""

from robustpref.labels.experiments.derived import derive
from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import save


def main(job: Job) -> None:
    save(job.outputs[0], [derive(**job.settings)])


if __name__ == "__main__":
    run_job(main)
