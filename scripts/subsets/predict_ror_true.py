"""Answer the test pairs by dominance under the generator's θ, which needs no repair."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.dominance import Dominance
from robustpref.subsets.trial import Trial, Verdicts


def compute(trial: Trial) -> Verdicts:
    dominance = Dominance(trial.preferences, trial.true_theta)
    return Verdicts(dominance.compare(trial.questions.a, trial.questions.b))


if __name__ == "__main__":
    run_stage(compute)
