"""Generate a block of replicates for one cell of the sweep."""

from functools import partial

from robustpref.pipeline.engine.job import Job, run_job
from robustpref.subsets.experiments.synthetic import generate


def main(job: Job) -> None:
    cell, own = dict(job.settings), None
    replicates = range(cell.pop("start"), cell.pop("stop"))
    if job.own_method:
        from robustpref.pipeline.subsets.own_generators import own_utility

        own = partial(own_utility, job.own_method, cell.pop("options"))
    one = partial(generate, **cell, own_utility=own)
    job.save_each((cell | {"replicate": r}, partial(one, replicate=r)) for r in replicates)


if __name__ == "__main__":
    run_job(main)
