"""Answer the test pairs with a support vector classifier on θ_map."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.baselines.svc import fit_svc
from robustpref.subsets.experiments.trial import Terms, Trial, Verdicts


def compute(trial: Trial, terms: Terms, *, svc_c: float) -> Verdicts:
    utility = fit_svc(trial.preferences, terms.theta, svc_c)
    return Verdicts(utility.signs(trial.questions.a, trial.questions.b))


if __name__ == "__main__":
    run_stage(compute)
