"""Which rows of the results a table or a figure rests on."""

from collections.abc import Mapping, Sequence

import pandas as pd

from robustpref.report.common.variants import first_variants
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS, SOURCE

Grid = Mapping[str, Sequence[str | float]]


def generated(results: pd.DataFrame) -> pd.DataFrame:
    return results[results["protocol"].notna()]


def on_grid(metrics: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """The fully crossed part of the sweep."""
    return metrics[metrics[list(grid)].isin(grid).all(axis="columns")]


def comparable(metrics: pd.DataFrame, parameter: str) -> pd.DataFrame:
    """The settings at which every value of `parameter` was run, so that only it differs."""
    sweep = generated(metrics)
    others = [name for name in (*SOURCE, *PARAMETERS) if name != parameter]
    n_values = sweep.groupby(others)[parameter].transform("nunique")
    return sweep[n_values == n_values.max()]


def per_judge(runs: pd.DataFrame) -> pd.DataFrame:
    """In a paired sweep the sizes share their judge, so they count as one data set: their mean."""
    keys = [
        "dataset",
        *SOURCE,
        *OF_JUDGE,
        "replicate",
        "method",
        "variant",
        "dial",
        "level",
        "rival",
    ]
    groups = runs.groupby(
        [key for key in keys if key in runs], dropna=False, sort=False, as_index=False
    )
    others = (name for name in runs if name not in keys)
    return groups.agg({name: "mean" if runs[name].dtype == float else "first" for name in others})


def against_sparse(results: Mapping[str, pd.DataFrame], paired: bool) -> dict[str, pd.DataFrame]:
    """The curves are of each method's first run, so the metrics beside them must be too."""
    found = {**results, "metrics": first_variants(results["metrics"])}
    pooled = (name for name in ("metrics", "curves") if paired and name in found)
    return found | {name: per_judge(found[name]) for name in pooled}


def whole_file(results: pd.DataFrame) -> pd.DataFrame:
    """The fits on all of a user's file, beside those on its folds."""
    return results[results["replicate"].isna()]


def learned_terms(terms: pd.DataFrame) -> pd.DataFrame:
    """θ_map on each whole file, heaviest first, with the number of folds that agree on each term.

    A term that no preference bears on stays in θ, as nothing shows its weight to be small, but it
    was not learned.
    """
    keys = ["dataset", "method", "term"]
    learned = terms[terms["protocol"].isna() & terms["selected"] & (terms["evidence"] > 0)]
    in_folds = learned.groupby(keys, as_index=False).agg(folds=("replicate", "count"))
    table = whole_file(learned).merge(in_folds, on=keys)
    table = table.assign(lightness=-table["weight"].abs())
    table = table.sort_values(["dataset", "method", "lightness"], ignore_index=True)
    return table[[*keys, "size", "weight", "probability", "folds", "evidence"]]
