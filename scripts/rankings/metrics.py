"""Gather correctness, completeness and Kendall's τ from every block."""

import pandas as pd

from robustpref.pipeline.job import Job
from robustpref.pipeline.parquet import write_parquet
from robustpref.pipeline.rankings_metrics import metric_rows
from robustpref.pipeline.summary import by_block, run_summary


def main(job: Job) -> None:
    frames = [pd.DataFrame(metric_rows(files, **job.settings)) for files in by_block(job.inputs)]
    write_parquet(job.outputs[0], pd.concat(frames, ignore_index=True), job.partial)


if __name__ == "__main__":
    run_summary(main)
