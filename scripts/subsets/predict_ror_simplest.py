"""Answer the test pairs on which dominance under every simplest θ agrees."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial, Verdicts
from robustpref.subsets.records import Repair, Simplest
from robustpref.subsets.ror.dominance import Dominance, unanimous


def compute(trial: Trial, repair: Repair, simplest: Simplest, *, mistakes: int) -> Verdicts:
    thetas = (simplest.theta[choice] for choice in simplest.choices)
    orders = (Dominance(trial.preferences, theta, repair.kept, mistakes) for theta in thetas)
    return Verdicts(unanimous(orders, trial.questions.a, trial.questions.b))


if __name__ == "__main__":
    run_stage(compute)
