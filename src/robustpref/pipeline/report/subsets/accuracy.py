"""Users' files side by side: each method's accuracy, and how `sparse` keeps to its error."""

from collections.abc import Mapping

import pandas as pd

OF_SPARSE = {"coverage": "Coverage of Sparse", "error": "Error of Sparse"}


def by_dataset(results: Mapping[str, pd.DataFrame], names: list[str]) -> pd.DataFrame:
    """A row per file, with a column of accuracies for each method that has probabilities."""
    curves, metrics = results["curves"], results["metrics"]
    forced = curves[(curves["dial"] == "coverage") & (curves["level"] == 1)]
    table = forced.groupby(["dataset", "method"], sort=False)["correctness"].mean().unstack()
    own = metrics[metrics["method"] == "sparse"].groupby("dataset")
    coverage, error = own["prediction_rate"].mean(), 1 - own["correctness"].mean()
    return table.assign(coverage=coverage, error=error).reindex(names).astype(float)
