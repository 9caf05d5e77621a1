"""Kendall's τ by ranker, and the ways to abstain at equal completeness."""

from collections.abc import Mapping

import pandas as pd

from robustpref.pages.text import decimal, escape, to_csv, to_latex
from robustpref.pipeline.report.common.variants import named
from robustpref.pipeline.report.rankings.comparisons import (
    ABSTENTIONS,
    COMPLETENESS,
    CONDITION,
    RANKERS,
    abstention_comparison,
    credit_lines,
    describe_condition,
    kendall_taus,
    succeeded,
    unperturbed,
)


def ranking_tables(metrics: pd.DataFrame, credits: Mapping[str, str]) -> dict[str, str]:
    """The text of each file, by its name."""
    sources = "".join(f" {escape(line)}" for line in credit_lines(credits))
    taus = kendall_taus(metrics)
    texts = {
        "kendall_tau.csv": to_csv(taus.assign(credit=taus["dataset"].map(credits))),
        "kendall_tau.tex": _tau_latex(unperturbed(taus), sources),
    }
    if not succeeded(metrics)["method"].isin(RANKERS).any():
        note = "None of the package's rankers has a result."
        latex = to_latex(["Note"], [[note]], "Correctness at equal completeness.", n_labels=1)
        return texts | {"abstention.csv": f"note\n{note}\n", "abstention.tex": latex}
    comparison = abstention_comparison(succeeded(metrics))
    return texts | {
        "abstention.csv": to_csv(comparison),
        "abstention.tex": _abstention_latex(comparison, sources),
    }


def _tau_latex(taus: pd.DataFrame, sources: str) -> str:
    rows = [
        [
            escape(name),
            *(
                rf"{decimal(r.kendall_tau, 3)} $\pm$ {decimal(r.margin, 3)}"
                for r in runs.itertuples()
            ),
        ]
        for name, runs in taus.groupby("dataset", sort=False)
    ]
    means = taus.groupby("method", sort=False)["kendall_tau"].mean()
    rows.append(["Mean", *(decimal(mean, 3) for mean in means)])
    caption = (
        r"Kendall's $\tau$ of complete predictions on held-out rows, with 95\% intervals over "
        f"folds. The training labels are unperturbed.{sources}"
    )
    return to_latex(
        ["Data", *(named(name, RANKERS, latex=True) for name in means.index)],
        rows,
        caption,
        n_labels=1,
    )


def _abstention_latex(comparison: pd.DataFrame, sources: str) -> str:
    method = comparison["method"].iloc[0]
    shown = comparison[(comparison["method"] == method) & (comparison["training_share"] == 1)]
    names = shown["abstention"].unique()
    rows = [
        [
            escape(dataset),
            escape(describe_condition(*condition)),
            *(
                decimal(c, 3)
                for c in runs.sort_values("completeness", kind="stable")["correctness"]
            ),
        ]
        for (dataset, *condition), runs in shown.groupby(["dataset", *CONDITION], sort=False)
    ]
    header = ["Data", "Training", *[ABSTENTIONS[n].split()[0] for n in names] * len(COMPLETENESS)]
    groups = ["", "", *(f"Completeness {level}" for level in COMPLETENESS for _ in names)]
    caption = (
        rf"Correctness of \texttt{{{method}}} at equal completeness, by the way that it abstains. "
        f"A dash marks a completeness that no threshold reaches.{sources}"
    )
    return to_latex(header, rows, caption, n_labels=2, groups=groups)
