"""Answer the test pairs on which the Gaussian process passes its threshold."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.gp import GaussianProcess, Posterior, gp_verdicts
from robustpref.subsets.trial import Trial, Verdicts


def compute(trial: Trial, gp: GaussianProcess, *, gp_threshold: float) -> Verdicts:
    posterior = Posterior(trial.preferences, gp)
    return Verdicts(gp_verdicts(posterior, trial.questions.a, trial.questions.b, gp_threshold))


if __name__ == "__main__":
    run_stage(compute)
