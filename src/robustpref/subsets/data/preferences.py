"""What the user stated about subsets of items: comparisons, choices, tiers or scores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from robustpref.arrays import Bools, Floats, Ints
from robustpref.errors import InputError, suggestion
from robustpref.subsets.data.alternatives import as_alternatives, describe, item_names
from robustpref.subsets.data.limits import (
    MAX_ALTERNATIVES,
    MAX_ITEMS,
    MAX_PAIRS,
    MAX_ROWS,
    MAX_SCORED_ROWS,
    USE_SPARSE,
    refuse_past,
)
from robustpref.subsets.data.pairs import Pairs, distinct, merge_statements

_NOTHING = "there is no preference to learn from"
_no_entries: Any = partial(np.empty, 0, np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Preferences:
    """Judgements of one kind. They may repeat or contradict each other.

    Build one with a `from_` method. Of the fields, only `items` is public.
    """

    items: tuple[str, ...]
    kind: Literal["pairs", "choices", "scores"]
    table: Bools  # The alternatives as they were given. For pairs, the firsts and then the seconds.
    rows: Ints  # The user's row for each.
    # Pairs: how often the first won, lost and tied.
    outcomes: Ints = field(default_factory=_no_entries)
    # Choices: the set that each alternative was offered in, numbered from 0.
    groups: Ints = field(default_factory=_no_entries)
    # Choices: 1 for the one chosen. Scores: higher is better.
    values: Floats = field(default_factory=_no_entries)
    tiers: tuple[str, ...] = ()  # The names of the scores 0, 1, 2 and so on, if they have any.
    negated: bool = False  # The user's scores were best when lowest.
    # Per item: the attribute that it is one value of, or −1.
    attributes: Ints = field(default_factory=_no_entries)
    reading: tuple[str, ...] = ()  # How the file was read.

    def __post_init__(self) -> None:
        refuse_past(MAX_ITEMS, len(self.items), "items")
        refuse_past(MAX_ROWS, len(self.outcomes) or len(self.table), "rows")
        if len(self) == 0:
            raise InputError(f"{_NOTHING}: nothing beats anything else")
        if not self.varying().any():
            raise InputError(f"{_NOTHING}: each comparison has the same items on both sides")

    @classmethod
    def from_pairs(
        cls,
        better: ArrayLike,
        worse: ArrayLike,
        items: Iterable[str] | None = None,
        *,
        tied: ArrayLike | None = None,
    ) -> "Preferences":
        """Row i of `better` beats row i of `worse`, unless `tied[i]`. Both are 0/1 tables."""
        names = item_names(better, items, "better")
        winners = as_alternatives(better, names, "better")
        losers = as_alternatives(worse, names, "worse")
        if len(winners) != len(losers):
            raise InputError(f"better has {len(winners)} rows, but worse has {len(losers)}")
        rows = np.arange(len(winners))
        ties = np.zeros(len(rows), bool) if tied is None else _flags(tied, len(rows), "tied")
        outcomes = np.column_stack([~ties, np.zeros_like(rows), ties]).astype(np.int64)
        return cls(names, "pairs", np.vstack([winners, losers]), np.tile(rows, 2), outcomes)

    @classmethod
    def from_scores(
        cls, alternatives: ArrayLike, scores: ArrayLike, items: Iterable[str] | None = None
    ) -> "Preferences":
        """Higher is better. Numbered tiers are scores too."""
        names = item_names(alternatives, items, "alternatives")
        table = as_alternatives(alternatives, names, "alternatives")
        try:
            values = np.array(scores, dtype=float)
        except (TypeError, ValueError):
            raise InputError("scores must be numbers, higher for better") from None
        _check_length(values, len(table), "scores")
        if not np.isfinite(values).all():
            raise InputError(f"the score in row {np.argmin(np.isfinite(values))} is not a number")
        return cls(names, "scores", table, np.arange(len(table)), values=values)

    @classmethod
    def from_tiers(
        cls,
        alternatives: ArrayLike,
        tiers: Iterable[object],
        order: Sequence[object],
        items: Iterable[str] | None = None,
    ) -> "Preferences":
        """Each alternative's tier, by name. `order` lists the tiers, best first."""
        names = item_names(alternatives, items, "alternatives")
        table = as_alternatives(alternatives, names, "alternatives")
        rising, given = tuple(map(str, order))[::-1], [str(tier) for tier in tiers]
        if len(set(rising)) < len(rising):
            raise InputError("order names a tier twice")
        if unknown := [tier for tier in given if tier not in rising]:
            raise InputError(f"order lacks {unknown[0]!r}; {suggestion(unknown[0], rising)}")
        values = np.array([rising.index(tier) for tier in given], dtype=float)
        _check_length(values, len(table), "tiers")
        return cls(names, "scores", table, np.arange(len(table)), values=values, tiers=rising)

    @classmethod
    def from_choices(
        cls,
        alternatives: ArrayLike,
        groups: ArrayLike,
        chosen: ArrayLike,
        items: Iterable[str] | None = None,
    ) -> "Preferences":
        """Rows with the same label in `groups` were offered together, and one was `chosen`."""
        names = item_names(alternatives, items, "alternatives")
        table = as_alternatives(alternatives, names, "alternatives")
        _check_length(np.asarray(groups), len(table), "groups")
        labels, numbers = np.unique(np.asarray(groups).astype(str), return_inverse=True)
        values = _flags(chosen, len(table), "chosen").astype(float)
        for label, count in zip(labels, np.bincount(numbers, values), strict=True):
            if count != 1:
                raise InputError(f"group {label} has {count:g} chosen rows, where 1 is expected")
        return cls(names, "choices", table, np.arange(len(table)), groups=numbers, values=values)

    def to_pairs(self) -> tuple[Ints, Ints, Ints]:
        """Each distinct preference's better and worse alternative, and how often it was stated."""
        better, worse = self.alternatives.astype(np.int64)[self.pairs.T]
        return better, worse, self.counts.copy()

    def comparisons(self) -> tuple[Ints, Ints]:
        """Pairs of indices into `table`, and how often the first won, lost and tied."""
        if self.kind == "pairs":
            return np.arange(len(self.table)).reshape(2, -1).T, self.outcomes
        if self.kind == "choices":
            [chosen], [others] = self.values.nonzero(), (1 - self.values).nonzero()
            winners = chosen[np.argsort(self.groups[chosen])][self.groups[others]]
            return np.column_stack([winners, others]), np.tile([1, 0, 0], (len(others), 1))
        refuse_past(MAX_SCORED_ROWS, len(self.table), "scored rows", USE_SPARSE)
        ends = np.column_stack(np.triu_indices(len(self.table), k=1))
        first, second = self.values[ends.T]
        return ends, np.column_stack([first > second, first < second, first == second]) * 1

    def as_stated(self, score: float) -> str | float:
        """A score as the user would write it."""
        return (
            self.tiers[round(score)] if self.tiers else float(-score if self.negated else score) + 0
        )

    def describe_score(self, score: float) -> str:
        stated = self.as_stated(score)
        return stated if isinstance(stated, str) else f"{stated:.12g}"

    def varying(self) -> Bools:
        """Per item, whether it differs between two alternatives of which one beats the other."""
        if self.kind == "scores":
            return np.asarray(self.table.any(axis=0) & ~self.table.all(axis=0))
        ends, outcomes = self.comparisons()
        first, second = self.table[ends[outcomes[:, :2].any(axis=1)].T]
        return np.asarray((first != second).any(axis=0))

    @cached_property
    def strict(self) -> Pairs:
        """For the methods that learn from wins alone. Scores are expanded only when asked for."""
        ends, outcomes = self.comparisons()
        statements = np.stack([ends, ends[:, ::-1]], axis=1).reshape(-1, 2)
        counts = outcomes[:, :2].ravel()
        return merge_statements(self.table, self.rows, statements[counts > 0], counts[counts > 0])

    @property
    def alternatives(self) -> Bools:
        return self.strict.alternatives

    @property
    def pairs(self) -> Ints:
        return self.strict.pairs

    @property
    def counts(self) -> Ints:
        return self.strict.counts

    def __len__(self) -> int:
        """The number of strict preferences stated or implied, repeats included."""
        if self.kind == "scores":
            sizes = np.unique(self.values, return_counts=True)[1]
            return int(sizes.sum() ** 2 - sizes @ sizes) // 2
        return int(self.comparisons()[1][:, :2].sum())

    def __repr__(self) -> str:
        return (
            f"<Preferences: {len(self)} between {len(distinct(self.table)[0])} alternatives "
            f"of {len(self.items)} items>"
        )


def refuse_if_too_large(preferences: Preferences) -> None:
    """For the methods that list every strict preference."""
    refuse_past(
        MAX_ALTERNATIVES, len(preferences.alternatives), "distinct alternatives", USE_SPARSE
    )
    refuse_past(MAX_PAIRS, len(preferences.pairs), "distinct preferences", USE_SPARSE)


def describe_pair(preferences: Preferences, pair: int) -> str:
    """A preference in words, with the first place where it was stated."""
    strict = preferences.strict
    better, worse = strict.alternatives[strict.pairs[pair]]
    where = describe_rows(*strict.stated_rows[np.argmax(strict.stated_pair == pair)])
    items = preferences.items
    return f"{describe(better, items)} over {describe(worse, items)} ({where})"


def describe_rows(first: int, second: int) -> str:
    if min(first, second) >= 0 and first != second:
        return f"rows {first} and {second}"
    return " and ".join(dict.fromkeys(map(describe_row, (first, second))))


def describe_row(row: int) -> str:
    """Answers from an interview are numbered downward from −1."""
    return f"row {row}" if row >= 0 else f"answer {-row}"


def _flags(given: ArrayLike, size: int, role: str) -> Bools:
    flags = np.asarray(given)
    _check_length(flags, size, f"values in {role}")
    if flags.dtype.kind not in "biuf" or not np.isin(flags, [0, 1]).all():
        raise InputError(f"{role} must hold only true and false, or 1 and 0")
    return flags.astype(bool)


def _check_length(column: np.ndarray, size: int, what: str) -> None:
    if column.shape != (size,):
        raise InputError(f"{size} alternatives need {size} {what}, not shape {column.shape}")
