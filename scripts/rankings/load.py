"""Read a user's file of features and rankings."""

from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import save
from robustpref.pipeline.rankings.tasks import load_task


def main(job: Job) -> None:
    save(job.outputs[0], [load_task(job.inputs[0], **job.settings)])


if __name__ == "__main__":
    run_job(main)
