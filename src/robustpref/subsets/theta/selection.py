"""From a chain over θ to its conclusion."""

from robustpref.arrays import Bools
from robustpref.subsets.theta.chain import Chain
from robustpref.subsets.theta.records import Selection
from robustpref.subsets.utility.weights import Weights


def select(weights: Weights, chain: Chain, selected: Bools) -> Selection:
    return Selection(
        weights.theta,
        selected,
        chain.inclusion,
        weights.effects(selected),
        weights.theta[selected],
        chain.acceptance_rate,
    )
