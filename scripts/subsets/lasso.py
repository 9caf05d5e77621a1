"""Fit the lasso, with its penalty by cross-validation."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.lasso import fit_lasso
from robustpref.subsets.linear import Linear
from robustpref.subsets.trial import Trial


def compute(trial: Trial, *, max_terms: int) -> Linear:
    return fit_lasso(trial.preferences, max_terms, trial.seed)


if __name__ == "__main__":
    run_stage(compute)
