"""The paper's Tables 2 and 3, with the published values beside ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan

import pandas as pd

from robustpref.report.common.intervals import half_interval
from robustpref.report.common.text import decimal, escape, to_csv, to_latex
from robustpref.report.common.variants import apart, method_of
from robustpref.report.subsets import published
from robustpref.report.subsets.labels import METRICS, describe_setting, method_name
from robustpref.report.subsets.selections import Grid, on_grid, per_judge
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS, SOURCE

_SETTING = [*SOURCE, *OF_JUDGE]
_EMPTY = "No data set has n_preferences from {} to {}; add such a size to the sweep."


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


def sweep_tables(metrics: pd.DataFrame, grid: Grid, paired: bool = False) -> dict[str, str]:
    """The text of each file, by its name."""
    texts: dict[str, str] = {}
    for name, table in TABLES.items():
        means = summarise(on_grid(metrics, grid), table, paired)
        texts |= {f"{name}.csv": to_csv(apart(means)), f"{name}.tex": _latex(means, table)}
    return texts


def summarise(metrics: pd.DataFrame, table: PaperTable, paired: bool) -> pd.DataFrame:
    """The mean of each data set's own ratio, where defined. Ranges go by the requested |R|."""
    rows = []
    for key, runs in metrics.groupby([*_SETTING, "method"], sort=False):
        row = dict(zip([*_SETTING, "method"], key, strict=True))
        unpublished = [[nan] * len(table.metrics)] * len(table.sizes)
        printed = table.published.get(method_of(row["method"]), unpublished)
        for (sizes, bounds), values in zip(table.sizes.items(), printed, strict=True):
            inside = runs[runs["n_preferences"].between(*bounds)]
            inside = per_judge(inside) if paired else inside
            rows.append({**row, "n_preferences": sizes, "data_sets": len(inside)})
            for metric, value in zip(table.metrics, values, strict=True):
                rows[-1] |= {metric: inside[metric].mean(), f"{metric}_published": value}
                rows[-1][f"{metric}_margin"] = half_interval(inside[metric])
            if not len(inside):
                rows[-1]["note"] = _EMPTY.format(*bounds)
    return pd.DataFrame(rows)


def _latex(means: pd.DataFrame, table: PaperTable) -> str:
    varied = [name for name in OF_JUDGE if means[name].nunique() > 1]
    sources, rows = SOURCE if set(means["generator"]) != {"paper"} else ["protocol"], []
    for (*values, method), ranges in means.groupby([*sources, *varied, "method"], sort=False):
        cells = [(row, metric) for _, row in ranges.iterrows() for metric in table.metrics]
        about = [escape(value) if isinstance(value, str) else f"{value:g}" for value in values]
        rows.append([*about, method_name(method, latex=True), *(_beside(*each) for each in cells)])
        if any(margins := [_margin(*each) for each in cells]):
            rows.append([*[""] * (len(about) + 1), *margins])
    labels = [*map(str.title, sources), *(PARAMETERS[name].symbol for name in varied), "Method"]
    ranges = [rf"${low} \le |R| \le {high}$" for low, high in table.sizes.values()]
    ours = describe_setting({name: means[name] for name in OF_JUDGE})
    caption = (
        f"{table.title} on generated data ({ours}). "
        f"In brackets, the published values ({describe_setting(published.SETTING)}). "
        r"Below each mean, half of its 95\% interval."
    )
    caption += "".join(
        f" {escape(note)}" for note in pd.Series(means.get("note")).dropna().unique()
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


def _margin(row: pd.Series, metric: str) -> str:
    half = row[f"{metric}_margin"]
    return "" if pd.isna(half) else rf"{{\scriptsize$\pm {half:.3f}$}} \phantom{{($0.00$)}}"
