"""Tables for users' files: held-out metrics, learned terms, dropped preferences and notes."""

from collections.abc import Mapping

import pandas as pd

from robustpref.pages.text import decimal, escape, to_csv, to_latex
from robustpref.pipeline.report.common.variants import apart
from robustpref.pipeline.report.subsets.accuracy import OF_SPARSE
from robustpref.pipeline.report.subsets.labels import METRICS, method_name
from robustpref.pipeline.report.subsets.selections import (
    learned_terms,
    stuck_on_whole_files,
    whole_file,
)


def dataset_tables(
    results: Mapping[str, pd.DataFrame], credits: Mapping[str, str]
) -> dict[str, str]:
    """The text of each file, by its name."""
    sources = "".join(f" {escape(name)}: {escape(by)}." for name, by in credits.items() if by)
    folds = results["metrics"][results["metrics"]["dataset"].isin(list(credits))]
    means = folds.groupby(["dataset", "method"], sort=False, as_index=False).agg(
        folds=("replicate", "count"),
        failures=("failure", "count"),
        stuck_chains=("stuck", "sum"),
        **{
            name + ending: how
            for name in METRICS
            for ending, how in {
                "": (name, "mean"),
                "_data_sets": (name, "count"),
                "_pairs": (f"{name}_pairs", lambda pairs: round(pairs.sum())),
            }.items()
        },
    )
    terms, stuck = learned_terms(results["terms"]), stuck_on_whole_files(results["chains"])
    terms["stuck_chain"] = [
        key in stuck for key in zip(terms["dataset"], terms["method"], strict=True)
    ]
    dropped = ["dataset", "method", "better", "worse", "better_row", "worse_row", "reason"]
    return {
        "datasets.csv": to_csv(apart(means)),
        "datasets.tex": _metrics_latex(means, sources),
        **_respondent_tables(folds, sources),
        "interactions.csv": to_csv(terms),
        "interactions.tex": _terms_latex(terms, sources),
        "left_out.csv": to_csv(whole_file(results["left_out"])[dropped]),
        "notes.csv": to_csv(whole_file(results["notes"])[["dataset", "method", "note"]]),
    }


def _respondent_tables(folds: pd.DataFrame, sources: str) -> dict[str, str]:
    shown = {"hit_rate": "Hit rate", "log_loss": "Log loss"}
    shown |= {name: METRICS[name] for name in ("prediction_rate", "correctness")}
    means = folds.groupby(["dataset", "method"], sort=False, as_index=False)[[*shown]].mean()
    rows = [
        [escape(name), method_name(method, latex=True), *(decimal(x, 3) for x in values)]
        for name, method, *values in means.itertuples(index=False)
    ]
    caption = f"Respondents' held-out choices and pairs, as the mean over folds.{sources}"
    latex = to_latex(["Data", "Method", *shown.values()], rows, caption, n_labels=2)
    return {"respondents.csv": to_csv(apart(means)), "respondents.tex": latex}


def _metrics_latex(means: pd.DataFrame, sources: str) -> str:
    rows = [
        [
            escape(row["dataset"]),
            method_name(row["method"], latex=True),
            *(decimal(row[name]) for name in METRICS),
            f"{row['precision_pairs']:,.0f}",
        ]
        for row in means.to_dict("records")
    ]
    caption = f"Held-out performance, as the mean over folds.{sources}"
    return to_latex(["Data", "Method", *METRICS.values(), "Verdicts"], rows, caption, n_labels=2)


def _terms_latex(terms: pd.DataFrame, sources: str) -> str:
    rows = [
        [
            escape(row.dataset),
            method_name(row.method, latex=True) + ("$^1$" if row.stuck_chain else ""),
            escape(row.term),
            decimal(row.weight),
            decimal(row.probability),
            str(row.folds),
        ]
        for row in terms.itertuples()
    ]
    caption = (
        "Terms learned from each whole file: the weight, the share of the chain's steps that held "
        f"the term, and the number of folds that also select it.{sources}"
    )
    header = ["Data", "Method", "Term", "Weight", "Share", "Folds"]
    notes = ["Its chain accepted no move."] if terms["stuck_chain"].any() else []
    return to_latex(header, rows, caption, n_labels=3, notes=notes)


def accuracy_tables(table: pd.DataFrame) -> dict[str, str]:
    names = [*table.index, "Mean"]
    table = pd.concat([table, table.mean().to_frame().T]).set_axis(names)
    header = ["Data", *(OF_SPARSE.get(name) or method_name(name, latex=True) for name in table)]
    rows = [[escape(name), *(decimal(x, 3) for x in row)] for name, *row in table.itertuples()]
    caption = "Held-out accuracy with a verdict on every pair, and the verdicts that Sparse gives."
    return {
        "accuracy.csv": to_csv(table.rename_axis("dataset").reset_index()),
        "accuracy.tex": to_latex(header, rows, caption, n_labels=1),
    }
