"""Derive a ranking task from scikit-learn's bundled data."""

from robustpref.pipeline.job import Job, run_job
from robustpref.pipeline.store import save
from robustpref.rankings.derived import derive


def main(job: Job) -> None:
    save(job.outputs[0], [derive(**job.settings)])


if __name__ == "__main__":
    run_job(main)
