"""The paper's Tables 2 and 3, with the published values beside ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import nan
from typing import Any

import pandas as pd

from robustpref.pages.text import decimal, escape, footnotes, to_csv, to_latex, with_remarks
from robustpref.pipeline.report.common.caveats import caveats
from robustpref.pipeline.report.common.intervals import mean_share
from robustpref.pipeline.report.common.variants import apart, method_of
from robustpref.pipeline.report.subsets import published
from robustpref.pipeline.report.subsets.labels import METRICS, describe_setting, method_name
from robustpref.pipeline.report.subsets.selections import Grid, on_grid, per_judge
from robustpref.subsets.experiments.names import COUNTS
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS, SOURCE

_SETTING = [*SOURCE, *OF_JUDGE]
_EMPTY = "No data set has n_preferences from {} to {}; add such a size to the sweep."
_STUCK = "On some of these data sets, the chain over the terms accepted no move."
_FAILED = "The method failed on some of these data sets, which its means leave out."
_NEW_LINE = r"\\"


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
        means = summarise(runs := on_grid(metrics, grid), table, paired)
        own = {f"{name}.csv": to_csv(apart(means)), f"{name}.tex": _latex(means, table)}
        ends = [end for sizes in table.sizes.values() for end in sizes]
        shown = runs[runs["n_preferences"].between(min(ends), max(ends))]
        texts |= with_remarks(own, caveats(shown, partial(method_name, latex=True)))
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
            cells = _cells(inside, dict(zip(table.metrics, values, strict=True)), paired)
            notes = _notes(row, cells, inside) if len(inside) else [_EMPTY.format(*bounds)]
            rows.append({**row, "n_preferences": sizes, **cells, "note": " ".join(notes)})
    return pd.DataFrame(rows)


def _cells(runs: pd.DataFrame, printed: Mapping[str, float], paired: bool) -> dict[str, Any]:
    units = per_judge(runs) if paired else runs
    cells = {"data_sets": len(units), "failures": runs["failure"].count()}
    cells["stuck_chains"] = runs["stuck"].sum()
    for metric, value in printed.items():
        mean, low, high, data_sets, _ = mean_share(units[metric], units[f"{metric}_pairs"])
        pairs = round(runs[f"{metric}_pairs"].sum())
        about = {
            "published": value,
            "low": low,
            "high": high,
            "data_sets": data_sets,
            "pairs": pairs,
        }
        cells |= {metric: mean} | {f"{metric}_{name}": value for name, value in about.items()}
    return cells


def _notes(row: Mapping[str, Any], cells: Mapping[str, Any], runs: pd.DataFrame) -> list[str]:
    notes = [_FAILED] if cells["failures"] else []
    if cells["stuck_chains"]:
        notes.append(_STUCK)
    counts = runs[list(COUNTS)].sum()
    return notes + published.differences(method_of(row["method"]), row, cells, counts)


def _latex(means: pd.DataFrame, table: PaperTable) -> str:
    varied = [name for name in OF_JUDGE if means[name].nunique() > 1]
    sources, rows = SOURCE if set(means["generator"]) != {"paper"} else ["protocol"], []
    marks, notes = footnotes(means["note"])
    for (*values, method), ranges in means.groupby([*sources, *varied, "method"], sort=False):
        cells = [(row, metric) for _, row in ranges.iterrows() for metric in table.metrics]
        about = [escape(value) if isinstance(value, str) else f"{value:g}" for value in values]
        own = ",".join(map(str, sorted(set().union(*marks[ranges.index]))))
        about[0] = rf"\rule{{0pt}}{{3ex}}{about[0]}"  # Room between the methods.
        rows.append([*about, method_name(method, latex=True), *(_beside(*each) for each in cells)])
        see = rf"{{\scriptsize Notes: {own}}}" if own else ""
        rows.append([*[""] * len(about), see, *(_basis(*each) for each in cells)])
    labels = [*map(str.title, sources), *(PARAMETERS[name].symbol for name in varied), "Method"]
    ranges = [rf"${low} \le |R| \le {high}$" for low, high in table.sizes.values()]
    ours = describe_setting({name: means[name] for name in OF_JUDGE})
    caption = (
        f"{table.title} on generated data ({ours}). "
        f"In brackets, the published values ({describe_setting(published.SETTING)}). "
        r"Below each mean are its 95\% interval, and the test pairs / data sets that it rests on."
    )
    return to_latex(
        [*labels, *list(table.metrics.values()) * len(ranges)],
        rows,
        caption,
        n_labels=len(labels),
        groups=[""] * len(labels) + [sizes for sizes in ranges for _ in table.metrics],
        notes=[*map(escape, notes)],
    )


def _beside(row: pd.Series, metric: str) -> str:
    theirs = row[f"{metric}_published"]
    brackets = r"\phantom{($0.00$)}" if pd.isna(theirs) else f"({decimal(theirs)})"
    return f"{decimal(row[metric])} {brackets}"


def _basis(row: pd.Series, metric: str) -> str:
    low, high, pairs, sets = (row[f"{metric}_{n}"] for n in ("low", "high", "pairs", "data_sets"))
    lines = [f"{pairs} / {sets}"] if sets else []
    if pd.notna(low):
        lines.insert(0, f"{low:.2f}--{high:.2f}")
    return (
        rf"{{\scriptsize\begin{{tabular}}[t]{{@{{}}r@{{}}}}{_NEW_LINE.join(lines)}\end{{tabular}}}}"
    )
