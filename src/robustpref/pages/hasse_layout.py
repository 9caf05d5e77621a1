"""Where the nodes and edges of a Hasse diagram go."""

from itertools import pairwise

import numpy as np

from robustpref.core.arrays import Bools, Floats
from robustpref.labels.orders import covers, depths

_SWEEPS = 8


def lay_out(
    order: Bools, node_width: float, edge_width: float, strengths: Floats
) -> tuple[list[int], list[list[int]], Floats]:
    """Each node's level, each edge's nodes, and each node's x. Added nodes only route edges."""
    levels, paths = _routes(order)
    widths = np.where(np.arange(len(levels)) < len(order), node_width, edge_width)
    return levels, paths, _spread(levels, paths, widths, strengths)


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
