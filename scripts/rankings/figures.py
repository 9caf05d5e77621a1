"""Draw the rankings' figures, as PDF and PNG."""

from matplotlib.figure import Figure

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.common.style import save_figures
from robustpref.report.rankings import figures
from robustpref.report.rankings.contour import contour_figure


def main(job: Job) -> list[str]:
    metrics, datasets = read_parquets(job.inputs)["metrics"], job.settings["datasets"]
    credits = {d["name"]: d["credit"] for d in datasets.values()}

    def draw(name: str) -> Figure:
        match name.split("_", 1):
            case ["contour"]:
                return contour_figure()
            case ["slides"]:
                return figures.slides(metrics, job.settings["slides"], credits)
            case ["rankers"]:
                return figures.rankers(metrics, credits)
            case ["tradeoff", slug]:
                return figures.tradeoff(metrics, **datasets[slug])
            case ["training", slug]:
                return figures.training(metrics, **datasets[slug])
        raise ValueError(f"no figure is named {name}")

    return save_figures(job.outputs, draw, job.partial)


if __name__ == "__main__":
    run_summary(main)
