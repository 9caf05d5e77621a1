"""What the stages that choose terms hand on. Reading these needs no solver."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from robustpref.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Candidates:
    """The terms to choose from, and the preferences that they should fit."""

    theta: Bools  # θ_d
    degree: int
    capped: bool  # The true degree is higher, but would bring too many terms.
    order: Ints  # The pairs that survive the breaking of contradictions, likeliest first.


@dataclass(frozen=True)
class Draws:
    masks: NDArray[np.uint8]  # The distinct patterns of |w| ≤ ε, packed into bits, a row each.
    counts: Ints  # How many draws gave each.


@dataclass(frozen=True)
class Trace:
    """A chain's state after evenly spaced numbers of steps. The burn-in ends at step 0."""

    step: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    n_terms: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    log_posterior: Floats = field(default_factory=lambda: np.empty(0))  # Less that of the start.

    def columns(self) -> dict[str, Ints | Floats]:
        return dict(vars(self))


@dataclass(frozen=True)
class Selection:
    """What either posterior over θ concludes."""

    candidates: Bools  # θ_d. The next three fields have an entry for each of its terms.
    selected: Bools
    inclusion: Floats
    weights: Floats
    theta: Bools  # θ_map
    acceptance_rate: float
    trace: Trace = field(default_factory=Trace)

    @property
    def stuck(self) -> bool:
        return self.acceptance_rate == 0


@dataclass(frozen=True)
class Simplest:
    theta: Bools  # θ_d
    choices: Bools  # A row per simplest θ found, and a column per term of θ_d.
    complete: bool  # Otherwise simpler ones, or more that are as simple, may exist.
