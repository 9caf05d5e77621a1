"""A fitted model of preferences between subsets, as users see it."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Floats, Ints, Rows
from robustpref.errors import InputError
from robustpref.model_file import read_model, write_model
from robustpref.subsets.bayes.scores import name_tiers
from robustpref.subsets.data.alternatives import as_alternatives, as_pairs, column_names, for_users
from robustpref.subsets.data.bundles import as_bundle
from robustpref.subsets.data.notes import data_notes, range_notes
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.protocol import Columns, Fitted
from robustpref.subsets.queries.constraints import constraints
from robustpref.subsets.queries.contradictions import contradictions
from robustpref.subsets.queries.explain import Explanation, explain
from robustpref.subsets.queries.next import next_questions

if TYPE_CHECKING:
    import pandas as pd

# A table with a column per item, a DataFrame with the file's own columns, one bundle as
# "wifi, price=7.5" or as a set of names, or a list of such sets.
Bundles = ArrayLike | Set[str] | Sequence[Set[str]]


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` returns. Printing it gives a summary.

    Members with an underscore are for the package's own commands and page, and may change.
    """

    method: str
    _seed: int = field(repr=False)
    _options: Mapping[str, Any] = field(repr=False)  # Those that the user set, and it uses.
    _fitted: Fitted = field(repr=False)

    @property
    def preferences(self) -> Preferences:
        """What it was fitted on."""
        return self._fitted.preferences

    @property
    def items(self) -> tuple[str, ...]:
        return self.preferences.items

    def compare(self, a: Bundles, b: Bundles) -> Ints:
        """Per row: +1 if a is better, −1 if worse, 0 if undecided."""
        return self._fitted.verdicts(*self._noted(*self._pairs(a, b)))

    def probability(self, a: Bundles, b: Bundles) -> Floats:
        """Per row, the probability that a is the better."""
        return self._fitted.probability(*self._noted(*self._pairs(a, b)))

    def utility(self, rows: Bundles) -> Floats:
        """Each row's mean utility. Only the differences between rows mean anything."""
        return self._fitted.means(*self._noted(self._table(rows, "rows")))

    def importance(self) -> "pd.DataFrame":
        """Each `attribute`'s share of the `importance`, with a 95% interval: `low` to `high`."""
        from robustpref.subsets.queries.worth import importance

        return _frame(importance(self.preferences, self._fitted.posterior_for("importance")))

    def willingness_to_pay(self, number: str) -> "pd.DataFrame":
        """What each `item` is worth `against` another, in the units of that number, with a 95%
        interval. If the number's effect may be zero, they are not finite, and `note` says so."""
        from robustpref.subsets.queries.worth import willingness_to_pay

        posterior = self._fitted.posterior_for("a willingness to pay")
        return _frame(willingness_to_pay(self.preferences, posterior, number))

    def terms(self) -> "pd.DataFrame":
        """The single items and the interactions that the method found, a row each."""
        columns = self._fitted.terms()
        return _frame({name: column for name, column in columns.items() if name != "held"})

    def tiers(self, alternatives: Bundles, error: float = 0.1) -> "pd.DataFrame":
        """Each one's `worst`, `typical` and `best` tier. It falls outside with at most `error`."""
        worst, typical, best = self._tier_ranges(
            self._noted(self._table(alternatives, "alternatives"))[0], error
        ).T
        return _frame({"worst": worst, "typical": typical, "best": best}).infer_objects()

    def next(self, n: int = 1, among: Bundles | None = None) -> Rows:
        """The questions that will teach the most, from `among` or from bundles like the user's.

        After scores or tiers, a row per alternative to rate. Otherwise, two per pair to compare.
        """
        posterior = self._fitted.posterior_for("choosing questions")
        pool = None if among is None else self._table(among, "among")
        return for_users(next_questions(self.preferences, posterior, pool, n))

    def explain(self, a: Bundles, b: Bundles) -> Explanation:
        """The reasons for the verdict on one pair. Print it, or read its fields."""
        first, second = self._pairs(a, b)
        if len(first) != 1:
            raise InputError(f"explain takes one pair, not {len(first)}")
        return explain(self._fitted, first[0], second[0])

    def best(
        self,
        n: int = 5,
        *,
        require: str | Iterable[str] = (),
        forbid: str | Iterable[str] = (),
        max_size: int | None = None,
        costs: Mapping[str, float] | None = None,
        budget: float | None = None,
        among: Bundles | None = None,
    ) -> "pd.DataFrame":
        """The top bundles, each with the ranks of those that it cannot be told apart from.

        A number takes the values seen, and its cost is per unit. With `among`, only those rows are
        considered, and `row` counts them from 0.
        """
        from robustpref.subsets.queries.best import best

        limits = constraints(
            self.preferences.attributes, require, forbid, max_size, costs or {}, budget
        )
        rows = None if among is None else self._noted(self._table(among, "among"))[0]
        return _frame(best(self._fitted, limits, n, rows))

    def contradictions(self) -> "pd.DataFrame":
        """The `rows` that go against each other or against the model, with the `finding`."""
        return _frame(contradictions(self._fitted))

    def convergence(self) -> "pd.DataFrame":
        """How well the chains agree on the utilities, the noise and the inclusion of terms: the
        largest `r_hat` and the fewest `effective_draws` of each, after so many `sweeps`."""
        return _frame(self._fitted.posterior_for("a check of the chains").agreement.columns())

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON, with the judgements that it was fitted on."""
        write_model(Path(path), self.method, self._seed, self._options, self._fitted)

    def left_out(self) -> "pd.DataFrame":
        """The preferences that a dominance method dropped, with their rows and the reason."""
        texts, rows = np.empty(0, object), np.empty(0, np.int64)
        none = {"better": texts, "worse": texts, "better_row": rows, "worse_row": rows}
        return _frame(self._fitted.left_out() or none | {"reason": texts})

    @property
    def notes(self) -> list[str]:
        """Gaps in the evidence, contradictions, and limits that the fit met."""
        return data_notes(self.preferences) + self._fitted.notes()

    def __str__(self) -> str:
        size = f"{len(self.preferences)} preferences over {len(self.items)} items"
        return "\n".join([f"{self.method}, fitted on {size}.", *self.notes])

    def _tier_ranges(self, table: Rows, error: float) -> np.ndarray:
        posterior, preferences = self._fitted.posterior_for("a range of tiers"), self.preferences
        if len(posterior.tier_scores) == 0:
            raise InputError("a range of tiers needs a model that was fitted on tiers")
        if not 0 < error < 1:
            raise InputError(f"error is {error!r}: should be between 0 and 1")
        return name_tiers(preferences, posterior.tier_scores, posterior.tier_ranges(table, error))

    def _pairs(self, a: Bundles, b: Bundles) -> tuple[Rows, Rows]:
        return as_pairs(self._table(a, "a"), self._table(b, "b"), self.preferences.attributes)

    def _noted(self, *tables: Rows) -> tuple[Rows, ...]:
        for note in range_notes(self.preferences, *tables):
            warnings.warn(note, stacklevel=3)
        return tables

    def _table(self, given: Any, role: str) -> Rows:
        attributes, listed = (
            self.preferences.attributes,
            isinstance(given, list | tuple) and len(given) > 0,
        )
        if isinstance(given, str | Set) or (listed and all(isinstance(x, str) for x in given)):
            return as_bundle(given, attributes)[None]
        if listed and all(isinstance(x, Set) for x in given):
            return np.array([as_bundle(names, attributes) for names in given])
        if column_names(given):
            frame = given if given.ndim == 2 else given.to_frame().T.infer_objects()
            types = dict(zip(column_names(frame), frame.dtypes, strict=True))
            if not all(item in types and types[item].kind in "biuf" for item in self.items):
                from robustpref.readers.subsets.rows import rows_in_frame

                return rows_in_frame(frame, attributes, role)
        return as_alternatives(given, self.items, role, self.preferences.numbers)


def load(path: str | os.PathLike[str]) -> Model:
    """A model that `save` wrote. Nothing in the file is run."""
    return Model(*read_model(Path(path)))


def _frame(columns: Columns) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns)
