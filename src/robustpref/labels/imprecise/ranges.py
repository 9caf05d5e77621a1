"""The least and the greatest value of each strength over a β-cut.

The cut is convex in the log-strengths, and the log of a normalised strength is concave in them. So
the greatest is a convex program. The least can have a local optimum per rival label, and is the
best of several starts.
"""

import numpy as np
from scipy.optimize import minimize

from robustpref.core.arrays import Bools, Floats
from robustpref.core.errors import SolverError
from robustpref.labels.packed import Packed
from robustpref.labels.pl import likelihood, optima
from robustpref.labels.pl.distribution import to_strengths
from robustpref.labels.pl.newton import laplacian

_RIVALS = 4
_OUTWARD = 1e-7  # Bounds are widened by this share, so that the solver's error orders no pair.


def strength_ranges(data: Packed, n: int, beta: float) -> tuple[Floats, Floats]:
    lower, upper = np.zeros(n), np.ones(n)
    if beta == 0:
        return lower, upper
    reach, theta, peaks = optima.supremum(data, n)
    depth = -np.log(beta)
    whole = _Cut(data, np.ones(n, bool), peaks, depth) if depth else None
    for k in range(n):
        # At no cost, labels that never lead to k can vanish, and those that k never leads to can
        # take everything.
        above, leads_all = reach[:, k], reach[k].all()
        if whole is None:
            share = to_strengths(theta[above])[above[:k].sum()] if reach[k, above].all() else 0
            lower[k], upper[k] = share * leads_all, share
            continue
        if above.sum() > 1:
            cut = whole if above.all() else _Cut(data, above, peaks, depth)
            upper[k] = cut.greatest(above[:k].sum())
        if leads_all:
            lower[k] = whole.least(k)
    return lower, upper


class _Cut:
    """Over some labels, in coordinates in which it is roughly a unit ball around the estimate."""

    def __init__(self, data: Packed, labels: Bools, peaks: Floats, depth: float) -> None:
        self._n = n = int(labels.sum())
        nodes = np.where(labels, np.cumsum(labels) - 1, -1)
        self._data = likelihood.select(data, np.arange(len(data.weights)), data.weights, nodes)
        self._peak, self._depth = peaks[labels].sum(), depth
        self._centre, coupling = optima.estimate(self._data, n)[0], np.empty((n, n))
        likelihood.evaluate(self._data, self._centre, np.empty(n), coupling)
        values, vectors = np.linalg.eigh(laplacian(coupling) / depth + np.eye(n) / max(depth, 1))
        self._axes = vectors / np.sqrt(values)
        self._tolerance = 1e-9 + 1e-13 * abs(self._peak) / depth  # The likelihood's own rounding.

    def greatest(self, k: int) -> float:
        return self._extreme(k, -1, [np.zeros(self._n)])

    def least(self, k: int) -> float:
        edges = [self._edge(self._axes[m] - self._axes[k]) for m in range(self._n) if m != k]
        edges.sort(key=lambda x: self._log_share(x, k))
        return self._extreme(k, 1, [np.zeros(self._n), *edges[:_RIVALS]])

    def _edge(self, direction: Floats) -> Floats:
        point = direction / np.linalg.norm(direction)
        for _ in range(20):
            if self._room(1.5 * point)[0] < 0:
                break
            point = 1.5 * point
        return point

    def _room(self, x: Floats) -> tuple[float, Floats]:
        """1 at the supremum and 0 on the cut's edge, with its gradient."""
        gradient = np.empty(self._n)
        theta = self._centre + self._axes @ x
        value = likelihood.evaluate(self._data, theta, gradient, np.empty((0, 0)))
        return 1 + (value - self._peak) / self._depth, gradient @ self._axes / self._depth

    def _log_share(self, x: Floats, k: int) -> float:
        theta = self._centre + self._axes @ x
        return theta[k] - np.logaddexp.reduce(theta)

    def _extreme(self, k: int, sign: int, starts: list[Floats]) -> float:
        # The log-odds, unlike the share, do not flatten out near 1.
        def odds(x: Floats) -> tuple[float, Floats]:
            theta = self._centre + self._axes @ x
            others = np.where(np.arange(self._n) == k, -np.inf, theta)
            total = np.logaddexp.reduce(others)
            return theta[k] - total, self._axes[k] - np.exp(others - total) @ self._axes

        scale = sign / np.linalg.norm(odds(starts[0])[1])
        inside = {
            "type": "ineq",
            "fun": lambda x: self._room(x)[0],
            "jac": lambda x: self._room(x)[1],
        }
        found = []
        for start in starts:
            result = minimize(
                lambda x: tuple(scale * part for part in odds(x)),
                start,
                jac=True,
                method="SLSQP",
                constraints=inside,
                options={"ftol": self._tolerance, "maxiter": 1_000},
            )
            if result.success and abs(self._room(result.x)[0]) < 1e3 * self._tolerance:
                found.append(sign * self._log_share(result.x, k))
        if not found:
            raise SolverError("the search for a strength's range over the cut did not converge")
        return min(float(np.exp(sign * (min(found) - _OUTWARD))), 1)
