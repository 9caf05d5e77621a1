"""Answer the test pairs by dominance over the repaired preferences."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.dominance import Dominance
from robustpref.subsets.records import Repair
from robustpref.subsets.trial import Trial, Verdicts


def compute(trial: Trial, repair: Repair, *, mistakes: int) -> Verdicts:
    dominance = Dominance(trial.preferences, repair.theta, repair.kept, mistakes)
    return Verdicts(dominance.compare(trial.questions.a, trial.questions.b))


if __name__ == "__main__":
    run_stage(compute)
