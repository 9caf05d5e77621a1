"""Write the rankings' tables, as CSV and LaTeX."""

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.common.text import save_tables
from robustpref.report.rankings.tables import ranking_tables


def main(job: Job) -> None:
    credits = {d["name"]: d["credit"] for d in job.settings["datasets"].values()}
    texts = ranking_tables(read_parquets(job.inputs)["metrics"], credits)
    save_tables(job.outputs, texts, job.partial)


if __name__ == "__main__":
    run_summary(main)
