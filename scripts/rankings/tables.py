"""Write the rankings' tables, as CSV and LaTeX."""

from robustpref.files import write_text
from robustpref.pipeline.job import Job
from robustpref.pipeline.summary import read_parquets, run_summary
from robustpref.report.ranking_tables import ranking_tables


def main(job: Job) -> None:
    credits = {d["name"]: d["credit"] for d in job.settings["datasets"].values()}
    texts = ranking_tables(read_parquets(job.inputs)["metrics"], credits)
    for path in job.outputs:
        write_text(path, texts[path.name])


if __name__ == "__main__":
    run_summary(main)
