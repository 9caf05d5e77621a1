"""One look for every figure, a page wide."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure

from robustpref.files import atomic_write

PAGE_WIDTH = 7.0  # Inches.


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
