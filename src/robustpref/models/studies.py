"""Generated data, metrics and cross-validation, which give the pipeline's own numbers."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import Field, create_model

from robustpref.core.arrays import Ints, Rows
from robustpref.core.errors import InputError
from robustpref.core.options import Integer, Section, checked, validated
from robustpref.models.fitting import check_method, fit
from robustpref.subsets.data.alternatives import for_users
from robustpref.subsets.data.comparisons import outcomes_of
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.experiments import synthetic
from robustpref.subsets.experiments.answers import answer
from robustpref.subsets.experiments.metrics import choice_scores, confusion, ratios
from robustpref.subsets.experiments.parameters import GENERATORS, PARAMETERS, PROTOCOLS
from robustpref.subsets.experiments.validation import split
from robustpref.subsets.methods import METHODS

_numbers: Any = {
    name: (checked(each.kind, ge=each.bounds[0], le=each.bounds[1]), each.plain[0])
    for name, each in PARAMETERS.items()
}
_Cell = create_model(
    "Cell",
    __base__=Section,
    generator=checked(str, GENERATORS),
    protocol=checked(str, PROTOCOLS),
    replicate=checked(int, ge=0),
    test_pairs=checked(int, ge=1, le=10**6),
    seed=Integer,
    paired=bool,
    **_numbers,
)


class _Folds(Section):
    folds: Annotated[Integer, Field(ge=2, le=1_000)]
    seed: Integer
    training_rows: Annotated[Integer, Field(ge=2)] | None
    hold_out: Literal["tasks", "people"] | None


@dataclass(frozen=True, eq=False)
class Generated:
    """A generated data set.

    Attributes
    ----------
    preferences
        What to learn from.
    a, b
        The test pairs, with a row each and a 0/1 column per item.
    truth
        Per pair: +1 if a is in a higher tier, −1 if b is, and 0 if they share one.
    terms, weights
        The true utility: a row of items for each term, and what it adds when all are present.
    seed
        Passing it to `fit` gives the model that the pipeline learns from this data set.
    """

    preferences: Preferences
    a: Rows
    b: Rows
    truth: Ints
    terms: Rows
    weights: np.ndarray
    seed: int


def generate(
    *,
    generator: str = "paper",
    protocol: str = "pairs",
    replicate: int = 0,
    test_pairs: int = 100,
    seed: int = 0,
    paired: bool = False,
    **parameters: float,
) -> Generated:
    """A simulated person's preferences, with test pairs whose true order is known.

    Parameters
    ----------
    generator
        `"paper"` follows the paper's text, and `"authors"` its authors' earlier code.
    protocol
        `"pairs"` gives random comparisons, and `"tiers"` a list in tiers.
    replicate, seed
        Each gives another data set of the same kind.
    test_pairs
        How many.
    paired
        Keep the person and the test pairs when only `n_preferences` changes.
    **parameters
        Those of the config's sweep: `n_items`, `n_preferences`, `alpha`, `p`, `t`, `noise`,
        `judges` and `disagreement`.

    Examples
    --------
    >>> data = generate(n_items=5, n_preferences=40)
    >>> len(data.preferences), data.a.shape
    (40, (100, 5))
    """
    given = {"generator": generator, "protocol": protocol, "replicate": replicate, "seed": seed}
    cell = dict(validated(_Cell, given | {"test_pairs": test_pairs, "paired": paired} | parameters))
    if cell["judges"] > cell["n_preferences"]:
        raise InputError("n_preferences is shared among the judges, so each needs one")
    trial = synthetic.generate(**cell)
    a, b, terms = map(for_users, (trial.questions.a, trial.questions.b, trial.true_theta))
    truth = trial.questions.answers @ np.array([1, -1, 0])
    return Generated(trial.preferences, a, b, truth, terms, trial.true_weights, trial.seed)


def score(verdicts: ArrayLike, truth: ArrayLike) -> dict[str, float]:
    """The paper's five metrics, and the nine counts behind them. An undefined ratio is NaN.

    Parameters
    ----------
    verdicts
        Per pair, as `Model.compare` gives them: +1, −1, or 0 for undecided.
    truth
        Per pair: +1, −1, or 0 for a tie.

    Examples
    --------
    >>> found = score([1, -1, 0, 1], [1, 1, -1, 1])
    >>> found["prediction_rate"], found["recall"]
    (0.75, 0.5)
    """
    said, true = np.asarray(verdicts), np.asarray(truth)
    if said.ndim != 1 or said.shape != true.shape:
        raise InputError(f"verdicts and truth need one value a pair, not {said.shape} {true.shape}")
    if not all(own.dtype.kind in "iuf" and np.isin(own, [-1, 0, 1]).all() for own in (said, true)):
        raise InputError("verdicts and truth must hold only +1, -1 and 0")
    counts = confusion(said, outcomes_of(true, 0 * true))
    return {**ratios(counts), **counts}


def cross_validate(
    preferences: Preferences,
    method: str = "sparse",
    *,
    folds: int = 5,
    training_rows: int | None = None,
    hold_out: str | None = None,
    seed: int = 0,
    name: str = "data",
    **options: Any,
) -> pd.DataFrame:
    """A method's metrics on held-out judgements, with a row per fold.

    Parameters
    ----------
    preferences, method, **options
        As for `fit`.
    folds
        How many parts are held out in turn.
    training_rows
        Makes each fold a new random split, which learns from this many rows, or from half.
    hold_out
        With respondents: `"tasks"` tests on the same people's other answers, and `"people"` on
        strangers. For `hierarchical` the default is `"tasks"`.
    seed, name
        They decide the folds, for every method alike. With a data set's name and seed in the
        config, the numbers are the pipeline's.

    Examples
    --------
    >>> data = generate(n_items=4, n_preferences=40)
    >>> cross_validate(data.preferences, "gp", folds=2)["fold"].tolist()
    [0, 1]
    """
    if not isinstance(preferences, Preferences):
        raise InputError("cross_validate takes Preferences")
    check_method(method)
    hold_out = hold_out or ("tasks" if METHODS[method].needs_people else None)
    if hold_out and training_rows:
        raise InputError("set hold_out or training_rows, not both")
    how = {"folds": folds, "seed": seed, "training_rows": training_rows, "hold_out": hold_out}
    rows = []
    for fold, trial in enumerate(split(preferences, name, **dict(validated(_Folds, how)))[1:]):
        verdicts = answer(
            fit(trial.preferences, method, seed=trial.seed, **options).learned.fitted, trial
        )
        counts = confusion(verdicts.values, trial.questions.answers)
        choices = choice_scores(verdicts.shares, trial.offers.sizes) if hold_out else {}
        rows.append({"fold": fold, **ratios(counts), **choices, **counts})
    return pd.DataFrame(rows)
