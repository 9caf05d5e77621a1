"""Fit the lasso, with its penalty by cross-validation."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.baselines.lasso import fit_lasso
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.utility.linear import Linear


def compute(trial: Trial, *, max_terms: int) -> Linear:
    return fit_lasso(trial.preferences, max_terms, trial.seed)


if __name__ == "__main__":
    run_stage(compute)
