"""Answer the test pairs with a support vector classifier on θ_map."""

from robustpref.pipeline.job import run_stage
from robustpref.subsets.svc import fit_svc, svc_verdicts
from robustpref.subsets.trial import Terms, Trial, Verdicts


def compute(trial: Trial, terms: Terms, *, svc_c: float) -> Verdicts:
    weights = fit_svc(trial.preferences, terms.theta, svc_c)
    return Verdicts(svc_verdicts(terms.theta, weights, trial.questions.a, trial.questions.b))


if __name__ == "__main__":
    run_stage(compute)
