"""Sample weight vectors, and keep which of their weights are negligible."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.theta.draws import Draws, draw_weights
from robustpref.subsets.utility.weights import Weights


def compute(
    trial: Trial, weights: Weights, *, function_draws: int, weight_draws: int, epsilon: float
) -> Draws:
    return draw_weights(weights, function_draws, weight_draws, epsilon, trial.seed)


if __name__ == "__main__":
    run_stage(compute)
