"""Answer the test pairs by a method from the user's own file."""

from functools import partial

from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import load
from robustpref.pipeline.subsets.own_methods import load_fit, own_verdicts
from robustpref.subsets.experiments.trial import Trial


def main(job: Job) -> None:
    assert job.own_method
    fit, trials = load_fit(job.own_method), load(job.inputs[0], Trial)
    job.save_each((t.coordinates, partial(own_verdicts, fit, t, job.settings)) for t in trials)


if __name__ == "__main__":
    run_job(main)
