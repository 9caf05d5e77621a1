"""Interview the generator's judge, with chosen or with random questions."""

from robustpref.pipeline.engine.job import run_stage
from robustpref.subsets.experiments.elicitation import elicit
from robustpref.subsets.experiments.trial import Learning, Trial


def compute(trial: Trial, *, chosen: bool, questions: int, batch: int) -> Learning:
    return elicit(trial, chosen, questions, batch)


if __name__ == "__main__":
    run_stage(compute)
