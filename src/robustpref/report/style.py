"""One look for every figure: a page wide, with marks that tell methods apart without colour."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from robustpref.files import atomic_write
from robustpref.report.labels import METHODS, method_name

PAGE_WIDTH = 7.0  # Inches.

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


@contextmanager
def print_style() -> Iterator[None]:
    with (
        sns.axes_style("whitegrid", {"grid.color": "0.92"}),
        sns.plotting_context("paper", font_scale=0.9),
        mpl.rc_context({"pdf.fonttype": 42, "font.family": "DejaVu Sans"}),  # No Type 3 fonts.
    ):
        yield


def new_figure(height: float) -> Figure:
    return Figure(figsize=(PAGE_WIDTH, height), layout="constrained")


def add_legend(figure: Figure, looks: Looks) -> None:
    lines = [
        Line2D([], [], color=looks.colours[m], marker=looks.markers[m], dashes=looks.dashes[m])
        for m in looks.methods
    ]
    names = list(map(method_name, looks.methods))
    figure.legend(lines, names, loc="outside upper center", ncols=3, frameon=False, handlelength=4)


def add_footnote(figure: Figure, *lines: str) -> None:
    wrapped = (textwrap.fill(line, 135, break_long_words=False) for line in lines if line)
    figure.supxlabel("\n".join(wrapped), fontsize=7, color="0.3")


def plain(text: str) -> str:
    """Users' text, which Matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")


def save_figures(paths: Iterable[Path], draw: Callable[[str], Figure], mark: str = "") -> None:
    """Draw each by its file's name, once for all of its formats. A mark is written across it."""
    with print_style():
        for name, formats in groupby(paths, key=lambda path: path.stem):
            figure = draw(name)
            across = {"ha": "center", "va": "center", "rotation": 15, "size": 11, "weight": "bold"}
            figure.text(0.5, 0.5, mark, fontdict=across, color="firebrick", alpha=0.4)
            save_figure(figure, formats)


def save_figure(figure: Figure, paths: Iterable[Path]) -> None:
    for path in paths:
        undated = {"CreationDate": None} if path.suffix == ".pdf" else None
        with atomic_write(path) as stream:
            figure.savefig(stream, format=path.suffix[1:], dpi=200, metadata=undated)
