"""Two leagues may each have many voters, and yet be joined by one.

The fit then follows that voter's taste, and leaves no residual to show it. So a gap across such a
divide is known from as many units as cross it, however many votes they cast.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.labels.codes import Codes
from robustpref.labels.packed import Packed
from robustpref.labels.pl.newton import laplacian

_MOST = 64
_THIN = 0.8  # Of the meetings that random pairs would have across a cut.


class Divide(NamedTuple):
    side: Bools  # The labels on one side.
    overlap: float  # The chance that two rankings across it share a unit.


def divides(data: Packed, units: Codes, islands: Ints) -> tuple[Divide, ...]:
    sizes, n = np.diff(data.starts), len(islands)
    listed = csr_array((np.ones(len(data.labels)), data.labels, data.starts), (len(sizes), n))
    # Each unit has one say, so that a busy voter cannot pass for a wide bridge.
    says = data.weights / np.bincount(units, data.weights)[units] / sizes**2
    meetings = (listed.T @ (listed * says[:, None]).tocsr()).toarray()
    np.fill_diagonal(meetings, 0)
    found = []
    for side in islice(_sides(meetings, islands), _MOST):
        inside = listed @ side
        crossings = np.bincount(units, data.weights * inside * (sizes - inside) / (sizes - 1))
        found.append(Divide(side, crossings @ crossings / crossings.sum() ** 2))
    return tuple(found)


def _sides(meetings: Floats, islands: Ints) -> Iterator[Bools]:
    """Groups of labels that seldom meet the rest, by halving each group where it is thinnest."""
    groups = deque(np.flatnonzero(islands == island) for island in np.unique(islands))
    while groups:
        if len(group := groups.popleft()) > 2:
            for half in _halves(meetings[np.ix_(group, group)]):
                groups.append(group[half])
                yield np.isin(np.arange(len(islands)), group[half])


def _halves(meetings: Floats) -> list[Ints]:
    """Shi and Malik's normalised cut, if it is thin."""
    degrees = meetings.sum(axis=0)
    if not degrees.all():
        return [np.flatnonzero(degrees)] if degrees.any() else []
    roots = np.sqrt(degrees)
    # With the constant direction lifted out of the way, the first one is the slowest to mix.
    lifted = (
        laplacian(meetings) / np.outer(roots, roots) + 3 * np.outer(roots, roots) / degrees.sum()
    )
    order = np.argsort(np.linalg.eigh(lifted)[1][:, 0] / roots, kind="stable")
    volumes = np.cumsum(degrees[order])[:-1]
    across = volumes - 2 * np.cumsum(np.tril(meetings[np.ix_(order, order)]).sum(axis=1))[:-1]
    thinness = across / volumes + across / np.cumsum(degrees[order][::-1])[-2::-1]
    return np.split(order, [thinness.argmin() + 1]) if thinness.min() < _THIN else []
