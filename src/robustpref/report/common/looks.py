"""Each method's colour, marker and dashes, which tell the methods apart without colour too."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from robustpref.report.common.intervals import half_interval
from robustpref.report.common.variants import method_of

# Chosen to stay far apart under the three common kinds of colour blindness, the first six most.
COLOURS = [
    *("#33bbee", "#332288", "#aa3377", "#bbbbbb", "#666633", "#ffb000", "#785ef0"),
    *("#ee6677", "#ddcc77", "#000000", "#663333", "#0077bb", "#997700"),
]
_FOR_OWN_METHODS = (11, 9, 10, 12, 2, 1, 7, 6, 0, 5, 4, 8, 3)  # The strong colours first.
_MARKERS = "osv^DP<X>*phd"
_DASHES = [
    *[(4, 1.5), (12, 1), (1, 1), (6, 1.5, 1, 1.5), (2, 2), (8, 2), (3, 1, 1, 1, 1, 1)],
    *[(5, 3), (1, 2), (), (2, 1, 6, 1), (3, 3), (1, 3)],
]


class Looks:
    """For one experiment. The package's methods always look the same, and a user's take the looks
    that are left. A method keeps its colour under every setting."""

    def __init__(
        self, built_in: Iterable[str], contenders: Iterable[str], name: Callable[[str], str]
    ) -> None:
        contenders, built_in, self.name = [*contenders], [*built_in], name
        used = [*dict.fromkeys(map(method_of, contenders))]
        taken = {place for place, method in enumerate(built_in) if method in used}
        free = sorted(_FOR_OWN_METHODS, key=lambda k: (k in taken, k < len(built_in)))
        own = [method for method in used if method not in built_in]
        places = {method: k for k, method in enumerate(built_in)}
        places |= {method: free[k % len(free)] for k, method in enumerate(own)}
        self._looks: dict[str, dict[str, Any]] = {}
        for contender in dict.fromkeys([*contenders, *used]):
            place = places[method := method_of(contender)]
            later = sum(method_of(other) == method for other in self._looks) * (
                contender not in used
            )
            self._looks[contender] = {
                "color": COLOURS[place % len(COLOURS)],
                "marker": _MARKERS[(place + 8 * later) % len(_MARKERS)],
                "linestyle": (0, _DASHES[(place + 3 * later) % len(_DASHES)]),
                "markerfacecolor": "white" if later % 2 else COLOURS[place % len(COLOURS)],
                "markersize": 3.5,
                "markeredgewidth": 0.7,
                "linewidth": 1.1,
            }

    def __getitem__(self, contender: str) -> dict[str, Any]:
        return self._looks[contender]

    def add_legend(self, figure: Figure, contenders: Sequence[str]) -> None:
        lines = [Line2D([], [], **self[each]) for each in contenders]
        names = list(map(self.name, contenders))
        columns = 5 if max(map(len, names), default=0) < 16 else 3
        figure.legend(
            lines, names, loc="outside upper center", ncols=columns, frameon=False, handlelength=3.5
        )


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
    bands would cover each other. The lines move with them, unless their x must be `exact`."""
    spots, groups = np.unique(runs[x].astype(float)), runs.groupby("method", sort=False)
    span = np.ptp(spots) if len(spots) > 1 else 4
    room = min(0.5 * np.diff(spots).min(initial=span), 0.012 * span * len(groups))
    for place, (method, own) in enumerate(groups):
        means = own.groupby(x)[y].agg(mean="mean", half=margin).astype(float)
        at = means.index.to_numpy(float) + room * ((place + 0.5) / len(groups) - 0.5)
        axes.plot(means.index if exact else at, means["mean"], **looks[method])
        low, high = ((means["mean"] + side * means["half"]).clip(*bounds) for side in (-1, 1))
        axes.vlines(at, low, high, color=looks[method]["color"], linewidth=0.6)
