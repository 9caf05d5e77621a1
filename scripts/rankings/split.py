"""Split a task into folds, and perturb or thin out their training rows."""

from robustpref.labels.experiments.trials import Task, split
from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import load, save


def main(job: Job) -> None:
    settings = dict(job.settings)
    repeats = range(settings.pop("start"), settings.pop("stop"))
    [task] = load(job.inputs[0], Task)
    save(job.outputs[0], (f for r in repeats for f in split(task, repeat=r, **settings)))


if __name__ == "__main__":
    run_job(main)
