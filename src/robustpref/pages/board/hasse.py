"""A partial order as a Hasse diagram."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from robustpref.core.arrays import Bools, Floats
from robustpref.pages.hasse_layout import lay_out
from robustpref.pages.text import plain

_LETTERS_A_LINE = 18


def hasse_diagram(order: Bools, labels: Sequence[str], strengths: Floats, title: str) -> Figure:
    texts = [textwrap.fill(label, _LETTERS_A_LINE) for label in labels]
    letters = max(len(line) for text in texts for line in text.split("\n"))
    lines = 1 + max(text.count("\n") + 1 for text in texts)
    width = 0.35 + 0.075 * max(letters, 7)  # Inches.
    levels, paths, x = lay_out(order, width, 0.15, strengths)
    y = -np.array(levels) * (0.45 + 0.15 * lines)
    half, bottom = max(np.abs(x).max() + width / 2, 2.2), y.min() - 0.1 * lines - 0.1
    top = 0.1 * lines + 0.55
    figure = Figure(figsize=(2 * half, top - bottom))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-half, half), ylim=(bottom, top))
    axes.set_axis_off()
    axes.text(0, top - 0.08, title, ha="center", va="top", fontsize=8)
    clear = 0.07 * lines + 0.03  # An edge leaves from under a box, so it crosses no neighbour.
    for path in paths:
        ends = [(x[node], y[node] + side * clear) for node in path for side in (1, -1)]
        points = [(x[path[0]], y[path[0]]), *ends[1:-1], (x[path[-1]], y[path[-1]])]
        axes.plot(*zip(*points, strict=True), color="0.45", linewidth=0.9)
    box = {"boxstyle": "round,pad=0.35", "facecolor": "#eaf2f8", "edgecolor": "#0173b2"}
    for k, text in enumerate(texts):
        shown = f"{plain(text)}\n{strengths[k]:.3g}"
        axes.text(x[k], y[k], shown, ha="center", va="center", fontsize=8, bbox=box)
    return figure
