"""The tables that set `sparse` beside the other methods."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd

from robustpref.pages.text import decimal, escape, to_csv, to_latex
from robustpref.pipeline.report.subsets.comparisons import (
    BEST,
    SETTING,
    paired,
    promises,
    with_recovery_ratios,
)
from robustpref.pipeline.report.subsets.labels import method_name
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS, SOURCE


def comparison_tables(results: Mapping[str, pd.DataFrame]) -> dict[str, str]:
    """The text of each file, by its name."""
    leads, errors = paired(results["metrics"], results["curves"]), promises(results["curves"])
    ratios = with_recovery_ratios(results["recovery"])
    shown = ["n_true", "n_found", "n_right", "precision", "recall"]
    recovery = ratios.groupby([*SETTING[1:], "method"], as_index=False)[shown].mean()
    return {
        "comparison.csv": to_csv(leads),
        "comparison.tex": _leads_latex(leads),
        "calibration.csv": to_csv(errors),
        "calibration.tex": _errors_latex(errors),
        "recovery.csv": to_csv(recovery),
    }


def contender_name(method: str, threshold: float, name: Callable[[str], str]) -> str:
    if pd.notna(threshold):
        return f"{name(method.removesuffix(BEST))}, best threshold"
    return name(method)


def _leads_latex(leads: pd.DataFrame) -> str:
    rows = [
        [
            setting,
            contender_name(row.method, row.threshold, partial(method_name, latex=True)),
            decimal(row.f_score, 3),
            _within(row.f_lead, row.f_lead_margin) if row.method != "sparse" else "",
            decimal(row.coverage),
            decimal(row.error, 3),
            _within(row.error_saved, row.error_saved_margin) if row.method != "sparse" else "",
            decimal(row.accuracy, 3),
        ]
        for setting, row in zip(_settings(leads), leads.itertuples(), strict=True)
    ]
    header = ["Data", "Method", "F", "Lead", "Coverage", "Error", "Error saved", "Accuracy"]
    caption = (
        "Each method against Sparse: its lead in F-score, and the error that it saves by giving "
        r"as many verdicts, with paired 95\% intervals. Accuracy is with a verdict on every pair."
    )
    return to_latex(header, rows, caption, n_labels=2)


def _errors_latex(errors: pd.DataFrame) -> str:
    errors = errors[errors["method"] == "sparse"]
    rows = [
        [
            setting,
            decimal(row.max_error, 3),
            "{} ({} to {})".format(
                *(decimal(x, 3) for x in (row.error, row.error_low, row.error_high))
            ),
            f"{row.error_pairs:,}",
            *(decimal(value) for value in (row.coverage, row.recall, row.f_score)),
        ]
        for setting, row in zip(_settings(errors), errors.itertuples(), strict=True)
    ]
    header = ["Data", "Error asked for", "Error observed", "Verdicts", "Coverage", "Recall", "F"]
    caption = r"The error of Sparse on generated data, with 95\% intervals."
    return to_latex(header, rows, caption, n_labels=1)


def _settings(table: pd.DataFrame) -> list[str]:
    varied = [name for name in OF_JUDGE if table[name].nunique() > 1]
    sources = SOURCE if table["generator"].nunique() > 1 else ["protocol"]
    return [
        escape(row["dataset"])
        if pd.isna(row["protocol"])
        else ", ".join(
            [
                *(escape(row[name]) for name in sources),
                *(f"{PARAMETERS[n].symbol} = {row[n]:g}" for n in varied),
            ]
        )
        for row in table.to_dict("records")
    ]


def _within(value: float, margin: float) -> str:
    return decimal(value, 3) + ("" if pd.isna(margin) else rf" $\pm$ {decimal(margin, 3)}")
