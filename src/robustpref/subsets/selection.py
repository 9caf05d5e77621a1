"""What either posterior over θ concludes."""

from dataclasses import dataclass

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.subsets.chain import Chain
from robustpref.subsets.weights import Weights


@dataclass(frozen=True)
class Selection:
    candidates: Bools  # θ_d. The next three fields have an entry for each of its terms.
    selected: Bools
    inclusion: Floats
    weights: Floats  # The posterior mean, given that the terms left out are negligible.
    theta: Bools  # θ_map
    acceptance_rate: float


def select(
    weights: Weights, covariance: Floats, chain: Chain, selected: Bools, epsilon: float
) -> Selection:
    out = ~selected
    blurred = covariance[np.ix_(out, out)] + epsilon**2 / 3 * np.eye(out.sum())
    mean = weights.mean - covariance[:, out] @ np.linalg.solve(blurred, weights.mean[out])
    return Selection(
        weights.theta,
        selected,
        chain.inclusion,
        np.where(selected, mean, 0),
        weights.theta[selected],
        chain.acceptance_rate,
    )
