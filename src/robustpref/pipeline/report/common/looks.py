"""Each method's colour, marker and dashes, which tell the methods apart without colour too."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from robustpref.pages.fitting import add_legend
from robustpref.pages.text import plain
from robustpref.pipeline.report.common.intervals import LEAST_PAIRS, half_interval, mean_share
from robustpref.pipeline.report.common.variants import method_of, named

# Chosen to stay far apart under the three common kinds of colour blindness, the first six most.
COLOURS = [
    *("#33bbee", "#332288", "#aa3377", "#bbbbbb", "#666633", "#ffb000", "#785ef0"),
    *("#ee6677", "#ddcc77", "#000000", "#663333"),
]
_MARKERS = "osv^DP<X>*p"
# A user's methods have colours that none of ours has, and marks of bare strokes.
_OWN_COLOURS = ["#0077bb", "#997700", "#009988", "#cc3311", "#117733", "#ee7733"]
_OWN_MARKERS = "x+1234|"
_DASHES = [
    *[(4, 1.5), (12, 1), (1, 1), (6, 1.5, 1, 1.5), (2, 2), (8, 2), (3, 1, 1, 1, 1, 1)],
    *[(5, 3), (1, 2), (), (2, 1, 6, 1), (3, 3), (1, 3)],
]
TOO_FEW = f"A point is left out if it rests on the equivalent of under {LEAST_PAIRS} test pairs."


class Looks:
    """For one experiment. The package's methods always look the same, and a method keeps its colour
    under every setting. `labels` are those of the package's, and `names` and `methods` the user's
    choice of what to call and to show."""

    def __init__(
        self,
        labels: Mapping[str, str],
        contenders: Iterable[str],
        names: Mapping[str, str] | None = None,
        methods: Sequence[str] = (),
    ) -> None:
        self._labels = {**labels, **{key: plain(name) for key, name in (names or {}).items()}}
        self._methods, contenders = methods, [*contenders]
        used = [*dict.fromkeys(map(method_of, contenders))]
        order = [*labels, *(method for method in used if method not in labels)]
        self._looks: dict[str, dict[str, Any]] = {}
        for contender in dict.fromkeys([*contenders, *used]):
            method = method_of(contender)
            later = 0 if contender in used else [*map(method_of, self._looks)].count(method)
            self._looks[contender] = _look(order.index(method), len(labels), later)

    def __getitem__(self, contender: str) -> dict[str, Any]:
        return self._looks[contender]

    def name(self, contender: str) -> str:
        return named(contender, self._labels)

    def listing(self, contenders: Iterable[str]) -> str:
        """For a caption."""
        return f"Shown: {'; '.join(map(self.name, dict.fromkeys(contenders)))}."

    def shown(self, runs: pd.DataFrame) -> pd.DataFrame:
        """Those of the chosen methods. Where there are none, the choice was about other figures."""
        chosen = runs["method"].map(method_of).isin(self._methods)
        return runs[chosen] if chosen.any() else runs

    def add_legend(self, figure: Figure, contenders: Sequence[str]) -> None:
        lines = [Line2D([], [], **self[each]) for each in contenders]
        add_legend(figure, lines, list(map(self.name, contenders)))


def _look(place: int, n_ours: int, later: int) -> dict[str, Any]:
    """`later` counts the same method's earlier settings."""
    own = place >= n_ours
    colours, markers = (_OWN_COLOURS, _OWN_MARKERS) if own else (COLOURS, _MARKERS)
    among = place - n_ours if own else place
    return {
        "color": (colour := colours[among % len(colours)]),
        "marker": markers[(among + 8 * later) % len(markers)],
        "linestyle": (0, _DASHES[(place + 3 * later) % len(_DASHES)]),
        "markerfacecolor": "white" if later % 2 else colour,
        "markersize": 5.5 if own else 3.5,
        "markeredgewidth": 1.1 if own else 0.7,
        "linewidth": 1.1,
    }


def in_greys(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """For the curves of one method, since each colour stands for a method of its own."""
    return {
        name: {
            "label": name,
            "color": str(0.6 * place / (place + 1)),
            "marker": _MARKERS[place % len(_MARKERS)],
            "linestyle": (0, _DASHES[(place - 1) % len(_DASHES)] if place else ()),
            "markersize": 3.5,
        }
        for place, name in enumerate(names)
    }


def draw_means(
    axes: Axes,
    runs: pd.DataFrame,
    x: str,
    y: str,
    looks: Looks | Mapping[str, dict[str, Any]],
    bounds: tuple[float, float] = (0, 1),
    margin: Callable[[pd.Series], float] = half_interval,
    exact: bool = False,
) -> None:
    """A line per method, with a bar for each mean's interval. The bars stand side by side, where
    bands would cover each other. The lines move with them, unless their x must be `exact`. A share
    whose pairs are counted gets an interval for shares, and no point where they are too few."""
    spots, groups = np.unique(runs[x].astype(float)), runs.groupby("method", sort=False)
    span = np.ptp(spots) if len(spots) > 1 else 4
    room = min(0.5 * np.diff(spots).min(initial=span), 0.012 * span * len(groups))
    for place, (method, own) in enumerate(groups):
        if f"{y}_pairs" in own:
            means = _shares(own, x, y)
        else:
            means = own.groupby(x)[y].agg(mean="mean", half=margin).astype(float)
            for end, side in (("low", -1), ("high", 1)):
                means[end] = (means["mean"] + side * means["half"]).clip(*bounds)
        at = means.index.to_numpy(float) + room * ((place + 0.5) / len(groups) - 0.5)
        axes.plot(means.index if exact else at, means["mean"], **looks[method])
        axes.vlines(at, means["low"], means["high"], color=looks[method]["color"], linewidth=0.6)


def _shares(runs: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    found = {value: mean_share(own[y], own[f"{y}_pairs"]) for value, own in runs.groupby(x)}
    means = pd.DataFrame(found.values(), index=[*found])
    return means[[each.is_enough for each in found.values()]].reindex(means.index)
