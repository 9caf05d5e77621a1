"""Keep the preferences that θ can satisfy, and record why each other one was dropped."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Terms, Trial
from robustpref.subsets.records import Candidates, Repair
from robustpref.subsets.ror import repair as repairs


def compute(
    trial: Trial, candidates: Candidates, terms: Terms, *, repair: str, repair_seconds: float = 0
) -> Repair:
    return repairs.repair(trial.preferences, terms.theta, candidates.order, repair, repair_seconds)


if __name__ == "__main__":
    run_stage(compute)
