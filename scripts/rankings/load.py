"""Read a user's file of features and rankings."""

from robustpref.errors import exit_on_refusal
from robustpref.pipeline.job import Job
from robustpref.pipeline.store import save
from robustpref.pipeline.tasks import load_task


def main(job: Job) -> None:
    with exit_on_refusal():
        save(job.outputs[0], [load_task(job.inputs[0], **job.settings)])


if __name__ == "__main__":
    main(Job.from_command_line())
