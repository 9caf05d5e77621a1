"""Users' files side by side: each method's accuracy, and how `sparse` keeps to its error."""

from collections.abc import Mapping

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from robustpref.report.common.style import add_footnote, new_figure, plain
from robustpref.report.common.text import decimal, escape, to_csv, to_latex
from robustpref.report.subsets.labels import method_name

_OWN = {"coverage": "Coverage of Sparse", "error": "Error of Sparse"}


def by_dataset(results: Mapping[str, pd.DataFrame], names: list[str]) -> pd.DataFrame:
    """A row per file, with a column of accuracies for each method that has probabilities."""
    curves, metrics = results["curves"], results["metrics"]
    forced = curves[(curves["dial"] == "coverage") & (curves["level"] == 1)]
    table = forced.groupby(["dataset", "method"], sort=False)["correctness"].mean().unstack()
    own = metrics[metrics["method"] == "sparse"].groupby("dataset")
    coverage, error = own["prediction_rate"].mean(), 1 - own["correctness"].mean()
    return table.assign(coverage=coverage, error=error).reindex(names).astype(float)


def accuracy_tables(table: pd.DataFrame) -> dict[str, str]:
    names = [*table.index, "Mean"]
    table = pd.concat([table, table.mean().to_frame().T]).set_axis(names)
    header = ["Data", *(_OWN.get(name) or method_name(name, latex=True) for name in table)]
    rows = [[escape(name), *(decimal(x, 3) for x in row)] for name, *row in table.itertuples()]
    caption = "Held-out accuracy with a verdict on every pair, and the verdicts that Sparse gives."
    return {
        "accuracy.csv": to_csv(table.rename_axis("dataset").reset_index()),
        "accuracy.tex": to_latex(header, rows, caption, n_labels=1),
    }


def accuracy_figure(table: pd.DataFrame, credits: Mapping[str, str]) -> Figure:
    figure = new_figure(1.8 + 0.4 * len(table))
    first, *others = figure.subplots(1, 3, sharey=True, width_ratios=[2, 1, 1])
    table = table.rename(index=plain).rename_axis("dataset")
    long = table.drop(columns=[*_OWN]).rename(columns=method_name).reset_index().melt("dataset")
    long.columns = pd.Index(["dataset", "method", "accuracy"])
    sns.scatterplot(long, x="accuracy", y="dataset", hue="method", style="method", ax=first)
    figure.legend(*first.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    first.get_legend().remove()
    first.set(xlabel="Accuracy", ylabel="")
    for axes, (column, label) in zip(others, _OWN.items(), strict=True):
        axes.barh(table.index, table[column].fillna(0), color="0.55", height=0.6)
        axes.set(xlabel=label, xlim=(0, 1 if column == "coverage" else None))
    sources = (plain(f"{name}: {credit}.") for name, credit in credits.items() if credit)
    add_footnote(
        figure, "Means over the folds. Accuracy is with a verdict on every pair.", *sources
    )
    return figure
