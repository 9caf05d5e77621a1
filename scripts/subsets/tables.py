"""Write the tables, as CSV and LaTeX."""

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.common.contests import rank_tables, tests_tables
from robustpref.report.common.text import save_tables, to_csv
from robustpref.report.common.variants import as_contenders
from robustpref.report.subsets import contests
from robustpref.report.subsets.accuracy import by_dataset
from robustpref.report.subsets.comparison_tables import comparison_tables
from robustpref.report.subsets.comparisons import questions_needed
from robustpref.report.subsets.dataset_tables import accuracy_tables, dataset_tables
from robustpref.report.subsets.labels import METHODS
from robustpref.report.subsets.selections import against_sparse
from robustpref.report.subsets.sweep_tables import sweep_tables


def main(job: Job) -> None:
    results, settings = read_parquets(job.inputs), job.settings
    once, metrics = against_sparse(results, settings["paired"]), as_contenders(results["metrics"])
    texts: dict[str, str] = {}
    if grid := job.settings["grid"]:
        texts |= sweep_tables(metrics, grid, settings["paired"])
    if datasets := job.settings["datasets"]:
        credits = {d["name"]: d["credit"] for d in datasets.values()}
        texts |= dataset_tables(results | {"metrics": metrics}, credits)
    wanted = {path.stem for path in job.outputs}
    met = (
        contests.sources(metrics, grid, settings["paired"]),
        settings["tested"],
        settings["overlaps"],
    )
    if "tests" in wanted:
        texts |= tests_tables([*contests.within_sources(*met)], METHODS, "tests")
    if "mean_ranks" in wanted:
        texts |= rank_tables([*contests.across_data_sets(*met)], METHODS, "mean_ranks")
    if "comparison" in wanted:
        texts |= comparison_tables(once)
    if "accuracy" in wanted:
        texts |= accuracy_tables(by_dataset(once, [d["name"] for d in datasets.values()]))
    if "elicitation" in wanted:
        texts["elicitation.csv"] = to_csv(questions_needed(results["elicitation"]))
    save_tables(job.outputs, texts, job.partial)


if __name__ == "__main__":
    run_summary(main)
