"""Gather correctness, completeness and Kendall's τ from every block."""

import pandas as pd

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import write_parquet
from robustpref.pipeline.engine.summary import by_block, run_summary
from robustpref.pipeline.rankings.metrics import metric_rows


def main(job: Job) -> None:
    frames = [pd.DataFrame(metric_rows(files, **job.settings)) for files in by_block(job.inputs)]
    write_parquet(job.outputs[0], pd.concat(frames, ignore_index=True), job.partial)


if __name__ == "__main__":
    run_summary(main)
