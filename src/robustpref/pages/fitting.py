"""Panels, legends and labels that fit the figure's width, whatever that and the font's size are."""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.text import Text

PAGE_WIDTH, FONT_SIZE = 7.0, 9.0  # Inches and points. Sizes in the code are for these.


def room() -> float:
    """The figure's width, in inches at the usual size of font."""
    return float(mpl.rcParams["figure.figsize"][0] * FONT_SIZE / mpl.rcParams["font.size"])


def side_by_side(panels: int, inches: float) -> int:
    """How many of them fit into a row, if each needs that much."""
    return max(1, min(panels, int(room() // inches)))


def new_figure(height: float) -> Figure:
    width = mpl.rcParams["figure.figsize"][0]
    return Figure(figsize=(width, height * width / room()), layout="constrained")


def row_or_column(panels: int, inches: float, height: float, **shared: Any) -> tuple[Figure, Any]:
    """In a row if each panel then gets that width. A column's panels are flatter."""
    if side_by_side(panels, inches) == panels:
        figure = new_figure(height)
        return figure, figure.subplots(1, panels, squeeze=False, **shared)[0]
    figure = new_figure(0.4 + panels * 0.65 * height)
    return figure, figure.subplots(panels, 1, **shared)


def empty_figure(why: str) -> Figure:
    figure = new_figure(0.6)
    figure.text(0.5, 0.5, why, ha="center", va="center", wrap=True)
    figure.set_label(why)
    return figure


def add_legend(figure: Figure, handles: Sequence[Any], names: Sequence[str]) -> None:
    """Above the panels, in as few rows as fit. The figure grows by its height."""
    usual: Any = {"loc": "outside upper center", "frameon": False, "columnspacing": 1.2}
    for rows in range(1, len(names) + 1):
        legend = figure.legend(
            handles, names, ncols=-(-len(names) // rows), handlelength=3, **usual
        )
        if (box := legend.get_window_extent()).width <= figure.bbox.width or rows == len(names):
            figure.set_figheight(figure.get_figheight() + box.height / figure.dpi)
            return
        legend.remove()


def wrap_labels(figure: Figure) -> None:
    """Break the titles and the axes' labels that are longer than their panels."""
    if room() < PAGE_WIDTH:  # A rough layout will do where there is room to spare.
        figure.draw_without_rendering()
    for axes in figure.axes:
        _wrap(axes.title, 1.05 * axes.bbox.width, "width")
        _wrap(axes.xaxis.label, axes.bbox.width, "width")
        _wrap(axes.yaxis.label, 1.3 * axes.bbox.height, "height")


def _wrap(label: Text, most: float, along: str) -> None:
    lines = label.get_text().split("\n")
    for letters in range(max(map(len, lines)) - 1, 5, -2):
        if getattr(label.get_window_extent(), along) <= most:
            return
        label.set_text("\n".join(textwrap.fill(x, letters, break_long_words=False) for x in lines))
