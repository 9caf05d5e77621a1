"""What a repair hands on. Reading it needs no solver."""

from dataclasses import dataclass
from enum import IntEnum

from robustpref.core.arrays import Bools, Ints


class Fate(IntEnum):
    KEPT = 0
    SAME_ALTERNATIVE = 1
    CYCLE = 2
    OUTSIDE_THETA = 3
    OUTNUMBERED = 4
    AGAINST_DIRECTIONS = 5


@dataclass(frozen=True)
class Repair:
    theta: Bools
    fates: Ints  # A Fate per pair.
    least_dropped: int = -1  # If an optimal repair ran out of time: a bound on the optimum.

    @property
    def kept(self) -> Bools:
        return self.fates == Fate.KEPT
