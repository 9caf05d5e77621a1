"""The sampler's random choices."""

from math import log

from numpy.random import Generator

from robustpref.core.arrays import Floats
from robustpref.core.compiled import inlined


@inlined
def below(limit: int, rng: Generator) -> int:
    return int(rng.random() * limit)


@inlined
def accepted(log_ratio: float, rng: Generator) -> bool:
    return log(1 - rng.random()) < log_ratio  # Never, if it is NaN.


@inlined
def pick(chances: Floats, rng: Generator) -> int:
    """An index, in proportion to its entry."""
    rest = 0.0
    for chance in chances:
        rest += chance
    rest *= rng.random()
    for i in range(len(chances) - 1):
        if (rest := rest - chances[i]) < 0:
            return i
    return len(chances) - 1
