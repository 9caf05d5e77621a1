"""Break contradictions, likeliest preferences first, and find the degree of the rest."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.degree import find_candidates
from robustpref.subsets.gp import Posterior
from robustpref.subsets.records import Candidates, GaussianProcess
from robustpref.subsets.trial import Trial


def compute(trial: Trial, gp: GaussianProcess, *, max_terms: int) -> Candidates:
    order = Posterior(trial.preferences, gp).likeliest_first()
    return find_candidates(trial.preferences, order, max_terms)


if __name__ == "__main__":
    run_stage(compute)
