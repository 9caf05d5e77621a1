"""The effect of a method's setting that was swept."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from robustpref.pages.fitting import empty_figure, new_figure, side_by_side
from robustpref.pages.style import add_caption
from robustpref.pages.text import listed, plain
from robustpref.pipeline.report.common.intervals import half_interval
from robustpref.pipeline.report.common.looks import TOO_FEW, Looks, draw_means


def along(metrics: pd.DataFrame, axis: str, axes: Sequence[str]) -> pd.DataFrame:
    """The runs that depend on this axis, at the first value of any other that they depend on."""
    for other in axes:
        depends = metrics["variant"].str.contains(rf"(?:^|, ){other}=")
        if other == axis:
            metrics = metrics[depends]
        else:
            values = metrics[other].astype(object).map(_in_words)
            metrics = metrics[~depends | (values == next(iter(values[depends]), None))]
    return metrics


def setting_figure(
    panels: Mapping[str, pd.DataFrame],
    axis: str,
    metrics: Mapping[str, str],
    looks: Looks,
    margin: Callable[[pd.Series], float] = half_interval,
) -> Figure:
    """A row for each metric, by its label, and a column for each source of data. The runs are those
    that `along` gives."""
    if not panels:
        return empty_figure(f"No method that depends on {axis} has a result.")
    columns, shown = side_by_side(len(panels), 1.5), dict[str, None]()
    bands = ceil(len(panels) / columns)
    figure = new_figure(0.3 + 1.55 * len(metrics) * bands)
    grid = figure.subplots(len(metrics) * bands, columns, sharey="row", squeeze=False)
    for place, (title, runs) in enumerate(panels.items()):
        runs = runs.sort_values(axis, kind="stable") if runs[axis].dtype.kind in "if" else runs
        texts = runs[axis].astype(object).map(_in_words)
        values = [*texts.unique()]
        runs = runs.assign(place=texts.map(values.index))
        shown |= dict.fromkeys(runs["method"])
        own = grid[place // columns * len(metrics) :, place % columns]
        for axes, (metric, label) in zip(own, metrics.items(), strict=False):
            bounds = -1 if (runs[metric] < 0).any() else 0, 1
            draw_means(axes, runs, "place", metric, looks, bounds, margin)
            axes.set_xticks(range(len(values)), map(plain, values))
            axes.set(xlim=(-0.4, len(values) - 0.6), ylabel="" if place % columns else label)
        own[0].set_title(plain(title))
        own[len(metrics) - 1].set_xlabel(axis)
    for axes in (axes for axes in grid.flat if not axes.has_data()):
        axes.set_axis_off()
    looks.add_legend(figure, [*shown])
    add_caption(
        figure,
        f"{listed([*metrics.values()])} against {axis}, for the methods that depend on it.",
        looks.listing(shown),
        "Any other swept setting is at its first value. Means and 95% intervals over data sets or "
        "folds, which are the same at each value.",
        TOO_FEW if "correctness_pairs" in runs else "",
    )
    return figure


def _in_words(value: Any) -> str:
    return "null" if pd.isna(value) else f"{value:g}" if isinstance(value, float) else str(value)
