"""Sample the posterior of the θ-additive model, with or without interactions."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.bayes.inference import fit_posterior
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.experiments.trial import Trial


def compute(
    trial: Trial, *, interactions: bool, sparse_chains: int, sparse_sweeps: int
) -> Posterior:
    return fit_posterior(trial.preferences, interactions, sparse_chains, sparse_sweeps, trial.seed)


if __name__ == "__main__":
    run_stage(compute)
