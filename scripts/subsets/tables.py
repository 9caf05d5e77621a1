"""Write the tables, as CSV and LaTeX."""

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.common.text import save_tables, to_csv
from robustpref.report.subsets.accuracy import by_dataset
from robustpref.report.subsets.comparison_tables import comparison_tables
from robustpref.report.subsets.comparisons import questions_needed
from robustpref.report.subsets.dataset_tables import accuracy_tables, dataset_tables
from robustpref.report.subsets.sweep_tables import sweep_tables


def main(job: Job) -> None:
    results = read_parquets(job.inputs)
    texts: dict[str, str] = {}
    if grid := job.settings["grid"]:
        texts |= sweep_tables(results["metrics"], grid)
    if datasets := job.settings["datasets"]:
        texts |= dataset_tables(results, {d["name"]: d["credit"] for d in datasets.values()})
    wanted = {path.stem for path in job.outputs}
    if "comparison" in wanted:
        texts |= comparison_tables(results)
    if "accuracy" in wanted:
        texts |= accuracy_tables(by_dataset(results, [d["name"] for d in datasets.values()]))
    if "elicitation" in wanted:
        texts["elicitation.csv"] = to_csv(questions_needed(results["elicitation"]))
    save_tables(job.outputs, texts, job.partial)


if __name__ == "__main__":
    run_summary(main)
