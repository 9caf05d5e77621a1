"""What each layout of rankings is read into, before it becomes `Rankings`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Ordering = list[list[Any]]  # Groups of tied labels, best first.


@dataclass(frozen=True)
class Judged:
    orderings: list[Ordering]
    weights: Sequence[float]
    rows: Sequence[int]  # Each ordering's, in the file.
    labels: Sequence[Any] | None = None  # If the file declares them.
    notes: Sequence[str] = ()
    roles: Mapping[str, str] = field(default_factory=dict)  # How each column was read...
    ignored: Mapping[str, str] = field(default_factory=dict)  # ...and why another was not.
    sides: Sequence[int] = ()  # Of votes: −1 where the second side won, and otherwise +1.
