"""Keep the preferences that θ can satisfy, and record why each other one was dropped."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.degree import Candidates
from robustpref.subsets.repair import Repair, repair
from robustpref.subsets.trial import Terms, Trial


def compute(trial: Trial, candidates: Candidates, terms: Terms) -> Repair:
    return repair(trial.preferences, terms.theta, candidates.order)


if __name__ == "__main__":
    run_stage(compute)
