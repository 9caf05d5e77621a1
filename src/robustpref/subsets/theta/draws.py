"""The paper's Monte Carlo sample of weights (§3.3), reduced to which ones are negligible."""

from itertools import count, repeat

import numpy as np
from numpy.typing import NDArray

from robustpref.core.arrays import Floats
from robustpref.core.compiled import compiled
from robustpref.core.seeds import generator
from robustpref.subsets.theta.records import Draws
from robustpref.subsets.utility.weights import Weights


def draw_weights(
    weights: Weights,
    function_draws: int,
    weight_draws: int,
    epsilon: float,
    seed: int,
    shared: bool = False,
) -> Draws:
    """Draw utilities f, and for each of them `weight_draws` vectors w.

    If they are `shared`, the same deviations from E[w | f] serve every f. Each w keeps its law, so
    the counts keep their expectation, but they vary more from seed to seed.
    """
    rng = generator(seed, "draws")
    n_terms = len(weights.mean)
    # f reaches w only through E[w | f], so that is drawn in its place.
    centres = weights.mean + rng.standard_normal((function_draws, n_terms)) @ _root(weights.between)
    spread = _root(weights.within).astype(np.float32)
    words = np.zeros((function_draws, weight_draws, -(-n_terms // 64)), dtype=np.uint64)
    fresh = (rng.standard_normal((weight_draws, n_terms), np.float32) @ spread for _ in count())
    deviations = repeat(next(fresh)) if shared else fresh
    for centre, masks in zip(centres.astype(np.float32), words.view(np.uint8), strict=True):
        _mark_negligible(next(deviations), centre, np.float32(epsilon), masks)
    return _tally(words.reshape(function_draws * weight_draws, -1))


@compiled
def _mark_negligible(
    deviations: NDArray[np.float32],
    centre: NDArray[np.float32],
    epsilon: np.float32,
    masks: NDArray[np.uint8],
) -> None:
    """As np.packbits would set the bits. Most draws have no such weight, which is quick to see."""
    for draw in range(len(deviations)):
        own, found = deviations[draw], False
        for term in range(len(centre)):
            found |= abs(own[term] + centre[term]) <= epsilon
        for term in range(len(centre) if found else 0):
            if abs(own[term] + centre[term]) <= epsilon:
                masks[draw, term // 8] |= 0x80 >> term % 8


def _root(covariance: Floats) -> Floats:
    """The symmetric square root, which is unique even where eigenvalues repeat or vanish."""
    values, vectors = np.linalg.eigh(covariance)
    return (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T


def _tally(words: NDArray[np.uint64]) -> Draws:
    """As np.unique(axis=0), which is several times slower on a million rows."""
    blank = ~words.any(axis=1)  # Most are, and they come first without being sorted.
    marked = words[~blank]
    words = np.vstack([words[blank], marked[np.lexsort(marked.T)]])
    starts = np.flatnonzero(np.append(True, (words[1:] != words[:-1]).any(axis=1)))
    return Draws(words[starts].view(np.uint8), np.diff(starts, append=len(words)))
