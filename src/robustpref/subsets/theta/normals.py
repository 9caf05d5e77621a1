"""NumPy's normal numbers in single precision, made several times as fast.

The method is NumPy's too: the ziggurat of Marsaglia and Tsang ("The ziggurat method for generating
random variables", Journal of Statistical Software 5, 2000). But the random words come in bulk, and
a number's sign is looked up, where a processor would guess a branch wrongly half of the time.
"""

from collections.abc import Iterator
from math import exp, log1p

import numpy as np
from numba.np.random import _constants as tables
from numpy.typing import NDArray

from robustpref.compiled import compiled, inlined

Singles = NDArray[np.float32]
Words = NDArray[np.uint32]

# A word's lowest 8 bits pick a layer, the next is the sign, and the rest are a place in the layer.
_STEPS = np.append(tables.wi_float, -tables.wi_float)  # From one place to the next.
_SAFE = tables.ki_float  # So many places of a layer lie wholly under the curve.
_HEIGHTS = tables.fi_float
_TAIL, _PER_TAIL = tables.ziggurat_nor_r_f, tables.ziggurat_nor_inv_r_f


def normal_blocks(rng: np.random.Generator, shape: tuple[int, int]) -> Iterator[Singles]:
    """What `rng.standard_normal(shape, np.float32)` would give, call after call.

    It reads ahead, so `rng` is of no further use. So far it must have given only whole 64-bit
    words, as it does for numbers in double precision.
    """
    words: Words = np.empty(0, np.uint32)
    while True:
        block = np.empty(shape, np.float32)
        rest = block.reshape(-1)
        while len(rest):
            used, made = _fill(words, rest)
            words, rest = words[used:], rest[made:]
            if len(rest):
                fresh = rng.bit_generator.random_raw(len(rest) // 2 + 1)
                words = np.concatenate([words, fresh.view(np.uint32)])
        yield block


@compiled
def _fill(words: Words, numbers: Singles) -> tuple[int, int]:
    """Until either runs out. Returns how many words were used, and how many numbers made."""
    used = made = 0
    while made < len(numbers) and used < len(words):
        word = words[np.uint64(used)]  # An index that cannot be negative is quicker.
        layer, place, taken = word & 0xFF, word >> 9, 1
        x = np.float32(place) * _STEPS[word & 0x1FF]
        if place >= _SAFE[layer]:
            x, taken = _tail(words, used) if layer == 0 else _wedge(words, used, x)
            if not taken:
                break
            if np.isnan(x):
                used += taken
                continue
        numbers[np.uint64(made)] = x
        used, made = used + taken, made + 1
    return used, made


@inlined
def _wedge(words: Words, first: int, x: np.float32) -> tuple[np.float32, int]:
    """x, or NaN if it is above the curve, and how many words that took: 0 if there are too few."""
    if first + 1 == len(words):
        return x, 0
    layer = words[first] & 0xFF
    height = (_HEIGHTS[layer - 1] - _HEIGHTS[layer]) * _uniform(words[first + 1]) + _HEIGHTS[layer]
    return x if height < exp(-0.5 * x * x) else np.float32(np.nan), 2


@inlined
def _tail(words: Words, first: int) -> tuple[np.float32, int]:
    """The same for a number beyond the lowest layer, which takes two words at each try."""
    for at in range(first + 1, len(words) - 1, 2):
        x, y = -_PER_TAIL * log1p(-_uniform(words[at])), -log1p(-_uniform(words[at + 1]))
        if y + y > x * x:
            return -(_TAIL + x) if words[first] >> 17 & 1 else _TAIL + x, at + 2 - first
    return _TAIL, 0


@inlined
def _uniform(word: np.uint32) -> np.float32:
    return np.float32(word >> 8) * np.float32(2.0**-24)
