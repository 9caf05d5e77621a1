"""Which rows of the results a table or a figure rests on."""

from collections.abc import Mapping, Sequence

import pandas as pd

from robustpref.subsets.experiments.parameters import PARAMETERS

Grid = Mapping[str, Sequence[str | float]]


def generated(results: pd.DataFrame) -> pd.DataFrame:
    return results[results["protocol"].notna()]


def on_grid(metrics: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """The fully crossed part of the sweep."""
    return metrics[metrics[list(grid)].isin(grid).all(axis="columns")]


def comparable(metrics: pd.DataFrame, parameter: str) -> pd.DataFrame:
    """The settings at which every value of `parameter` was run, so that only it differs."""
    sweep = generated(metrics)
    others = [name for name in ("protocol", *PARAMETERS) if name != parameter]
    n_values = sweep.groupby(others)[parameter].transform("nunique")
    return sweep[n_values == n_values.max()]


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
