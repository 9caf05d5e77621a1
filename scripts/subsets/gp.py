"""Fit the Gaussian process, with σ_f and k by grid search on the evidence."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.gp import fit_gp
from robustpref.subsets.records import GaussianProcess
from robustpref.subsets.trial import Trial


def compute(trial: Trial, *, gp_noises: list[float], gp_kernels: list[float]) -> GaussianProcess:
    return fit_gp(trial.preferences, gp_noises, gp_kernels)


if __name__ == "__main__":
    run_stage(compute)
