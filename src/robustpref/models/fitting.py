"""`fit`: a method's declared stages, run in memory."""

import warnings
from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import Any

from robustpref.core.errors import InputError, suggestion
from robustpref.core.options import validated
from robustpref.models.fit import Fit
from robustpref.models.model import Model
from robustpref.models.options import Options
from robustpref.subsets.data.preferences import Preferences, refuse_many_steps
from robustpref.subsets.declarations import Stage, call
from robustpref.subsets.methods import DEGREE, METHODS

Progress = Callable[[float], None]
Refit = Callable[..., Model]


def fit(
    preferences: Preferences,
    method: str = "sparse",
    *,
    seed: int = 0,
    progress: Progress | None = None,
    **options: Any,
) -> Model:
    """Learn a model from preferences, which may contradict each other.

    Parameters
    ----------
    preferences
        What `read_preferences` or one of the `Preferences.from_` methods gave.
    method
        `sparse` finds the items that interact, `additive` assumes that none do, and `hierarchical`
        gives each respondent a utility of their own. The others are `gp`, `lasso`, `svc`,
        `ror_analytic`, `ror_map`, `ror_degree` and `ror_simplest`.
    seed
        The same seed gives the same model.
    progress
        `sparse`, `additive` and `hierarchical` call it with the share of the work that is done.
    **options
        The method's settings, with the names and defaults that they have in config.yaml. The main
        one is `max_error`, the share of verdicts that may be expected to be wrong. An option that
        the method has no use for gets a warning.

    Examples
    --------
    >>> prefs = rp.Preferences.from_scores([[0, 0], [1, 0], [0, 1]], [1, 5, 3], ["wifi", "pool"])
    >>> rp.fit(prefs, "ror_degree").compare("wifi, pool", "pool").tolist()
    [1]
    """
    _check_arguments(preferences, method, seed)
    checked = validated(Options, options)
    settings = dict(checked)
    for note in checked.ignored_by(method):
        warnings.warn(note, stacklevel=2)
    at_hand = {"preferences": preferences, "seed": int(seed), "progress": progress}
    records: dict[Stage, Any] = {}
    if DEGREE in (stages := METHODS[method].stages(settings)):
        refuse_many_steps(preferences)  # Before the Gaussian process takes its time.
    for stage in stages:
        inputs = {name: records[earlier] for name, earlier in stage.inputs(settings).items()}
        records[stage] = fitted = call(stage.function, inputs, stage.values(settings), **at_hand)
    for note in fitted.warnings():
        warnings.warn(note, stacklevel=2)
    return Model(Fit(method, int(seed), checked.used_by(method), fitted))


def fit_like(earlier: Fit) -> Refit:
    return partial(fit, method=earlier.method, **earlier.options)


def _check_arguments(preferences: object, method: str, seed: object) -> None:
    if not isinstance(preferences, Preferences):
        raise InputError("fit takes Preferences; build them with from_pairs or from_scores")
    check_method(method)
    if not isinstance(seed, Integral):
        raise InputError(f"seed is {seed!r}: should be an integer")


def check_method(method: str) -> None:
    if not isinstance(method, str) or method not in METHODS:
        known = (name for name, declared in METHODS.items() if not declared.needs_truth)
        raise InputError(f"unknown method {method!r}; {suggestion(str(method), known)}")
    if METHODS[method].needs_truth:
        raise InputError(f"{method} needs the generator's theta; use RobustOrder with your own")
