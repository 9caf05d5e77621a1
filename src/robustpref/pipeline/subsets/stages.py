"""A declared stage as a job: its function, on each data set of a block."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import first_failure, kind_of, load_outcomes
from robustpref.subsets.declarations import call
from robustpref.subsets.experiments.trial import Trial

Finish = Callable[[Any, Trial], object]


def run_declared(finish: Finish = lambda record, trial: record) -> None:
    """`finish` turns what the function gives into the record that is saved."""

    def main(job: Job) -> None:
        columns: list[list[Any]] = [load_outcomes(path, kind_of(path)) for path in job.inputs]
        job.save_each(
            (trial.coordinates, partial(_run, job.function, job.settings, finish, trial, *records))
            for trial, *records in zip(*columns, strict=True)
        )

    run_job(main)


def _run(
    function: str, settings: Mapping[str, Any], finish: Finish, trial: Trial, *records: Any
) -> object:
    if failure := first_failure(records):
        return failure
    inputs = dict(zip(settings["inputs"], records, strict=True))
    at_hand = {"preferences": trial.preferences, "seed": trial.seed, "true_theta": trial.true_theta}
    return finish(call(function, inputs, settings["values"], trial=trial, **at_hand), trial)
