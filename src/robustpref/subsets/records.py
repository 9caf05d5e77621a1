"""What the stages of the paper's method hand on. Reading these needs nothing but NumPy."""

from dataclasses import dataclass
from enum import IntEnum

from robustpref.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class GaussianProcess:
    noise: float  # σ_f
    kernel: float  # k
    alpha: Floats
    log_evidence: float


@dataclass(frozen=True)
class Candidates:
    """The terms to choose from, and the preferences that they should fit."""

    theta: Bools  # θ_d
    degree: int
    capped: bool  # The true degree is higher, but would bring too many terms.
    order: Ints  # The pairs that survive the breaking of contradictions, likeliest first.


@dataclass(frozen=True)
class Selection:
    """What either posterior over θ concludes."""

    candidates: Bools  # θ_d. The next three fields have an entry for each of its terms.
    selected: Bools
    inclusion: Floats
    weights: Floats
    theta: Bools  # θ_map
    acceptance_rate: float


class Fate(IntEnum):
    KEPT = 0
    SAME_ALTERNATIVE = 1
    CYCLE = 2
    OUTSIDE_THETA = 3
    OUTNUMBERED = 4


@dataclass(frozen=True)
class Repair:
    theta: Bools
    fates: Ints  # A Fate per pair.
    least_dropped: int = -1  # If an optimal repair ran out of time: a bound on the optimum.

    @property
    def kept(self) -> Bools:
        return self.fates == Fate.KEPT


@dataclass(frozen=True)
class Simplest:
    theta: Bools  # θ_d
    choices: Bools  # A row per simplest θ found, and a column per term of θ_d.
    complete: bool  # Otherwise simpler ones, or more that are as simple, may exist.
