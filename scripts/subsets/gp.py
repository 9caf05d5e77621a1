"""Fit the Gaussian process, with σ_f and k by grid search on the evidence."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.records import GaussianProcess
from robustpref.subsets.utility.gp import fit_gp


def compute(trial: Trial, *, gp_noises: list[float], gp_kernels: list[float]) -> GaussianProcess:
    return fit_gp(trial.preferences, gp_noises, gp_kernels)


if __name__ == "__main__":
    run_stage(compute)
