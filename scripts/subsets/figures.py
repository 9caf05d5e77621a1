"""Draw the figures as PDF and PNG, each with its caption as text."""

from matplotlib.figure import Figure

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.common.rank_diagram import rank_figure
from robustpref.report.common.setting_figure import along, setting_figure
from robustpref.report.common.style import save_figures
from robustpref.report.common.variants import as_contenders
from robustpref.report.subsets import comparison_figures, contests, dataset_figures, sweep_figures
from robustpref.report.subsets.accuracy import by_dataset
from robustpref.report.subsets.labels import METRICS
from robustpref.report.subsets.selections import against_sparse
from robustpref.report.subsets.sweep_figures import looks_of

_OF_A_SETTING = {name: METRICS[name] for name in ("f_score", "correctness", "prediction_rate")}


def main(job: Job) -> list[str]:
    results, settings = read_parquets(job.inputs), job.settings
    metrics, grid, paired = as_contenders(results["metrics"]), settings["grid"], settings["paired"]
    credits = {dataset["name"]: dataset["credit"] for dataset in settings["datasets"].values()}
    looks, once = looks_of(metrics["method"].unique()), against_sparse(results, paired)

    def draw(name: str) -> Figure:
        match name.split("_", 1):
            case ["figure1"]:
                return sweep_figures.against_size(metrics, grid, ["f_score"], looks)
            case ["figure2"]:
                shown = ["correctness", "prediction_rate"]
                return sweep_figures.against_size(metrics, grid, shown, looks)
            case ["metric", metric]:
                return sweep_figures.against_size(metrics, grid, [metric], looks)
            case ["sweep", parameter]:
                return sweep_figures.against_parameter(metrics, parameter, looks, paired)
            case ["setting", axis]:
                runs = along(results["metrics"], axis, settings["axes"])
                return setting_figure(
                    contests.sources(runs, grid, paired), axis, _OF_A_SETTING, looks
                )
            case ["mean", "ranks"]:
                sources = contests.sources(metrics, grid, paired)
                across = contests.across_data_sets(
                    sources, settings["tested"], settings["overlaps"]
                )
                return rank_figure([*across], looks)
            case ["interactions", slug]:
                return dataset_figures.interactions(results["terms"], **settings["datasets"][slug])
            case ["datasets"]:
                return dataset_figures.held_out(metrics, credits, looks)
            case ["accuracy"]:
                return dataset_figures.accuracy(by_dataset(once, [*credits]), credits, looks)
            case ["comparison"]:
                return comparison_figures.paired(once["metrics"], once["curves"], grid)
            case ["coverage"]:
                return comparison_figures.coverage(once["metrics"], once["curves"], grid, looks)
            case ["calibration"]:
                return comparison_figures.calibration(once["curves"], grid)
            case ["recovery"]:
                return comparison_figures.recovery(results["recovery"], grid)
            case ["elicitation"]:
                return comparison_figures.elicitation(results["elicitation"])
        raise ValueError(f"no figure is named {name}")

    return save_figures(job.outputs, draw, job.partial)


if __name__ == "__main__":
    run_summary(main)
