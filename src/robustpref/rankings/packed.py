"""Weighted rankings as flat arrays, the form in which the likelihood reads them."""

from typing import NamedTuple

import numpy as np

from robustpref.arrays import Floats, Ints


class Packed(NamedTuple):
    starts: Ints  # Ranking i is the entries from starts[i] to starts[i + 1], best first.
    labels: Ints
    levels: Ints  # Tied entries share one. Negative in the last group, which is never chosen.
    weights: Floats


def pack(rows: Ints, labels: Ints, positions: Floats, weights: Floats) -> Packed:
    """From entries in any order: ranking rows[i] has labels[i] at positions[i]."""
    order = np.lexsort((positions, rows))
    return _pack_sorted(rows[order], labels[order], positions[order], weights)


def pack_ranks(ranks: Floats) -> Packed:
    labels = ranks.argsort(axis=1, kind="stable")  # Far quicker than sorting all entries at once.
    positions = np.take_along_axis(ranks, labels, axis=1)
    listed = ~np.isnan(positions)
    return _pack_sorted(listed.nonzero()[0], labels[listed], positions[listed], np.ones(len(ranks)))


def _pack_sorted(rows: Ints, labels: Ints, positions: Floats, weights: Floats) -> Packed:
    starts = np.searchsorted(rows, np.arange(len(weights) + 1))
    levels = np.cumsum(np.diff(positions, prepend=np.nan) != 0)
    levels[levels == levels[starts[rows + 1] - 1]] = -1
    return Packed(starts, labels, levels, np.array(weights, dtype=float))


def entry_rows(data: Packed) -> Ints:
    return np.repeat(np.arange(len(data.weights)), np.diff(data.starts))
