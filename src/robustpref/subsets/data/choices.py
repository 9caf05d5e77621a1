"""Choices: of several alternatives on offer, the one that was taken."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from robustpref.arrays import Bools, Ints
from robustpref.subsets.data.judgements import OUTCOMES, Answer, Judgements


@dataclass(frozen=True, eq=False)
class Choices(Judgements):
    groups: Ints  # Per entry: the choice that it was offered in, numbered from 0...
    chosen: Bools  # ...and whether it was taken.

    noun, held_out_noun = "choice", "choices"

    @property
    def owners(self) -> Ints:
        return self.groups

    def comparisons(self) -> tuple[Ints, Ints]:
        """The chosen one beats each of the others."""
        chosen, others = np.flatnonzero(self.chosen), np.flatnonzero(~self.chosen)
        winners = chosen[np.argsort(self.groups[chosen])][self.groups[others]]
        return np.column_stack([winners, others]), np.tile([1, 0, 0], (len(others), 1))

    def _part(self, kept: Bools, judged: Ints) -> dict[str, Any]:
        return {"groups": np.searchsorted(judged, self.groups[kept]), "chosen": self.chosen[kept]}

    @property
    def answers(self) -> tuple[str, ...]:
        return OUTCOMES[:2]

    def answer_in(self, entries: Ints) -> Answer:
        return OUTCOMES[self.chosen[entries].argmax()]

    def with_answers(
        self, table: Bools, shown: Bools, given: Sequence[Any], rows: Ints
    ) -> tuple[Bools, Self]:
        groups = len(self) + np.arange(len(given))
        chosen = [answer == side for answer in given for side in self.answers]
        more = {"rows": rows.repeat(2), "groups": groups.repeat(2), "chosen": chosen}
        return np.vstack([table, *shown]), self._extended(len(given), **more)
