"""Gather every run's metrics and, on request, its verdict on each test pair."""

from robustpref.pipeline.columns import with_variants
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import write_parquet
from robustpref.pipeline.engine.summary import run_summary
from robustpref.pipeline.failures import failure_warnings
from robustpref.pipeline.subsets.metrics import answered, failures, metrics, verdicts, warnings


def main(job: Job) -> list[str]:
    scores, pairs, variants, failed, said = [], [], [], [], dict[str, list[str]]()
    for run in answered(job.inputs):
        scores.append(metrics(run, job.settings["own_metrics"]))
        pairs += [verdicts(run) for _ in job.outputs[1:]]
        variants.append(job.settings["variants"][run.stem])
        said[run.method] = warnings(run) or said.get(run.method, [])
        failed += failures(run)
    notes = [*failure_warnings(failed), *(warning for own in said.values() for warning in own)]
    for path, frames in zip(job.outputs, (scores, pairs), strict=False):
        write_parquet(path, with_variants(frames, variants), job.partial, notes)
    return notes


if __name__ == "__main__":
    run_summary(main)
