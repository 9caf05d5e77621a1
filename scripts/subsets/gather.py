"""Gather every block into tables: the metrics, or what was learned on the way to them."""

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import write_parquet
from robustpref.pipeline.engine.summary import by_block, run_summary
from robustpref.pipeline.subsets.gather import gather, own_warnings


def main(job: Job) -> list[str]:
    blocks = by_block(job.inputs)
    tables = gather(blocks, [path.stem for path in job.outputs])
    for path in job.outputs:
        write_parquet(path, tables[path.stem], job.partial)
    return own_warnings(blocks) if "metrics" in tables else []


if __name__ == "__main__":
    run_summary(main)
