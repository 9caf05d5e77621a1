"""Votes between two labels, as counts: millions of them come to a few thousand rows."""

from contextlib import suppress
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from robustpref.arrays import Floats, Ints, Signs
from robustpref.errors import InputError
from robustpref.rankings.packed import Packed

Codes = NDArray[np.integer[Any]]


@dataclass(frozen=True)
class Circumstances:
    """What is known of each ranking besides its order. An empty array means that nothing is."""

    sides: Signs  # Of a vote: +1 if its winner stood first, −1 if second, 0 on neutral ground.
    clusters: Codes  # Rankings that may be alike share a number.
    groups: Codes  # The place among `group_names` of the board that it belongs to.
    group_names: tuple[Any, ...] = ()

    def take(self, rows: Ints) -> "Circumstances":
        sides = self.sides[rows] if len(self.sides) else self.sides
        return Circumstances(sides, self.clusters[rows] if len(self.clusters) else UNKNOWN, UNKNOWN)


UNKNOWN = np.empty(0, np.int64)
NOTHING_KNOWN = Circumstances(np.empty(0, np.int8), UNKNOWN, UNKNOWN)


def coded(values: Any, name: str, size: int | None = None) -> tuple[Codes, list[Any]]:
    """Each value's place among the distinct ones, and those in the order of their appearance."""
    import pyarrow as pa

    if _repeats_its_objects(values):  # Their addresses are far quicker to hash than their texts.
        codes, addresses = coded(np.frombuffer(values.tobytes(), np.intp), name, size)
        places = np.empty(len(addresses), np.int64)
        places[codes] = np.arange(len(codes))
        with suppress(InputError):  # The slow way names the row.
            own, distinct = coded(values[places].tolist(), name)
            return (codes if len(distinct) == len(places) else own[codes]), distinct
    try:
        array = pa.array(values, from_pandas=True) if not isinstance(values, str) else None
        array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        if isinstance(array, pa.DictionaryArray) and not array.null_count:
            codes, used = coded(array.indices, name, size)  # Some categories may be unused.
            return codes, array.dictionary.take(used).to_pylist()
        encoded = array.dictionary_encode()  # type: ignore[union-attr]
    except (pa.ArrowException, TypeError, AttributeError, OverflowError):
        raise InputError(f"{name} must be a list of texts, or of numbers, one per row") from None
    if size is not None and len(encoded) != size:
        raise InputError(f"there are {size:,} rows, but {name} has {len(encoded):,} values")
    if encoded.null_count:
        raise InputError(f"{name}[{encoded.is_null().index(True)}] is missing; leave that row out")
    return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def _repeats_its_objects(values: Any) -> bool:
    plain = isinstance(values, np.ndarray) and values.dtype == object and values.ndim == 1
    return plain and len(values) > 20_000 and len(set(map(id, values[:20_000]))) < 5_000


def merge_votes(
    first: Codes,
    second: Codes,
    outcomes: Signs,
    weights: Floats | None,
    known: Circumstances,
) -> tuple[Packed, Circumstances]:
    """A row for each distinct vote. In `known`, `sides` is 1 where the first side has its own
    ground and 0 where that is neutral. An outcome is +1 if the first won, and −1 if it lost."""
    given = [known.groups, known.clusters, known.sides]
    columns, counts = tally([*filter(len, given), first, second, outcomes + 1], weights)
    *about, first, second, outcome = columns
    groups, clusters, sides = (about.pop(0) if len(own) else own for own in given)
    lost = outcome == 0
    labels, levels = np.empty((len(counts), 2), np.int64), np.full((len(counts), 2), -1)
    labels[:, 0], labels[:, 1] = np.where(lost, second, first), np.where(lost, first, second)
    levels[outcome != 1, 0] = 0
    sides = (np.where(lost, -1, 1) * (sides if len(sides) else 1)).astype(np.int8)
    packed = Packed(np.arange(0, labels.size + 1, 2), labels.ravel(), levels.ravel(), counts)
    return packed, Circumstances(sides, clusters, groups, known.group_names)


def tally(columns: list[Any], weights: Floats | None) -> tuple[list[Any], Floats]:
    """The distinct rows of these columns of small whole numbers, in order, and their weights."""
    sizes = [int(column.max(initial=0)) + 1 for column in columns]
    keys = columns[0].astype(np.int32 if prod(sizes) < 2**31 else np.int64)
    for column, size in zip(columns[1:], sizes[1:], strict=True):
        keys *= size
        keys += column
    if prod(sizes) <= 2 * len(keys):
        counts = np.bincount(keys, weights)
        keys = np.flatnonzero(counts)
        counts = counts[keys]
    elif weights is None:
        keys, counts = np.unique(keys, return_counts=True)
    else:
        keys, places = np.unique(keys, return_inverse=True)
        counts = np.bincount(places, weights)
        keys, counts = keys[counts != 0], counts[counts != 0]
    found = []
    for size in reversed(sizes):
        found.append((keys % size).astype(np.int32))
        keys //= size
    return found[::-1], counts.astype(float)


def merged_pairs(data: Packed, sides: Signs) -> tuple[Packed, Signs]:
    """Rankings of two labels, with the equal ones as one. Longer rankings stay as they are."""
    if not len(data.weights) or (np.diff(data.starts) != 2).any():
        return data, sides
    ours, theirs = data.levels.reshape(-1, 2).T
    columns = [*data.labels.reshape(-1, 2).T, ours >= 0, (ours >= 0) & (ours == theirs)]
    found, counts = tally([*columns, *[sides + 1] * bool(len(sides))], data.weights)
    labels, chosen = (np.column_stack(found[k : k + 2]).astype(np.int64).ravel() for k in (0, 2))
    merged = Packed(np.arange(0, len(labels) + 1, 2), labels, chosen - 1, counts)
    return merged, (found[4] - 1).astype(np.int8) if len(sides) else sides
