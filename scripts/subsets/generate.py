"""Generate a block of replicates for one cell of the sweep."""

from robustpref.pipeline.job import Job
from robustpref.pipeline.store import save
from robustpref.subsets.synthetic import generate


def main(job: Job) -> None:
    cell = dict(job.settings)
    replicates = range(cell.pop("start"), cell.pop("stop"))
    save(job.outputs[0], (generate(**cell, replicate=replicate) for replicate in replicates))


if __name__ == "__main__":
    main(Job.from_command_line())
