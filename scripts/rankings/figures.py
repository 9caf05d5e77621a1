"""Draw the rankings' figures, as PDF and PNG."""

from matplotlib.figure import Figure

from robustpref.pipeline.job import Job
from robustpref.pipeline.parquet import read_parquets
from robustpref.pipeline.summary import run_summary
from robustpref.report import ranking_figures
from robustpref.report.contour import contour_figure
from robustpref.report.style import save_figures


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

    save_figures(job.outputs, draw, job.partial)


if __name__ == "__main__":
    run_summary(main)
