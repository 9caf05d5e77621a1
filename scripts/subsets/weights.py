"""Regress the Gaussian process's utility on θ_d."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Terms, Trial
from robustpref.subsets.records import GaussianProcess
from robustpref.subsets.utility.gp import Posterior
from robustpref.subsets.utility.weights import Weights, regress


def compute(trial: Trial, gp: GaussianProcess, terms: Terms) -> Weights:
    f = Posterior(trial.preferences, gp)
    return regress(trial.preferences.alternatives, terms.theta, f.mean, f.covariance())


if __name__ == "__main__":
    run_stage(compute)
