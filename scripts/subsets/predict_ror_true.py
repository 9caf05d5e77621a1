"""Answer the test pairs by dominance under the generator's θ. Only noise calls for a repair."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.trial import Trial, Verdicts
from robustpref.subsets.records import GaussianProcess
from robustpref.subsets.ror import repair as repairs
from robustpref.subsets.ror.dominance import Dominance
from robustpref.subsets.theta.degree import break_cycles
from robustpref.subsets.utility.gp import Posterior


def compute(
    trial: Trial, gp: GaussianProcess, *, mistakes: int, repair: str, repair_seconds: float = 0
) -> Verdicts:
    preferences, theta = trial.preferences, trial.true_theta
    order = break_cycles(preferences, Posterior(preferences, gp).likeliest_first())
    kept = repairs.repair(preferences, theta, order, repair, repair_seconds).kept
    dominance = Dominance(preferences, theta, kept, mistakes)
    return Verdicts(dominance.compare(trial.questions.a, trial.questions.b))


if __name__ == "__main__":
    run_stage(compute)
