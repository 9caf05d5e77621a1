"""Answer the test pairs on which the Gaussian process passes its threshold."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial, Verdicts
from robustpref.subsets.records import GaussianProcess
from robustpref.subsets.utility.gp import Posterior
from robustpref.subsets.utility.linear import past_threshold


def compute(trial: Trial, gp: GaussianProcess, *, gp_threshold: float) -> Verdicts:
    probability = Posterior(trial.preferences, gp).probability(trial.questions.a, trial.questions.b)
    return Verdicts(past_threshold(probability, gp_threshold), probability)


if __name__ == "__main__":
    run_stage(compute)
