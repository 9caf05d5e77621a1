"""Which rows of the results a table or a figure rests on."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from robustpref.pipeline.report.common.variants import first_variants
from robustpref.subsets.experiments.metrics import fractions
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS, SOURCE

Grid = Mapping[str, Sequence[str | float]]


def generated(results: pd.DataFrame) -> pd.DataFrame:
    return results[results["protocol"].notna()]


def on_grid(metrics: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """The fully crossed part of the sweep."""
    return metrics[metrics[list(grid)].isin(grid).all(axis="columns")]


def with_pairs(results: pd.DataFrame) -> pd.DataFrame:
    """With the number of test pairs that each ratio is out of."""
    pairs = {f"{name}_pairs": 1.0 * whole for name, (_, whole) in fractions(results).items()}
    pairs["f_score_pairs"] /= 2  # It counts a pair once as a verdict, and once as an answer.
    return results.assign(**pairs)


def with_error(results: pd.DataFrame) -> pd.DataFrame:
    return results.assign(
        error=1 - results["correctness"], error_pairs=results["correctness_pairs"]
    )


def comparable(metrics: pd.DataFrame, parameter: str) -> pd.DataFrame:
    """The data sets that have their like at every value of `parameter`, so that only it differs.

    In an unfinished sweep, each source of data shows the longest set of values that any has.
    """
    parts, others = [], [name for name in (*PARAMETERS, "replicate") if name != parameter]
    for _, runs in generated(metrics).groupby(SOURCE, sort=False):
        alike = runs.groupby(others)[parameter]
        sets = [frozenset(values) for _, values in alike]
        chosen = max(Counter(sets).items(), key=lambda each: (len(each[0]), each[1]))[0]
        parts.append(runs[np.array([own == chosen for own in sets])[alike.ngroup()]])
    return pd.concat(parts) if parts else metrics[:0]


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
    for name in found.keys() & {"metrics", "curves"}:
        counted = with_error(with_pairs(found[name]))
        found[name] = per_judge(counted) if paired else counted
    return found


def whole_file(results: pd.DataFrame) -> pd.DataFrame:
    """The fits on all of a user's file, beside those on its folds."""
    return results[results["replicate"].isna()]


def stuck_on_whole_files(chains: pd.DataFrame) -> set[tuple[str, str]]:
    """The files and methods whose chain accepted no move."""
    stuck = whole_file(chains).query("acceptance_rate == 0")
    return set(zip(stuck["dataset"], stuck["method"], strict=True))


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
