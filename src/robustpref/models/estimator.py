"""The subsets methods as one scikit-learn estimator."""

from collections.abc import Iterator
from contextlib import contextmanager
from inspect import Parameter, Signature
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y

from robustpref.core.arrays import Floats, Ints
from robustpref.core.errors import InputError, suggestion
from robustpref.models.fitting import fit
from robustpref.subsets.data.alternatives import as_alternatives, column_names, item_names
from robustpref.subsets.data.attributes import Attribute, Flag, Number, items_of, numbers_in
from robustpref.subsets.data.folds import questions_in
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.data.scores import Scores
from robustpref.subsets.experiments.metrics import confusion, ratios
from robustpref.subsets.experiments.names import RATIOS
from robustpref.subsets.methods import OPTIONS

_PARAMETERS = ("method", "metric", "seed", *OPTIONS)


class PreferenceLearner(BaseEstimator):  # type: ignore[misc]
    """`fit` as an estimator, for `GridSearchCV` and `cross_val_score`.

    `X` is `Preferences`, which the splitters part by judgement; or a table of bundles, with their
    scores as `y`. A column of 0 and 1 is then an item, and any other is a number with no direction.
    After a fit, `model_` is the `Model`.

    Parameters
    ----------
    method, seed, **options
        As for `fit`. Each option is a parameter that a search can set.
    metric
        What `score` gives: `f_score`, `correctness`, `precision`, `recall` or `prediction_rate`.

    Examples
    --------
    >>> from sklearn.model_selection import GridSearchCV
    >>> import robustpref as rp
    >>> prefs = rp.generate(n_items=4, n_preferences=40).preferences
    >>> search = GridSearchCV(PreferenceLearner("gp"), {"gp_threshold": [0.5, 0.99]}, cv=2)
    >>> search.fit(prefs).best_params_
    {'gp_threshold': 0.5}
    """

    # scikit-learn reads the parameters' names from this, and would take `options` for one.
    __signature__ = Signature([Parameter(name, Parameter.KEYWORD_ONLY) for name in _PARAMETERS])

    def __init__(
        self, method: str = "sparse", *, metric: str = "f_score", seed: int = 0, **options: Any
    ) -> None:
        self.method, self.metric, self.seed = method, metric, seed
        self.set_params(**options)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Of the options, those that were set."""
        return {name: value for name, value in vars(self).items() if name in _PARAMETERS}

    def set_params(self, **params: Any) -> Self:
        if unknown := [name for name in params if name not in _PARAMETERS]:
            hint = suggestion(unknown[0], _PARAMETERS)
            raise InputError(f"unknown setting {unknown[0]}; {hint}")
        self.__dict__.update(params)
        return self

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.metric not in RATIOS:
            raise InputError(f"metric is {self.metric!r}; {suggestion(str(self.metric), RATIOS)}")
        options = {name: value for name, value in self.get_params().items() if name in OPTIONS}
        preferences = X if _stands_alone(X, y) else self._scored(X, y)
        self.model_ = fit(preferences, self.method, seed=self.seed, **options)
        self.n_features_in_ = len(preferences.items)
        return self

    def predict(self, X: Any) -> Floats:
        """The utility of each row of a table of bundles."""
        check_is_fitted(self)
        if isinstance(X, np.ndarray) and X.dtype.kind in "biuf":
            with _as_input_error():
                self._require_width(check_array(X))
        return self.model_.utility(X)

    def compare(self, a: Any, b: Any) -> Ints:
        """Per row: +1 if a is better, −1 if worse, 0 if undecided."""
        check_is_fitted(self)
        return self.model_.compare(a, b)

    def score(self, X: Any, y: Any = None) -> float:
        """The metric, over the pairs that these judgements order or tie."""
        check_is_fitted(self)
        known = self.model_.learned.preferences.attributes
        held_out = X if _stands_alone(X, y) else self._scored(X, y, known)
        if sorted(held_out.items) != sorted(self.model_.items):
            raise InputError(f"the items must be those of the fit: {', '.join(self.model_.items)}")
        everything = np.ones(len(held_out.table), bool)
        asked = questions_in(held_out, everything, np.random.default_rng(0))
        columns = list(map(held_out.items.index, self.model_.items))
        verdicts = self.model_.learned.fitted.verdicts(asked.a[:, columns], asked.b[:, columns])
        return ratios(confusion(verdicts, asked.answers))[self.metric]

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"PreferenceLearner({', '.join(f'{k}={v!r}' for k, v in self.get_params().items())})"

    def _scored(self, X: Any, y: Any, attributes: tuple[Attribute, ...] = ()) -> Preferences:
        """Without `attributes`, the table gives them."""
        with _as_input_error():
            table, scores = check_X_y(X, y, ensure_min_samples=2, y_numeric=True)
        if not attributes:
            names = item_names(X if column_names(X) else table, None, "X")
            marks = [np.isin(column, (0, 1)).all() for column in table.T]
            attributes = tuple((Flag if marks[k] else Number)(name) for k, name in enumerate(names))
        else:
            self._require_width(table)
        given = X if column_names(X) else table
        rows = as_alternatives(given, items_of(attributes), "X", numbers_in(attributes))
        return Preferences(attributes, rows, Scores(np.arange(len(rows)), scores.astype(float)))

    def _require_width(self, table: np.ndarray) -> None:
        """In the words that scikit-learn's tools look for."""
        if table.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {table.shape[1]} features, but PreferenceLearner is expecting "
                f"{self.n_features_in_} features as input"
            )


def _stands_alone(X: Any, y: Any) -> bool:
    if isinstance(X, Preferences) != (y is None):
        raise InputError("give Preferences alone, or else a table of bundles and their scores")
    return y is None


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(error) from None
