"""Draw the figures, as PDF and PNG."""

from matplotlib.figure import Figure

from robustpref.pipeline.engine.job import Job
from robustpref.pipeline.engine.parquet import read_parquets
from robustpref.pipeline.engine.summary import run_summary
from robustpref.report.common.style import save_figures
from robustpref.report.subsets import comparison_figures, dataset_figures, sweep_figures
from robustpref.report.subsets.accuracy import by_dataset


def main(job: Job) -> list[str]:
    results = read_parquets(job.inputs)
    metrics, grid, datasets = results["metrics"], job.settings["grid"], job.settings["datasets"]
    credits = {dataset["name"]: dataset["credit"] for dataset in datasets.values()}

    def draw(name: str) -> Figure:
        match name.split("_", 1):
            case ["figure1"]:
                return sweep_figures.against_size(metrics, grid, ["f_score"])
            case ["figure2"]:
                return sweep_figures.against_size(metrics, grid, ["correctness", "prediction_rate"])
            case ["sweep", parameter]:
                return sweep_figures.against_parameter(metrics, parameter)
            case ["interactions", slug]:
                return dataset_figures.interactions(results["terms"], **datasets[slug])
            case ["datasets"]:
                return dataset_figures.held_out(metrics, credits)
            case ["accuracy"]:
                return dataset_figures.accuracy(by_dataset(results, [*credits]), credits)
            case ["comparison"]:
                return comparison_figures.paired(metrics, results["curves"], grid)
            case ["coverage"]:
                return comparison_figures.coverage(metrics, results["curves"], grid)
            case ["calibration"]:
                return comparison_figures.calibration(results["curves"], grid)
            case ["recovery"]:
                return comparison_figures.recovery(results["recovery"], grid)
            case ["elicitation"]:
                return comparison_figures.elicitation(results["elicitation"])
        raise ValueError(f"no figure is named {name}")

    return save_figures(job.outputs, draw, job.partial)


if __name__ == "__main__":
    run_summary(main)
