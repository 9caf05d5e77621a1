"""Generate a block of replicates for one cell of the sweep."""

from functools import partial

from robustpref.pipeline.engine.job import Job, run_job
from robustpref.subsets.experiments.synthetic import generate


def main(job: Job) -> None:
    cell = dict(job.settings)
    replicates = range(cell.pop("start"), cell.pop("stop"))
    job.save_each(
        (cell | {"replicate": r}, partial(generate, **cell, replicate=r)) for r in replicates
    )


if __name__ == "__main__":
    run_job(main)
