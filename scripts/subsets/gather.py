"""Gather from every block what was learned on the way to the verdicts, and the curves."""

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import write_parquet
from robustpref.pipeline.engine.summary import by_block, run_summary
from robustpref.pipeline.subsets.gather import gather


def main(job: Job) -> None:
    tables = gather(by_block(job.inputs), [path.stem for path in job.outputs])
    for path in job.outputs:
        write_parquet(path, tables[path.stem], job.partial)


if __name__ == "__main__":
    run_summary(main)
