"""Critical β: [k, m] is the highest contour likelihood at which m is at least as strong as k.

So k beats m throughout the β-cut exactly when β is above it, and one matrix holds every cut.
"""

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.labels.packed import Packed, entry_rows

# One ranking a ≻ b has a critical β of exactly 1/2, and rounding must not settle that cut.
ROUNDING = 1 + 1e-9
_CONCENTRATIONS = (1, 10)


def order_at(critical: Floats, beta: float) -> Bools:
    return critical * ROUNDING < beta


def dirichlet_draws(theta: Floats, draws: int, seed: int) -> Floats:
    """Log-strengths: θ itself, then draws from Dirichlet(v) and Dirichlet(10·v) in turn."""
    rng = np.random.default_rng(seed)
    strengths = np.exp(theta - np.logaddexp.reduce(theta))
    shapes = np.resize(_CONCENTRATIONS, (draws, 1)) * np.maximum(strengths, 1e-100)
    # Gamma(a) is Gamma(a + 1)·U^(1/a). Taken as a logarithm, it never underflows to zero.
    logs = np.log(rng.standard_gamma(shapes + 1)) - rng.standard_exponential(shapes.shape) / shapes
    return np.vstack([theta, logs - logs.max(axis=1, keepdims=True)])


def sampled_critical(thetas: Floats, contours: Floats) -> Floats:
    """Over these points only. The first is the estimate, which belongs to every cut."""
    critical = (thetas[0][:, None] <= thetas[0] + 1e-8).astype(float)
    for start in range(0, len(thetas), 200):  # In pieces, to bound the memory.
        piece = slice(start, start + 200)
        reverses = thetas[piece, :, None] <= thetas[piece, None, :]
        critical = np.maximum(critical, (reverses * contours[piece, None, None]).max(axis=0))
    return np.minimum(critical, 1)


def ranked_labels(data: Packed, n_labels: int) -> Bools:
    """Those in a ranking that sets any label above another."""
    rows = entry_rows(data)
    telling = (data.levels[data.starts[rows]] >= 0) & (data.weights[rows] > 0)
    counts: Ints = np.bincount(data.labels[telling], minlength=n_labels)
    return counts > 0


def only_among(critical: Floats, ranked: Bools) -> Floats:
    """A label without evidence is undecided against every other."""
    return np.where(ranked[:, None] & ranked, critical, 1.0)
