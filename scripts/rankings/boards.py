"""Write each leaderboard as a page, and as the Parquet file that its table and figure show."""

import pandas as pd

from robustpref.core.files import write_text
from robustpref.labels.boards.notes import holds_for
from robustpref.pages.board.page import render
from robustpref.pages.board.standings import Standings
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import write_parquet
from robustpref.pipeline.engine.store import load
from robustpref.pipeline.engine.summary import run_summary


def main(job: Job) -> None:
    files = job.inputs, job.outputs[::2], job.outputs[1::2]
    for shown, stored, parquet, page in zip(job.settings["boards"], *files, strict=True):
        [standings] = load(stored, Standings)
        table = pd.DataFrame(standings.rows(shown["scale"]))
        table = table.astype({name: str for name in ("group", "label") if name in table})
        units = [*dict.fromkeys(unit for board in standings.boards for unit in board.clusters)]
        about = {"max_error": standings.boards[0].max_error, "holds_for": holds_for(units)}
        write_parquet(parquet, table.assign(**about), job.partial)
        write_text(page, render(standings, **shown))


if __name__ == "__main__":
    run_summary(main)
