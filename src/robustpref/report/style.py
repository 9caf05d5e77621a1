"""One look for every figure: a page wide, with marks that tell methods apart without colour."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from robustpref.files import atomic_write
from robustpref.report.labels import METHODS

PAGE_WIDTH = 7.0  # Inches.

_PALETTE = sns.color_palette("colorblind")
COLOURS = dict(zip(METHODS, [_PALETTE[i] for i in (9, 0, 4, 7, 2, 1)], strict=True))
MARKERS = dict(zip(METHODS, "osv^DP", strict=True))
DASHES = dict(zip(METHODS, [(4, 1.5), (), (1, 1), (6, 1.5, 1, 1.5), (2, 2), (8, 2)], strict=True))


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


def add_legend(figure: Figure, methods: Sequence[str]) -> None:
    lines = [Line2D([], [], color=COLOURS[m], marker=MARKERS[m], dashes=DASHES[m]) for m in methods]
    names = [METHODS[method] for method in methods]
    figure.legend(lines, names, loc="outside upper center", ncols=3, frameon=False, handlelength=4)


def add_footnote(figure: Figure, *lines: str) -> None:
    wrapped = (textwrap.fill(line, 135, break_long_words=False) for line in lines if line)
    figure.supxlabel("\n".join(wrapped), fontsize=7, color="0.3")


def plain(text: str) -> str:
    """Users' text, which Matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")


def save_figure(figure: Figure, paths: Iterable[Path]) -> None:
    for path in paths:
        undated = {"CreationDate": None} if path.suffix == ".pdf" else None
        with atomic_write(path) as stream:
            figure.savefig(stream, format=path.suffix[1:], dpi=200, metadata=undated)
