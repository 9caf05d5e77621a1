"""Break contradictions, likeliest preferences first, and find the degree of the rest."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.records import Candidates, GaussianProcess
from robustpref.subsets.theta.degree import find_candidates
from robustpref.subsets.utility.gp import Posterior


def compute(trial: Trial, gp: GaussianProcess, *, max_terms: int) -> Candidates:
    order = Posterior(trial.preferences, gp).likeliest_first()
    return find_candidates(trial.preferences, order, max_terms)


if __name__ == "__main__":
    run_stage(compute)
