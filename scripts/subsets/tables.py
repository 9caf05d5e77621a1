"""Write the tables, as CSV and LaTeX."""

from robustpref.files import write_text
from robustpref.pipeline.job import Job
from robustpref.pipeline.summary import read_parquets, run_summary
from robustpref.report.dataset_tables import dataset_tables
from robustpref.report.sweep_tables import sweep_tables


def main(job: Job) -> None:
    results = read_parquets(job.inputs)
    texts: dict[str, str] = {}
    if grid := job.settings["grid"]:
        texts |= sweep_tables(results["metrics"], grid)
    if datasets := job.settings["datasets"]:
        texts |= dataset_tables(results, {d["name"]: d["credit"] for d in datasets.values()})
    for path in job.outputs:
        write_text(path, texts[path.name])


if __name__ == "__main__":
    run_summary(main)
