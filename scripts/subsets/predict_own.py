"""Answer the test pairs by a method from the user's own file."""

from functools import partial

from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.store import load
from robustpref.pipeline.subsets.own_methods import load_fit, verdicts_from_file
from robustpref.subsets.experiments.trial import Trial


def main(job: Job) -> None:
    assert job.own_method
    load_fit(job.own_method)  # A fault in the file is no data set's.
    verdicts = partial(verdicts_from_file, job.own_method, job.settings)
    job.save_each((t.coordinates, partial(verdicts, t)) for t in load(job.inputs[0], Trial))


if __name__ == "__main__":
    run_job(main)
