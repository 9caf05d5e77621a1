"""The paper's Tables 2 and 3, with the published values beside ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan

import pandas as pd

from robustpref.report.common.text import decimal, to_csv, to_latex
from robustpref.report.subsets import published
from robustpref.report.subsets.labels import METRICS, describe_setting, method_name
from robustpref.report.subsets.selections import Grid, on_grid
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS

_SETTING = ["protocol", *OF_JUDGE]


@dataclass(frozen=True)
class PaperTable:
    sizes: Mapping[str, tuple[int, int]]
    metrics: Mapping[str, str]  # With their headings.
    published: Mapping[str, Sequence[Sequence[float]]]
    title: str


TABLES = {
    "table2": PaperTable(
        published.TABLE_2_SIZES,
        {"prediction_rate": "PR", "correctness": "PC"},
        published.TABLE_2,
        "Mean prediction rate (PR) and correctness (PC)",
    ),
    "table3": PaperTable(
        published.TABLE_3_SIZES,
        {name: METRICS[name] for name in ("prediction_rate", "precision", "recall", "f_score")},
        published.TABLE_3,
        "Mean performance",
    ),
}


def sweep_tables(metrics: pd.DataFrame, grid: Grid) -> dict[str, str]:
    """The text of each file, by its name."""
    texts: dict[str, str] = {}
    for name, table in TABLES.items():
        means = summarise(on_grid(metrics, grid), table)
        texts |= {f"{name}.csv": to_csv(means), f"{name}.tex": _latex(means, table)}
    return texts


def summarise(metrics: pd.DataFrame, table: PaperTable) -> pd.DataFrame:
    """The mean of each data set's own ratio, where defined. Ranges go by the requested |R|."""
    rows = []
    for key, runs in metrics.groupby([*_SETTING, "method"], sort=False):
        row = dict(zip([*_SETTING, "method"], key, strict=True))
        unpublished = [[nan] * len(table.metrics)] * len(table.sizes)
        printed = table.published.get(row["method"], unpublished)
        for (sizes, bounds), values in zip(table.sizes.items(), printed, strict=True):
            inside = runs[runs["n_preferences"].between(*bounds)]
            rows.append({**row, "n_preferences": sizes, "data_sets": len(inside)})
            for metric, value in zip(table.metrics, values, strict=True):
                rows[-1] |= {metric: inside[metric].mean(), f"{metric}_published": value}
    return pd.DataFrame(rows)


def _latex(means: pd.DataFrame, table: PaperTable) -> str:
    varied = [name for name in OF_JUDGE if means[name].nunique() > 1]
    rows = []
    for (protocol, *values, method), ranges in means.groupby(
        ["protocol", *varied, "method"], sort=False
    ):
        cells = [_beside(row, metric) for _, row in ranges.iterrows() for metric in table.metrics]
        rows.append(
            [protocol, *(f"{value:g}" for value in values), method_name(method, latex=True), *cells]
        )
    labels = ["Protocol", *(PARAMETERS[name].symbol for name in varied), "Method"]
    ranges = [rf"${low} \le |R| \le {high}$" for low, high in table.sizes.values()]
    ours = describe_setting({name: means[name] for name in OF_JUDGE})
    caption = (
        f"{table.title} on generated data ({ours}). "
        f"In brackets, the published values ({describe_setting(published.SETTING)})."
    )
    return to_latex(
        [*labels, *list(table.metrics.values()) * len(ranges)],
        rows,
        caption,
        n_labels=len(labels),
        groups=[""] * len(labels) + [sizes for sizes in ranges for _ in table.metrics],
    )


def _beside(row: pd.Series, metric: str) -> str:
    theirs = row[f"{metric}_published"]
    brackets = r"\phantom{($0.00$)}" if pd.isna(theirs) else f"({decimal(theirs)})"
    return f"{decimal(row[metric])} {brackets}"
