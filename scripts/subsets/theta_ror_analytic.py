"""Run the chain over θ on the analytic posterior."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.records import Selection
from robustpref.subsets.theta.analytic import analytic_theta
from robustpref.subsets.utility.weights import Weights


def compute(
    trial: Trial,
    weights: Weights,
    *,
    epsilon: float,
    gamma: float,
    analytic_burn_in: int,
    analytic_steps: int,
    analytic_fixed_scale: bool,
) -> Selection:
    return analytic_theta(
        weights, epsilon, gamma, analytic_burn_in, analytic_steps, analytic_fixed_scale, trial.seed
    )


if __name__ == "__main__":
    run_stage(compute)
