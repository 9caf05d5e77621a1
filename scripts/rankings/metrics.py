"""Gather correctness, completeness and Kendall's τ from every block, and on request each pair."""

from robustpref.pipeline.columns import with_variants
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import write_parquet
from robustpref.pipeline.engine.summary import run_summary
from robustpref.pipeline.failures import Failed, failure_warnings
from robustpref.pipeline.rankings.metrics import answers, metrics, verdicts


def main(job: Job) -> list[str]:
    settings, planned = dict(job.settings), set(job.inputs)
    runs, scores, pairs, variants, failed = settings.pop("runs"), [], [], [], []
    for block in dict.fromkeys(path.parent for path in job.inputs):
        own = [run for run in runs if block / run["files"][-1] in planned]
        for columns, given in answers(block, own):
            scores.append(metrics(given, **settings))
            pairs += [verdicts(given) for _ in job.outputs[1:]]
            variants.append(columns)
            if given.failure:
                failed.append(Failed(given.about["method"], given.fold.coordinates, given.failure))
    warnings = failure_warnings(failed)
    for path, frames in zip(job.outputs, (scores, pairs), strict=False):
        write_parquet(path, with_variants(frames, variants), job.partial, warnings)
    return warnings


if __name__ == "__main__":
    run_summary(main)
