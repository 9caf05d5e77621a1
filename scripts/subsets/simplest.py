"""Search θ_d for the simplest sets of terms that fit the repaired preferences."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.records import Repair, Simplest
from robustpref.subsets.theta.simplest import find_simplest


def compute(trial: Trial, repair: Repair, *, simplest_proofs: int) -> Simplest:
    return find_simplest(trial.preferences, repair, simplest_proofs)


if __name__ == "__main__":
    run_stage(compute)
