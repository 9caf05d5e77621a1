"""Gather each stage file's time, memory and library versions."""

from robustpref.pipeline.engine.costs import costs, mixed_versions
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import write_parquet
from robustpref.pipeline.engine.summary import run_summary


def main(job: Job) -> list[str]:
    frame = costs(job.inputs)
    warnings = mixed_versions(frame)
    write_parquet(job.outputs[0], frame, warnings=warnings)
    return warnings


if __name__ == "__main__":
    run_summary(main)
