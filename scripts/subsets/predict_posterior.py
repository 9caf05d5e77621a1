"""Answer the test pairs within the error allowed, and within other errors for comparison."""

import numpy as np

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.bayes.verdicts import Calibration
from robustpref.subsets.experiments.trial import MAX_ERRORS, Trial, Verdicts


def compute(
    trial: Trial, posterior: Posterior, *, max_error: float, min_difference: float | None
) -> Verdicts:
    calibration = Calibration(posterior, min_difference)
    lead, chance = posterior.gaps(trial.questions.a, trial.questions.b)
    asked, *others = (calibration.rule(e).verdicts(lead, chance) for e in (max_error, *MAX_ERRORS))
    return Verdicts(asked, chance, np.array(others))


if __name__ == "__main__":
    run_stage(compute)
