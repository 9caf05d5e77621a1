"""A fitted model of preferences between subsets, as users see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Floats, Ints
from robustpref.errors import InputError
from robustpref.subsets.alternatives import as_alternatives, as_pairs
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.findings import Columns, data_notes, left_out_columns, left_out_notes
from robustpref.subsets.interview import next_questions
from robustpref.subsets.learned import Learned
from robustpref.subsets.overview import method_notes, term_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` returns. Printing it gives a summary."""

    method: str
    _seed: int = field(repr=False)
    _options: Mapping[str, Any] = field(repr=False)  # Those that the user set.
    _learned: Learned = field(repr=False)

    @property
    def items(self) -> tuple[str, ...]:
        return self._learned.preferences.items

    def compare(self, a: ArrayLike, b: ArrayLike) -> Ints:
        """Per row of two 0/1 arrays: +1 if a is better, −1 if worse, 0 if undecided."""
        return self._learned.verdicts(*as_pairs(a, b, self.items))

    def probability(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """Per row, the probability that a is the better."""
        probability = self._learned.probability(*as_pairs(a, b, self.items))
        if probability is None:
            raise InputError(f"{self.method} has no probabilities; sparse, gp and lasso do")
        return probability

    def terms(self) -> "pd.DataFrame":
        """The single items and the interactions that the method found, a row each."""
        if (columns := term_table(self._learned)) is None:
            raise InputError(f"{self.method} selects no terms; sparse and ror_analytic do")
        return _frame(columns)

    def tiers(self, alternatives: ArrayLike, error: float = 0.1) -> "pd.DataFrame":
        """Each one's `worst`, `typical` and `best` tier. It falls outside with at most `error`."""
        posterior, preferences = self._posterior("a range of tiers"), self._learned.preferences
        if len(posterior.tier_scores) == 0:
            raise InputError("a range of tiers needs a model that was fitted on tiers")
        if not 0 < error < 1:
            raise InputError(f"error is {error!r}: should be between 0 and 1")
        table = as_alternatives(alternatives, self.items, "alternatives")
        scores = posterior.tier_scores[posterior.tier_ranges(table, error)]
        if preferences.tiers:  # The outer tiers that were used take in any beyond them.
            scores[scores[:, 0] == posterior.tier_scores[0], 0] = 0
            scores[scores[:, 2] == posterior.tier_scores[-1], 2] = len(preferences.tiers) - 1
        worst, typical, best = np.vectorize(preferences.as_stated, otypes=[object])(scores).T
        return _frame({"worst": worst, "typical": typical, "best": best}).infer_objects()

    def next(self, n: int = 1, among: ArrayLike | None = None) -> Ints:
        """The questions that will teach the most, from `among` or from bundles like the user's.

        After scores or tiers, a row per alternative to rate. Otherwise, two per pair to compare.
        """
        posterior = self._posterior("choosing questions")
        pool = None if among is None else as_alternatives(among, self.items, "among")
        return next_questions(self._learned.preferences, posterior, pool, n).astype(np.int64)

    def left_out(self) -> "pd.DataFrame":
        """The preferences that a dominance method dropped, with their rows and the reason."""
        return _frame(left_out_columns(self._learned.preferences, self._learned.repair))

    @property
    def notes(self) -> list[str]:
        """Gaps in the evidence, contradictions, and limits that the fit met."""
        preferences, repair = self._learned.preferences, self._learned.repair
        notes = data_notes(preferences) + method_notes(self._learned)
        return notes + left_out_notes(preferences, repair)

    def __str__(self) -> str:
        size = f"{len(self._learned.preferences)} preferences over {len(self.items)} items"
        return "\n".join([f"{self.method}, fitted on {size}.", *self.notes])

    def _posterior(self, purpose: str) -> Posterior:
        if self._learned.posterior is None:
            raise InputError(f"{purpose} needs the method sparse or additive, not {self.method}")
        return self._learned.posterior


def _frame(columns: Columns) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns)
