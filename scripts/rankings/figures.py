"""Draw the rankings' figures as PDF and PNG, each with its caption as text."""

from matplotlib.figure import Figure

from robustpref.pages.style import add_caption, save_figures
from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.pipeline.report.common.caveats import caveats
from robustpref.pipeline.report.common.rank_diagram import rank_figure
from robustpref.pipeline.report.common.variants import first_variants
from robustpref.pipeline.report.rankings import figures
from robustpref.pipeline.report.rankings.comparisons import (
    across_tasks,
    of_fits,
    per_fold,
    succeeded,
    with_failures_spread,
)
from robustpref.pipeline.report.rankings.contour import contour_figure


def main(job: Job) -> list[str]:
    attempts = with_failures_spread(read_parquets(job.inputs)["metrics"])
    everything, datasets, style = (
        succeeded(attempts),
        job.settings["datasets"],
        job.settings["style"],
    )
    metrics, fits = first_variants(everything, "abstention"), of_fits(everything)
    looks = figures.looks_of(of_fits(attempts)["method"].unique(), style)
    credits = {d["name"]: d["credit"] for d in datasets.values()}

    def draw(name: str) -> Figure:
        figure = plot(name)
        if name != "contour":
            add_caption(figure, *caveats(looks.shown(per_fold(attempts)), looks.name))
        return figure

    def plot(name: str) -> Figure:
        match name.split("_", 1):
            case ["contour"]:
                return contour_figure()
            case ["slides"]:
                return figures.slides(metrics, job.settings["slides"], credits, looks)
            case ["rankers"]:
                return figures.rankers(metrics, credits, looks)
            case ["rankers", "mean_ranks"]:
                return rank_figure(
                    [*across_tasks(looks.shown(fits), job.settings["tested"])], looks
                )
            case ["rankers", setting]:
                axis = setting.removeprefix("setting_")
                return figures.setting(everything, axis, job.settings["axes"], looks)
            case ["tradeoff", slug]:
                return figures.tradeoff(metrics, looks, **datasets[slug])
            case ["training", slug]:
                return figures.training(metrics, looks, **datasets[slug])
        raise ValueError(f"no figure is named {name}")

    return save_figures(job.outputs, draw, job.partial, style)


if __name__ == "__main__":
    run_summary(main)
