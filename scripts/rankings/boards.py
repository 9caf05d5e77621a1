"""Write each leaderboard as a table, a figure and a page."""

from typing import Any

from robustpref.files import write_text
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.store import load
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.common.style import save_figures
from robustpref.report.common.text import save_tables
from robustpref.report.rankings.board_figure import board_figure, board_tables
from robustpref.report.rankings.board_page import render
from robustpref.report.rankings.standings import Standings


def write(job: Job, standings: Standings, slug: str, votes: int, **shown: Any) -> list[str]:
    files = {path.suffix: path for path in job.outputs if path.stem == f"leaderboard_{slug}"}
    texts = {files[suffix].name: text for suffix, text in board_tables(standings, **shown).items()}
    save_tables([files[".csv"], files[".tex"]], texts, job.partial)
    write_text(files[".html"], render(standings, votes=votes, **shown))
    figures = [files[suffix] for suffix in (".pdf", ".png", ".txt")]
    return save_figures(figures, lambda _: board_figure(standings, **shown), job.partial)


def main(job: Job) -> list[str]:
    boards = zip(job.inputs, job.settings["boards"], strict=True)
    return [note for path, own in boards for note in write(job, load(path, Standings)[0], **own)]


if __name__ == "__main__":
    run_summary(main)
