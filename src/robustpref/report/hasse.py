"""A partial order as a Hasse diagram."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from robustpref.arrays import Bools, Floats
from robustpref.rankings.orders import covers, depths
from robustpref.report.style import plain

_SWEEPS = 8
_LETTERS_A_LINE = 18


def hasse_diagram(order: Bools, labels: Sequence[str], strengths: Floats, title: str) -> Figure:
    levels, paths = _routes(order)
    texts = [textwrap.fill(label, _LETTERS_A_LINE) for label in labels]
    letters = max(len(line) for text in texts for line in text.split("\n"))
    lines = 1 + max(text.count("\n") + 1 for text in texts)
    widths = np.full(len(levels), 0.15)  # Inches; the nodes past the labels only route edges.
    widths[: len(labels)] = 0.35 + 0.075 * max(letters, 7)
    x = _spread(levels, paths, widths, strengths)
    y = -np.array(levels) * (0.45 + 0.15 * lines)
    half, bottom = max((np.abs(x) + widths / 2).max(), 2.2), y.min() - 0.1 * lines - 0.1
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


def _routes(order: Bools) -> tuple[list[int], list[list[int]]]:
    """Each node's level, and each edge's nodes: one is added on every level that it passes."""
    levels, paths = depths(order).tolist(), []
    for k, m in np.argwhere(covers(order)).tolist():
        passed = range(levels[k] + 1, levels[m])
        paths.append([k, *range(len(levels), len(levels) + len(passed)), m])
        levels += passed
    return levels, paths


def _spread(levels: list[int], paths: list[list[int]], widths: Floats, strengths: Floats) -> Floats:
    """Sort each level by its neighbours' mean place, down and then up (Sugiyama's heuristic)."""
    above: list[list[int]] = [[] for _ in levels]
    below: list[list[int]] = [[] for _ in levels]
    for upper, lower in (edge for path in paths for edge in pairwise(path)):
        above[lower].append(upper)
        below[upper].append(lower)
    rows = [np.flatnonzero(np.equal(levels, level)) for level in range(max(levels) + 1)]
    x = np.zeros(len(levels))
    x[: len(strengths)] = -strengths
    for sweep in range(_SWEEPS + 1):
        neighbours = below if sweep % 2 else above
        for row in rows[::-1] if sweep % 2 else rows:
            wanted = [x[neighbours[node] or [node]].mean() for node in row.tolist()]
            placed = row[np.lexsort((x[row], wanted))]
            x[placed] = np.cumsum(widths[placed]) - widths[placed] / 2 - widths[placed].sum() / 2
    return x
