"""Draw the rankings' figures, as PDF and PNG."""

from itertools import groupby

from matplotlib.figure import Figure

from robustpref.pipeline.job import Job
from robustpref.pipeline.summary import read_parquets, run_summary
from robustpref.report import ranking_figures
from robustpref.report.contour import contour_figure
from robustpref.report.style import print_style, save_figure


def main(job: Job) -> None:
    metrics, datasets = read_parquets(job.inputs)["metrics"], job.settings["datasets"]
    credits = {d["name"]: d["credit"] for d in datasets.values()}

    def draw(name: str) -> Figure:
        match name.split("_", 1):
            case ["contour"]:
                return contour_figure()
            case ["slides"]:
                return ranking_figures.slides(metrics, job.settings["slides"], credits)
            case ["rankers"]:
                return ranking_figures.rankers(metrics, credits)
            case ["tradeoff", slug]:
                return ranking_figures.tradeoff(metrics, **datasets[slug])
            case ["training", slug]:
                return ranking_figures.training(metrics, **datasets[slug])
        raise ValueError(f"no figure is named {name}")

    with print_style():
        for name, paths in groupby(job.outputs, key=lambda path: path.stem):
            save_figure(draw(name), paths)


if __name__ == "__main__":
    run_summary(main)
