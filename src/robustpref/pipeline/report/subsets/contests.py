"""Which of the subsets' results are set against each other."""

from collections.abc import Iterator, Mapping

import pandas as pd

from robustpref.pipeline.report.common.contests import Contest, by_method
from robustpref.pipeline.report.subsets.labels import source_name
from robustpref.pipeline.report.subsets.selections import Grid, on_grid, per_judge
from robustpref.subsets.experiments.parameters import OF_JUDGE, PARAMETERS, SOURCE


def sources(metrics: pd.DataFrame, grid: Grid, paired: bool) -> dict[str, pd.DataFrame]:
    """By name: each plain setting of the generator, with its sizes pooled, and then each file."""
    found = {}
    if grid:
        runs = per_judge(on_grid(metrics, grid)) if paired else on_grid(metrics, grid)
        varied = [name for name in OF_JUDGE if len(grid[name]) > 1]
        for (generator, protocol, *values), own in runs.groupby([*SOURCE, *varied], sort=False):
            about = (f"{name} = {value:g}" for name, value in zip(varied, values, strict=True))
            found[", ".join([source_name(generator, protocol), *about])] = own
    return found | dict(iter(metrics[metrics["protocol"].isna()].groupby("dataset", sort=False)))


def within_sources(
    runs: Mapping[str, pd.DataFrame], tested: Mapping[str, bool], overlaps: Mapping[str, float]
) -> Iterator[Contest]:
    for name, own in runs.items():
        for metric, higher in tested.items():
            scores = by_method(own, [*PARAMETERS, "replicate"], metric)
            yield Contest(name, metric, scores, higher, overlaps.get(name, 0))


def across_data_sets(
    runs: Mapping[str, pd.DataFrame], tested: Mapping[str, bool], overlaps: Mapping[str, float]
) -> Iterator[Contest]:
    """Generated data sets are independent, so each counts. A file counts once, by its mean."""
    yield from within_sources({k: own for k, own in runs.items() if k not in overlaps}, tested, {})
    if len(files := [own for name, own in runs.items() if name in overlaps]) > 1:
        for metric, higher in tested.items():
            yield Contest("files", metric, by_method(pd.concat(files), ["dataset"], metric), higher)
