"""Answer the test pairs on which the lasso passes its threshold."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial, Verdicts
from robustpref.subsets.utility.linear import Linear, past_threshold


def compute(trial: Trial, lasso: Linear, *, lasso_threshold: float) -> Verdicts:
    probability = lasso.probability(trial.questions.a, trial.questions.b)
    return Verdicts(past_threshold(probability, lasso_threshold), probability)


if __name__ == "__main__":
    run_stage(compute)
