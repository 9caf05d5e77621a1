"""A researcher's own generator: it draws a utility, and the package asks it for preferences."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.core.errors import InputError
from robustpref.pipeline.own_code import call_with, load_function
from robustpref.subsets.experiments.judges import MOST_LISTED, as_rows

USAGE = "generate(n_items, rng)"


def own_utility(
    path: Path,
    options: Mapping[str, Any],
    n_items: int,
    alpha: float,
    p: float,
    rng: np.random.Generator,
) -> tuple[Ints, Floats]:
    at_hand = {"n_items": n_items, "rng": rng.spawn(1)[0], "alpha": alpha, "p": p}
    given = call_with(load_function(path, USAGE), at_hand, options)
    if not callable(given) and not isinstance(given, Mapping):
        raise InputError(
            "generate must return a function of rows, or a dict from tuples of items to weights"
        )
    weights = _of_function(given, n_items) if callable(given) else _of_terms(given, n_items)
    if not any(weights.values()):
        raise InputError("generate gave a utility under which all bundles are equal")
    weights = {1 << item: 0.0 for item in range(n_items)} | weights
    return np.array([*weights]), np.array([*weights.values()])


def _of_terms(given: Mapping[Any, Any], n_items: int) -> dict[int, float]:
    weights: dict[int, float] = {}
    for key, weight in given.items():
        items = key if isinstance(key, tuple | frozenset) else (key,)
        if not items or not all(isinstance(k, Integral) and 0 <= int(k) < n_items for k in items):
            raise InputError(f"generate gave the term {key!r}; items count from 0 to {n_items - 1}")
        if not isinstance(weight, Real) or not np.isfinite(float(weight)):
            raise InputError(f"generate gave the term {key!r} the weight {weight!r}")
        term = sum(1 << int(item) for item in set(items))
        weights[term] = weights.get(term, 0) + float(weight)
    return weights


def _of_function(utility: Callable[..., Any], n_items: int) -> dict[int, float]:
    """Any utility is a sum of terms, whose weights are its Möbius transform."""
    if n_items > MOST_LISTED:
        raise InputError(f"with over {MOST_LISTED} items, generate must return a dict of terms")
    subsets = np.arange(2**n_items)
    values = np.asarray(utility(as_rows(subsets, n_items).astype(np.int64)))
    if (
        values.shape != subsets.shape
        or values.dtype.kind not in "bif"
        or not np.isfinite(values).all()
    ):
        raise InputError(f"the utility must give a finite number for each of {len(subsets)} rows")
    weights, rounding = values.astype(float), 1e-11 * np.ptp(values.astype(float))
    for item in range(n_items):
        holding = subsets[subsets >> item & 1 == 1]
        weights[holding] -= weights[holding - (1 << item)]
    return {term: weights[term] for term in subsets[1:].tolist() if abs(weights[term]) > rounding}
