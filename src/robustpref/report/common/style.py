"""One look for every figure, a page wide."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import matplotlib as mpl
import seaborn as sns
from matplotlib.figure import Figure

from robustpref.files import atomic_write
from robustpref.names import some

PAGE_WIDTH = 7.0  # Inches.
_SIGNS = {
    r"\alpha": "α",
    r"\beta": "β",
    r"\delta": "δ",
    r"\eta": "η",
    r"\lambda": "λ",
    r"\succ": "≻",
    "_": "",
}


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


def add_caption(figure: Figure, *lines: str) -> None:
    """It is saved beside the image, as plain text. The lines are written as for Matplotlib."""
    parts = re.split(r"(?<!\\)\$", " ".join(filter(None, lines)))
    parts[1::2] = (
        re.sub(r"\\[a-z]+|_", lambda name: _SIGNS[name[0]], part) for part in parts[1::2]
    )
    figure.set_label("".join(parts).replace(r"\$", "$"))


def save_figures(paths: Iterable[Path], draw: Callable[[str], Figure], mark: str = "") -> list[str]:
    """Draw each by its file's name, once for all of its formats. A mark is written across it."""
    notes = []
    with print_style():
        for name, formats in groupby(paths, key=lambda path: path.stem):
            figure = draw(name)
            across = {"ha": "center", "va": "center", "rotation": 15, "size": 11, "weight": "bold"}
            figure.text(0.5, 0.5, mark, fontdict=across, color="firebrick", alpha=0.4)
            notes += save_figure(figure, formats)
    return notes


def save_figure(figure: Figure, paths: Iterable[Path]) -> list[str]:
    """Gives a note if the font lacks any letter."""
    lacking = set[str]()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        _save(figure, paths := list(paths))
    for warning in caught:
        if found := re.match(r"Glyph (\d+) .*missing from", str(warning.message)):
            lacking.add(chr(int(found[1])))
        elif "does not support" not in str(warning.message):  # The same, of a whole script.
            warnings.warn(warning.message, stacklevel=2)
    return [
        f"The font lacks some letters, which the figure {paths[0].stem} shows as boxes: "
        f"{some(sorted(lacking))}. Tables and pages show them."
    ] * bool(lacking)


def _save(figure: Figure, paths: Iterable[Path]) -> None:
    for path in paths:
        undated = {"CreationDate": None} if path.suffix == ".pdf" else None
        with atomic_write(path) as stream:
            if path.suffix == ".txt":
                stream.write(f"{figure.get_label()}\n".encode())
                continue
            figure.savefig(stream, format=path.suffix[1:], dpi=200, metadata=undated)
