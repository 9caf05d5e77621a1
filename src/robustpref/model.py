"""A fitted model of preferences between subsets, as users see it."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from robustpref.arrays import Floats, Ints, Rows
from robustpref.errors import InputError
from robustpref.model_arguments import Bundles, Respondent, as_table, place_of
from robustpref.model_file import read_model, write_model
from robustpref.subsets.bayes.scores import name_tiers
from robustpref.subsets.data.alternatives import as_pairs, for_users
from robustpref.subsets.data.notes import data_notes, range_notes
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.hierarchical import HierarchicalFit
from robustpref.subsets.fitted.protocol import Columns, Fitted, Record, records
from robustpref.subsets.queries.constraints import constraints
from robustpref.subsets.queries.contradictions import contradictions
from robustpref.subsets.queries.explain import Explanation, explain
from robustpref.subsets.queries.market import checked_products, market, varied, with_none
from robustpref.subsets.queries.next import next_questions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` returns. Printing it gives a summary.

    After the method hierarchical, a question may name a `respondent` by the id that the file has.
    Without one, it is about everyone.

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

    def compare(self, a: Bundles, b: Bundles, respondent: Respondent = None) -> Ints:
        """Per row: +1 if a is better, −1 if worse, 0 if undecided."""
        return self._for(respondent).verdicts(*self._noted(*self._pairs(a, b)))

    def probability(self, a: Bundles, b: Bundles, respondent: Respondent = None) -> Floats:
        """Per row, the probability that a is the better."""
        return self._for(respondent).probability(*self._noted(*self._pairs(a, b)))

    def utility(self, rows: Bundles, respondent: Respondent = None) -> Floats:
        """Each row's mean utility. Only the differences between rows mean anything."""
        return self._for(respondent).means(*self._noted(self._table(rows, "rows")))

    def support(self, a: Bundles, b: Bundles) -> "pd.DataFrame":
        """Per row, the shares of people who `prefer_a` and `prefer_b`, with 95% intervals. The
        `opinion` is a or b for a sure majority, or else split, indifferent or unknown."""
        self._fitted.people_for("the share who prefer each side")
        return _frame(self._fitted.support(*self._noted(*self._pairs(a, b))))

    def shares(self, rows: Bundles, respondent: Respondent = None) -> Floats:
        """The chance that each row is chosen from these."""
        [table] = self._noted(checked_products(self._table(rows, "rows")))
        return self._for(respondent).shares(table).mean(axis=0)

    def market(
        self,
        rows: Bundles,
        respondent: Respondent = None,
        *,
        none: bool = True,
        sweep: str | None = None,
        values: Iterable[Any] | None = None,
        row: int = 0,
    ) -> "pd.DataFrame":
        """Each row's `share` with a 95% interval, beside the option of `none` if that was offered.

        With `sweep`, that attribute of one `row` takes each of the `values`, or of those seen.
        """
        fitted, table = self._for(respondent), checked_products(self._table(rows, "rows"))
        table = with_none(self.preferences, table) if none else table
        if sweep is None:
            if values is not None:
                raise InputError("values needs sweep, the attribute that takes them")
            return _frame(market(fitted, *self._noted(table)))
        cases = [*varied(self.preferences, table, row, sweep, values)]
        self._noted(*(each for _, each in cases))
        parts = [(value, market(fitted, each)) for value, each in cases]
        return _frame([{"value": value, **own} for value, part in parts for own in records(part)])

    def people(self, interval: float | None = None) -> "pd.DataFrame":
        """A row per respondent: their `segment`, `fit` and part-worths, and whether they seem to
        answer `at_random`. With an `interval` such as 0.9, each part-worth gets its two ends."""
        from robustpref.subsets.queries.people import people_table

        return _frame(people_table(self._fitted, interval))

    def segments(self) -> "pd.DataFrame":
        """Each one's `share`, what sets it `apart`, and its mean part-worths."""
        from robustpref.subsets.queries.people import segment_table

        return _frame(segment_table(self._fitted))

    def importance(self, respondent: Respondent = None) -> "pd.DataFrame":
        """Each `attribute`'s share of the `importance`, with a 95% interval: `low` to `high`. For
        everyone it is people's mean, and `p10` to `p90` are percentiles over them."""
        from robustpref.subsets.queries import spreads, worth

        if isinstance(fitted := self._for(respondent), HierarchicalFit):
            return _frame(spreads.importance_over_people(fitted))
        return _frame(worth.importance(self.preferences, fitted.posterior_for("importance")))

    def willingness_to_pay(self, number: str, respondent: Respondent = None) -> "pd.DataFrame":
        """What each `item` is worth `against` another, in the units of that number, with a 95%
        interval. If the number's effect may be zero, they are not finite, and `note` says so. For
        everyone it is the median person's, and `p10` to `p90` are percentiles over people."""
        from robustpref.subsets.queries import spreads, worth

        if isinstance(fitted := self._for(respondent), HierarchicalFit):
            return _frame(spreads.willingness_over_people(fitted, number))
        posterior = fitted.posterior_for("a willingness to pay")
        return _frame(worth.willingness_to_pay(self.preferences, posterior, number))

    def terms(self) -> "pd.DataFrame":
        """The single items and the interactions that the method found, a row each."""
        columns = self._fitted.terms()
        return _frame({name: column for name, column in columns.items() if name != "held"})

    def tiers(
        self, alternatives: Bundles, error: float = 0.1, respondent: Respondent = None
    ) -> "pd.DataFrame":
        """Each one's `worst`, `typical` and `best` tier. It falls outside with at most `error`."""
        [table] = self._noted(self._table(alternatives, "alternatives"))
        worst, typical, best = self._tier_ranges(table, error, respondent).T
        return _frame({"worst": worst, "typical": typical, "best": best}).infer_objects()

    def next(self, n: int = 1, among: Bundles | None = None, respondent: Respondent = None) -> Rows:
        """The questions that will teach the most, from `among` or from bundles like the user's.

        After scores or tiers, a row per alternative to rate. Otherwise, two per pair to compare.
        """
        posterior = self._for(respondent).posterior_for("choosing questions")
        pool = None if among is None else self._table(among, "among")
        return for_users(
            next_questions(self.preferences, posterior, pool, n, self._place(respondent))
        )

    def explain(self, a: Bundles, b: Bundles, respondent: Respondent = None) -> Explanation:
        """The reasons for the verdict on one pair. Print it, or read its fields."""
        first, second = self._pairs(a, b)
        if len(first) != 1:
            raise InputError(f"explain takes one pair, not {len(first)}")
        return explain(self._for(respondent), first[0], second[0])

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
        respondent: Respondent = None,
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
        return _frame(best(self._for(respondent), limits, n, rows))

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

    def _tier_ranges(self, table: Rows, error: float, respondent: Respondent = None) -> np.ndarray:
        posterior, preferences = (
            self._for(respondent).posterior_for("a range of tiers"),
            self.preferences,
        )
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
        return as_table(given, role, self.preferences)

    def _place(self, respondent: Respondent) -> int | None:
        if respondent is None:
            return None
        self._fitted.people_for("an answer for one respondent")
        return place_of(respondent, self.preferences.people)

    def _for(self, respondent: Respondent) -> Fitted:
        place = self._place(respondent)
        return self._fitted if place is None else self._fitted.of_person(place)


def load(path: str | os.PathLike[str]) -> Model:
    """A model that `save` wrote. Nothing in the file is run."""
    return Model(*read_model(Path(path)))


def _frame(columns: Columns | list[Record]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns)
