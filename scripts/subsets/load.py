"""Read a user's file and split it into folds."""

from robustpref.errors import exit_on_refusal
from robustpref.pipeline.datasets import load_trials
from robustpref.pipeline.job import Job
from robustpref.pipeline.store import save


def main(job: Job) -> None:
    with exit_on_refusal():
        save(job.outputs[0], load_trials(job.inputs[0], **job.settings))


if __name__ == "__main__":
    main(Job.from_command_line())
