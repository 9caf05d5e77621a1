"""The rankings' metrics, reduced to what the tables and figures show."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from robustpref.labels import names
from robustpref.pipeline.report.common.contests import Contest, by_method
from robustpref.pipeline.report.common.variants import as_contenders

CONDITION = ["perturbation", "probability", "training_share"]
RUN = ["dataset", *CONDITION, "method"]
COMPLETENESS = (0.5, 0.7, 0.9)

RANKERS = {name: ranker.label for name, ranker in names.RANKERS.items()}
ABSTENTIONS = {"exact": "Exact cut", "sampled": "Sampled cut", "threshold": "Threshold"}
ABSTENTIONS["none"] = "No abstention"


def describe_condition(perturbation: str, probability: float, training_share: float = 1) -> str:
    if training_share < 1:
        return f"{100 * training_share:g}% of the rows"
    return "unperturbed" if perturbation == "none" else f"{100 * probability:g}% {perturbation}"


def credit_lines(credits: Mapping[str, str]) -> list[str]:
    """Each credit once, with its data sets."""
    return [
        f"{credit}: {', '.join(name for name in credits if credits[name] == credit)}."
        for credit in dict.fromkeys(filter(None, credits.values()))
    ]


def unperturbed(frame: pd.DataFrame) -> pd.DataFrame:
    return frame[(frame["perturbation"] == "none") & (frame["training_share"] == 1)]


def with_failures_spread(metrics: pd.DataFrame) -> pd.DataFrame:
    """A fold on which one of a ranker's runs failed counts as failed for all of them, so that its
    settings and its ways to abstain meet the same folds."""
    failure = metrics.groupby([*RUN, "repeat", "fold"])["failure"].transform("first")
    return metrics.assign(failure=failure, kendall_tau=metrics["kendall_tau"].where(failure.isna()))


def succeeded(metrics: pd.DataFrame) -> pd.DataFrame:
    return metrics[metrics["failure"].isna()]


def per_fold(metrics: pd.DataFrame) -> pd.DataFrame:
    """A row for each fit, whose τ no threshold changes."""
    return metrics.drop_duplicates([*RUN, "repeat", "fold"])


def margin(values: pd.Series, folds: int) -> float:
    """Half of a 95% interval for a mean over folds, widened since they share training rows
    (Nadeau and Bengio, 2003)."""
    if (count := values.count()) < 2:
        return np.nan
    return float(stdtrit(count - 1, 0.975) * values.std() * np.sqrt(1 / count + 1 / (folds - 1)))


def kendall_taus(metrics: pd.DataFrame) -> pd.DataFrame:
    folds = metrics["fold"].nunique()
    return (
        per_fold(metrics)
        .groupby(RUN, sort=False, as_index=False)
        .agg(
            kendall_tau=("kendall_tau", "mean"),
            margin=("kendall_tau", lambda taus: margin(taus, folds)),
            usual_choice=("choice", lambda choices: choices.mode().iloc[0]),
            failures=("failure", "count"),
        )
    )


def at_equal_completeness(metrics: pd.DataFrame) -> pd.DataFrame:
    """Correctness where the mean curve over folds has each completeness; NaN if it never does.

    Between two thresholds the folds are interpolated, as if one were picked at random. Only
    completeness decides the mix, so no true order is used for it. `pooled` counts every decided
    pair once, where `correctness` gives each row the same weight and an empty prediction 1.
    """
    rows = []
    for keys, runs in metrics.groupby([*RUN, "abstention"], sort=False):
        runs = runs.dropna(subset="completeness").sort_values(["threshold", "repeat", "fold"])
        columns = runs[["completeness", "correctness", "concordant", "discordant"]].to_numpy()
        curves = columns.reshape(runs["threshold"].nunique(), -1, 4)
        reached, first = np.unique(curves[:, :, 0].mean(axis=1), return_index=True)
        for level in COMPLETENESS:
            mix = [np.interp(level, reached, one, np.nan, np.nan) for one in np.eye(len(reached))]
            _, correctness, right, wrong = np.tensordot(mix, curves[first], 1).T
            about = dict(zip([*RUN, "abstention"], keys, strict=True), completeness=level)
            pooled = (right - wrong).sum() / (right + wrong).sum()
            rows += [
                {**about, "split": split, "correctness": value, "pooled": pooled}
                for split, value in enumerate(correctness)
            ]
    return pd.DataFrame(rows)


def abstention_comparison(metrics: pd.DataFrame) -> pd.DataFrame:
    """Each way to abstain, with the first one's lead over it on the same folds."""
    runs = at_equal_completeness(metrics[metrics["abstention"] != "none"])
    folds = metrics["fold"].nunique()
    place = [*RUN, "completeness"]
    reference = runs[runs["abstention"] == runs["abstention"].iloc[0]]
    runs = runs.merge(reference, on=[*place, "split"], suffixes=("", "_reference"))
    runs["lead"] = runs["correctness_reference"] - runs["correctness"]
    runs["pooled_lead"] = runs["pooled_reference"] - runs["pooled"]
    keys = [*place, "abstention", "abstention_reference"]
    table = runs.groupby(keys, sort=False, as_index=False).agg(
        correctness=("correctness", "mean"),
        lead=("lead", "mean"),
        margin=("lead", lambda leads: margin(leads, folds)),
        pooled=("pooled", "first"),
        pooled_lead=("pooled_lead", "first"),
    )
    return table.rename(columns={"abstention_reference": "reference"})


def of_fits(metrics: pd.DataFrame) -> pd.DataFrame:
    """The unperturbed runs, with a row for each fit and its settings in the method's name. The
    number of draws belongs to a cut, and to no fit."""
    runs = unperturbed(metrics)
    return per_fold(
        as_contenders(
            runs.assign(variant=runs["variant"].str.replace(r"(^|, )draws=\d+", "", regex=True))
        )
    )


def within_tasks(fits: pd.DataFrame, tested: Mapping[str, bool]) -> Iterator[Contest]:
    overlap = 1 / (fits["fold"].nunique() - 1)
    for (name, own), (metric, higher) in product(
        fits.groupby("dataset", sort=False), tested.items()
    ):
        yield Contest(name, metric, by_method(own, ["repeat", "fold"], metric), higher, overlap)


def across_tasks(fits: pd.DataFrame, tested: Mapping[str, bool]) -> Iterator[Contest]:
    for metric, higher in tested.items():
        yield Contest("label ranking", metric, by_method(fits, ["dataset"], metric), higher)
