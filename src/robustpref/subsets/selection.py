"""What either posterior over θ concludes."""

from dataclasses import dataclass

from robustpref.arrays import Bools, Floats
from robustpref.subsets.chain import Chain
from robustpref.subsets.weights import Weights


@dataclass(frozen=True)
class Selection:
    candidates: Bools  # θ_d. The next three fields have an entry for each of its terms.
    selected: Bools
    inclusion: Floats
    weights: Floats
    theta: Bools  # θ_map
    acceptance_rate: float


def select(weights: Weights, chain: Chain, selected: Bools) -> Selection:
    return Selection(
        weights.theta,
        selected,
        chain.inclusion,
        weights.effects(selected),
        weights.theta[selected],
        chain.acceptance_rate,
    )
