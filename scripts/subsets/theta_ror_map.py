"""Run the chain over θ on the sampled posterior."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.records import Selection
from robustpref.subsets.theta.draws import Draws
from robustpref.subsets.theta.sampled import sampled_theta
from robustpref.subsets.utility.weights import Weights


def compute(
    trial: Trial, weights: Weights, draws: Draws, *, gamma: float, burn_in: int, steps: int
) -> Selection:
    return sampled_theta(weights, draws, gamma, burn_in, steps, trial.seed)


if __name__ == "__main__":
    run_stage(compute)
