"""Methods that met on the same data, and the tables of tests between them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from robustpref.pages.text import decimal, escape, to_csv, to_latex
from robustpref.pipeline.report.common import significance
from robustpref.pipeline.report.common.variants import apart, named

_METRICS = {"f_score": "F-score", "kendall_tau": "Kendall's tau"}


class Contest(NamedTuple):
    """Methods that met on the same data."""

    data: str  # In words.
    metric: str
    scores: pd.DataFrame  # A row per data set or fold, and a column per method.
    higher_is_better: bool = True
    overlap: float = 0


def by_method(runs: pd.DataFrame, unit: list[str], metric: str) -> pd.DataFrame:
    """A row for each value of `unit`, and a column for each method."""
    units = runs.groupby(unit, dropna=False).ngroup()
    return runs.groupby([units, "method"])[metric].mean().unstack()[runs["method"].unique()]


def tests_tables(
    contests: Sequence[Contest], labels: Mapping[str, str], name: str
) -> dict[str, str]:
    """The text of each file, by its name."""
    parts = [significance.paired_tests(each.scores, each.overlap) for each in contests]
    table = _headed(contests, parts)
    rows = [
        [
            *(named(method, labels, latex=True) for method in (row.method, row.rival)),
            decimal(row.lead, 3) + rf" $\pm$ {decimal(row.lead_margin, 3)}",
            _p_value(row.p_holm) + ("$^*$" if row.significant else ""),
        ]
        for row in table.itertuples()
    ]
    caption = (
        r"Each method's mean lead over a rival on the same data, with a 95\% interval, and the "
        "paired $t$ test with Holm's correction within each block. A star marks $p < 0.05$. Tests "
        "over folds carry Nadeau and Bengio's correction."
    )
    latex = to_latex(
        ["Method", "Rival", "Lead", "$p$"], [*_in_blocks(table, rows)], caption, n_labels=2
    )
    return {f"{name}.csv": to_csv(apart(table, "method", "rival")), f"{name}.tex": latex}


def rank_tables(
    contests: Sequence[Contest], labels: Mapping[str, str], name: str
) -> dict[str, str]:
    found = [significance.mean_ranks(each.scores, each.higher_is_better) for each in contests]
    parts = [
        ranks.rename_axis("method")
        .reset_index(name="mean_rank")
        .assign(data_sets=n, friedman_p=p_value, critical_difference=difference)
        for ranks, n, p_value, difference in found
    ]
    table = _headed(contests, parts)
    rows = [
        [
            named(row.method, labels, latex=True),
            decimal(row.mean_rank),
            *([_p_value(row.friedman_p), decimal(row.critical_difference)] if first else ["", ""]),
        ]
        for first, row in zip(
            ~table.duplicated(["data", "metric"]), table.itertuples(), strict=True
        )
    ]
    caption = (
        r"Mean ranks across data sets, Friedman's test, and Nemenyi's critical difference at 5\%."
    )
    latex = to_latex(
        ["Method", "Mean rank", "$p$", "CD"], [*_in_blocks(table, rows)], caption, n_labels=1
    )
    return {f"{name}.csv": to_csv(apart(table)), f"{name}.tex": latex}


def title_of(data: str, metric: str) -> str:
    return f"{data}: {_METRICS.get(metric, metric)}"


def _in_blocks(table: pd.DataFrame, rows: list[list[str]]) -> Iterator[list[str]]:
    """With a heading above each contest's."""
    firsts = ~table.duplicated(["data", "metric"])
    for first, data, metric, row in zip(firsts, table["data"], table["metric"], rows, strict=True):
        if first:
            heading = rf"\rule{{0pt}}{{3ex}}\emph{{{escape(title_of(data, metric))}}}"
            yield [rf"\multicolumn{{{len(row)}}}{{l}}{{{heading}}}"]
        yield row


def _headed(contests: Sequence[Contest], parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    keys = [(each.data, each.metric) for each in contests]
    return (
        pd.concat(parts, keys=keys, names=["data", "metric"])
        .reset_index(["data", "metric"])
        .reset_index(drop=True)
    )


def _p_value(value: float) -> str:
    return "$<0.001$" if value < 0.001 else decimal(value, 3)
