"""Davidson's model (JASA 65, 1970): in a pair, a tie is an outcome with the weight δ·√(v_k·v_m)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csgraph
from scipy.special import log_softmax

from robustpref.core.arrays import Bools, Floats
from robustpref.core.errors import InputError
from robustpref.labels.packed import Packed
from robustpref.labels.pl.newton import RIDGE, maximise


@dataclass(frozen=True)
class Davidson:
    theta: Floats
    delta: float
    log_likelihood: float
    information: Floats  # Of θ and then log δ, without the penalty.
    together: Bools  # [k, m] when the data keep the two labels' ratio finite.


def fit_davidson(data: Packed, n: int) -> Davidson:
    """For data with at least one tie and one win."""
    wins, ties = outcomes(data, n)
    first, second = np.nonzero(np.triu(wins + wins.T + ties))
    counts = np.column_stack([wins[first, second], wins[second, first], ties[first, second]])
    # Each pair's three scores are linear in its two log-strengths and log δ.
    design = np.array([[1, 0, 0], [0, 1, 0], [0.5, 0.5, 1]])
    places = np.column_stack([first, second, np.full(len(first), n)])
    cells = tuple(
        index.ravel() for index in np.broadcast_arrays(places[..., None], places[:, None])
    )

    def likelihood(point: Floats) -> tuple[float, Floats, Floats]:
        logs = log_softmax(point[places] @ design.T, axis=1)
        expected = counts.sum(axis=1, keepdims=True) * np.exp(logs)
        gradient = np.bincount(places.ravel(), ((counts - expected) @ design).ravel(), n + 1)
        spread = design - (np.exp(logs) @ design)[:, None]
        blocks = np.einsum("po,poi,poj->pij", expected, spread, spread)
        information = coo_array((blocks.ravel(), cells), shape=(n + 1, n + 1)).toarray()
        return float((counts * logs).sum()), gradient.astype(float), information

    together = _together(wins, ties)
    penalty = np.zeros((n + 1, n + 1))
    # With a finite maximum this only centres θ, to which the likelihood is indifferent.
    penalty[:n, :n] = counts.sum() / n**2 if together.all() else RIDGE * np.eye(n)

    def objective(point: Floats) -> tuple[float, Floats, Floats]:
        value, gradient, information = likelihood(point)
        pull = penalty @ point
        return value - float(point @ pull) / 2, gradient - pull, information + penalty

    point, _, _ = maximise(objective, np.zeros(n + 1))
    value, _, information = likelihood(point)
    return Davidson(point[:n], float(np.exp(point[n])), value, information, together)


def outcomes(data: Packed, n: int) -> tuple[Floats, Floats]:
    """[k, m]: how often k beat m, and how often the two tied."""
    sizes = np.diff(data.starts)
    if (sizes > 2).any():
        row = np.argmax(sizes > 2)
        raise InputError(
            f"Davidson's model is for pairs, but ranking {row} has {sizes[row]} labels"
        )
    entries = data.starts[:-1][sizes == 2]
    counts = np.zeros((2, n, n))
    tied = (data.levels[entries] < 0).astype(int)
    place = (tied, data.labels[entries], data.labels[entries + 1])
    np.add.at(counts, place, data.weights[sizes == 2])
    return counts[0], counts[1] + counts[1].T


def _together(wins: Floats, ties: Floats) -> Bools:
    """δ and every gap can also grow together, unless some cycle has more wins than ties."""
    try:
        csgraph.floyd_warshall(np.where(wins > 0, -1.0, np.sign(ties)))
    except csgraph.NegativeCycleError:
        _, component = csgraph.connected_components(wins + ties > 0, connection="strong")
        return component[:, None] == component
    return np.eye(len(wins), dtype=bool)
