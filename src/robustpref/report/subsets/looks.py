"""Each method's colour, marker and dashes, which tell the methods apart without colour too."""

from collections.abc import Sequence

import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from robustpref.report.subsets.labels import METHODS, method_name

_COLOURS = [
    *(sns.color_palette("colorblind")[i] for i in (9, 0, 4, 7, 2, 1, 5, 3)),
    *sns.color_palette(["#7a6fd0", "#000000", "#8b0000", "#6b8e23", "#e377c2"]),
]
_MARKERS = "osv^DP<X>*phd"
_DASHES = [
    *[(4, 1.5), (12, 1), (1, 1), (6, 1.5, 1, 1.5), (2, 2), (8, 2), (3, 1, 1, 1, 1, 1)],
    *[(5, 3), (1, 2), (), (2, 1, 6, 1), (3, 3), (1, 3)],
]


class Looks:
    """The package's methods always look the same, and a user's take the looks that are left."""

    def __init__(self, methods: Sequence[str]) -> None:
        places = {method: i for i, method in enumerate(dict.fromkeys([*METHODS, *methods]))}
        self.methods = list(methods)
        self.colours = {m: _COLOURS[places[m] % len(_COLOURS)] for m in methods}
        self.markers = {m: _MARKERS[places[m] % len(_MARKERS)] for m in methods}
        self.dashes = {m: _DASHES[places[m] % len(_DASHES)] for m in methods}


def add_legend(figure: Figure, looks: Looks) -> None:
    lines = [
        Line2D([], [], color=looks.colours[m], marker=looks.markers[m], dashes=looks.dashes[m])
        for m in looks.methods
    ]
    names = list(map(method_name, looks.methods))
    figure.legend(lines, names, loc="outside upper center", ncols=3, frameon=False, handlelength=4)
