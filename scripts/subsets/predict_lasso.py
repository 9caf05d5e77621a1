"""Answer the test pairs on which the lasso passes its threshold."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.linear import Linear, past_threshold
from robustpref.subsets.trial import Trial, Verdicts


def compute(trial: Trial, lasso: Linear, *, lasso_threshold: float) -> Verdicts:
    probability = lasso.probability(trial.questions.a, trial.questions.b)
    return Verdicts(past_threshold(probability, lasso_threshold), probability)


if __name__ == "__main__":
    run_stage(compute)
