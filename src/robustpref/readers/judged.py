"""What each format of rankings is read into, before it becomes `Rankings`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Ordering = list[list[Any]]  # Groups of tied labels, best first.


@dataclass(frozen=True)
class Judged:
    orderings: list[Ordering]
    weights: Sequence[float]
    labels: Sequence[Any] | None  # If the file declares them.
    notes: list[str]
