"""Simulated elicitation: put chosen or random questions to the generator's judge, and refit."""

from collections.abc import Sequence

import numpy as np

from robustpref.core.arrays import Ints
from robustpref.core.errors import InputError
from robustpref.core.seeds import generator
from robustpref.subsets.bayes.inference import fit_posterior
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.bayes.questions import choose_questions
from robustpref.subsets.experiments.asking import draw_any_pairs, draw_questions, draw_subsets
from robustpref.subsets.experiments.judges import Judge, as_rows, judge_of
from robustpref.subsets.experiments.metrics import confusion, ratios
from robustpref.subsets.experiments.trial import Learning, Trial

_POOL = 256  # The alternatives that a chosen question may name.
_TEST_PAIRS = 2_000
_CHAINS, _SWEEPS = 2, 450  # Less than a final fit, since there are dozens.


def elicit(trial: Trial, chosen: bool, questions: int, batch: int) -> Learning:
    """Under `pairs` a question is a comparison, which may be a tie. Under `tiers`, a rating."""
    place, terms = trial.coordinates, trial.true_theta @ (1 << np.arange(trial.true_theta.shape[1]))
    judge = judge_of(place, terms, trial.true_weights)
    test = draw_questions(judge, _TEST_PAIRS, generator(trial.seed, "elicitation test"))
    rng, compares = generator(trial.seed, "elicitation"), place["protocol"] == "pairs"
    # No alternative is rated twice before all have been rated once.
    drawn = (draw_any_pairs if compares else draw_subsets)(judge, questions, rng)
    at_random = drawn if compares else np.resize(drawn, questions)
    asked, posterior, correctness = at_random[:0], None, []
    for size in (sizes := _checkpoints(questions, batch)):
        if chosen and posterior:
            more = _choose(posterior, judge, asked, size - len(asked), rng)
            asked = np.concatenate([asked, more, at_random[len(asked) + len(more) : size]])
        else:
            asked = at_random[:size]
        mistakes = generator(trial.seed, "elicitation noise")  # The same for the same questions.
        try:
            answers = (
                judge.compare(asked[:, 0], asked[:, 1], mistakes)
                if compares
                else judge.rate(asked, mistakes)
            )
        except InputError:
            correctness.append(np.nan)
            continue
        posterior = fit_posterior(answers, True, _CHAINS, _SWEEPS, budget=1, seed=trial.seed)
        verdicts = np.sign(posterior.leads(test.a, test.b)).astype(np.int64)
        correctness.append(ratios(confusion(verdicts, test.answers))["correctness"])
    return Learning(np.array(sizes), np.array(correctness))


def _checkpoints(questions: int, batch: int) -> Sequence[int]:
    return [*range(batch, questions, batch), questions]


def _choose(
    posterior: Posterior, judge: Judge, asked: Ints, size: int, rng: np.random.Generator
) -> Ints:
    pool = draw_subsets(judge, _POOL, rng)
    matches = asked[..., None] == pool
    places = np.where(matches.any(axis=-1), matches.argmax(axis=-1), -1)
    return pool[choose_questions(posterior, as_rows(pool, judge.n_items), places, size)]
