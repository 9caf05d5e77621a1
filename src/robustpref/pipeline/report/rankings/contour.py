"""The contour likelihood on the simplex of three strengths, with the slides' two cuts."""

from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from robustpref.core.arrays import Floats
from robustpref.labels.data import Rankings
from robustpref.labels.imprecise.cuts import contour_likelihood, likelihood_cut, sampled_cut
from robustpref.labels.pl.fitting import fit_plackett_luce
from robustpref.pages.fitting import add_legend, row_or_column
from robustpref.pages.style import add_caption

_CORNERS = np.array([[0.5, np.sqrt(0.75)], [0, 0], [1, 0]])
_CUTS: dict[float, tuple[str, Any]] = {0.9: ("#d55e00", "solid"), 0.5: ("black", "dashed")}
_STEPS = 150


def contour_figure() -> Figure:
    data = Rankings.from_orderings([[2, 1, 3], [1, 3, 2]], weights=[3, 2])
    grid = np.array(
        [(i, j, _STEPS - i - j) for i in range(_STEPS + 1) for j in range(_STEPS + 1 - i)]
    )
    grid = np.maximum(grid / _STEPS, 1e-9)
    draws = sampled_cut(data, 0).strengths[1:]
    surface = (*(grid @ _CORNERS).T, contour_likelihood(data, grid))

    figure, (exact, sampled) = row_or_column(2, 2.5, 3.3)
    shades = {"cmap": "Blues", "vmin": 0, "vmax": 1.25}
    filled = exact.tricontourf(*surface, levels=np.linspace(0, 1, 11), **shades)
    outline = {"edgecolors": "0.4", "linewidths": 0.3}
    sampled.scatter(
        *(draws @ _CORNERS).T, c=contour_likelihood(data, draws), s=14, **shades, **outline
    )
    for axes, title in ((exact, "Exact"), (sampled, f"{len(draws)} Dirichlet draws")):
        for beta, (colour, style) in _CUTS.items():
            axes.tricontour(
                *surface, levels=[beta], colors=colour, linestyles=style, linewidths=1.2
            )
        _simplex(axes, fit_plackett_luce(data).strengths, title)
    figure.colorbar(filled, ax=[exact, sampled], shrink=0.75, label="Contour likelihood")
    lines = [Line2D([], [], color=colour, linestyle=style) for colour, style in _CUTS.values()]
    names = [_describe(data, beta) for beta in _CUTS]
    add_legend(figure, lines, names)
    add_caption(
        figure,
        "The contour likelihood of three strengths, with two cuts.",
        r"A made-up example: $\lambda_2 \succ \lambda_1 \succ \lambda_3$ three times, "
        r"$\lambda_1 \succ \lambda_3 \succ \lambda_2$ twice.",
        "The star is the maximum. Two strengths are equal along each dotted line, and a cut that "
        "crosses it leaves that pair undecided.",
    )
    return figure


def _describe(data: Rankings, beta: float) -> str:
    pairs = np.argwhere(likelihood_cut(data, beta)) + 1
    return rf"$\beta$ = {beta}: " + ", ".join(rf"$\lambda_{k} \succ \lambda_{m}$" for k, m in pairs)


def _simplex(axes: Axes, estimate: Floats, title: str) -> None:
    axes.fill(*_CORNERS.T, fill=False, edgecolor="0.3", linewidth=0.8)
    for k, m in combinations(range(3), 2):
        ends = np.array([_CORNERS[3 - k - m], (_CORNERS[k] + _CORNERS[m]) / 2])
        axes.plot(*ends.T, color="0.3", linestyle="dotted", linewidth=0.8)
    for k, corner in enumerate(_CORNERS):
        axes.text(corner[0], corner[1] + (-0.06 if k else 0.04), f"$v_{k + 1} = 1$", ha="center")
    axes.plot(*(estimate @ _CORNERS), marker="*", color="white", markeredgecolor="black", ms=9)
    axes.set(aspect="equal", title=title, xlim=(-0.08, 1.08), ylim=(-0.08, 0.98))
    axes.set_axis_off()
