"""Write the rankings' tables, as CSV and LaTeX."""

from functools import partial

from robustpref.pages.text import save_tables, with_remarks
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.pipeline.report.common.caveats import caveats
from robustpref.pipeline.report.common.contests import rank_tables, tests_tables
from robustpref.pipeline.report.common.variants import first_variants, named
from robustpref.pipeline.report.rankings.comparisons import (
    RANKERS,
    across_tasks,
    of_fits,
    per_fold,
    with_failures_spread,
    within_tasks,
)
from robustpref.pipeline.report.rankings.tables import ranking_tables


def main(job: Job) -> None:
    credits = {d["name"]: d["credit"] for d in job.settings["datasets"].values()}
    metrics, tested = (
        with_failures_spread(read_parquets(job.inputs)["metrics"]),
        job.settings["tested"],
    )
    texts, fits = ranking_tables(first_variants(metrics, "abstention"), credits), of_fits(metrics)
    wanted = {path.stem for path in job.outputs}
    if "rankers_tests" in wanted:
        texts |= tests_tables([*within_tasks(fits, tested)], RANKERS, "rankers_tests")
    if "rankers_mean_ranks" in wanted:
        texts |= rank_tables([*across_tasks(fits, tested)], RANKERS, "rankers_mean_ranks")
    said = caveats(per_fold(metrics), partial(named, labels=RANKERS, latex=True))
    save_tables(job.outputs, with_remarks(texts, said), job.partial)


if __name__ == "__main__":
    run_summary(main)
