"""Answer the test pairs by dominance over the repaired preferences."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial, Verdicts
from robustpref.subsets.records import Repair
from robustpref.subsets.ror.dominance import Dominance


def compute(trial: Trial, repair: Repair, *, mistakes: int) -> Verdicts:
    dominance = Dominance(trial.preferences, repair.theta, repair.kept, mistakes)
    return Verdicts(dominance.compare(trial.questions.a, trial.questions.b))


if __name__ == "__main__":
    run_stage(compute)
