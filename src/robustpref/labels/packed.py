"""Weighted rankings as flat arrays, the form in which the likelihood reads them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints

_PAIRS_A_PIECE = 500_000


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


def runs(starts: Ints, stops: Ints) -> Ints:
    """The ranges from each start to its stop, end to end."""
    sizes = stops - starts
    return np.repeat(stops - np.cumsum(sizes), sizes) + np.arange(sizes.sum())


def take(data: Packed, rows: Ints) -> Packed:
    starts, stops = data.starts[rows], data.starts[rows + 1]
    entries = runs(starts, stops)
    opened = np.concatenate([[0], np.cumsum(stops - starts)])
    return Packed(opened, data.labels[entries], data.levels[entries], data.weights[rows])


def pieces(data: Packed) -> Iterator[tuple[slice, Packed]]:
    """Runs of rows that are short enough for every two labels of a row to be listed."""
    sizes = np.diff(data.starts)
    shares = np.cumsum(sizes * (sizes + 1) // 2) // _PAIRS_A_PIECE
    for start, stop in pairwise([0, *np.flatnonzero(np.diff(shares)) + 1, len(sizes)]):
        yield slice(start, stop), take(data, np.arange(start, stop))


def within(data: Packed, groups: Ints) -> Packed:
    """Each ranking, split into one for each group of labels. A negative group is dropped."""
    keys = entry_rows(data) * (groups.max() + 1) + groups[data.labels]
    entries = np.flatnonzero(groups[data.labels] >= 0)
    entries = entries[np.argsort(keys[entries], kind="stable")]
    starts = np.flatnonzero(np.diff(keys[entries], prepend=-1, append=-1))
    weights = data.weights[entry_rows(data)[entries[starts[:-1]]]]
    starts = starts if len(entries) else np.zeros(1, np.int64)
    split = Packed(starts, data.labels[entries], data.levels[entries], weights)
    return take(split, np.flatnonzero(np.diff(starts) > 1))


def tied_pairs(data: Packed) -> Bools:
    """The rows that hold two labels, level with each other."""
    tied = np.diff(data.starts) == 2
    firsts = data.starts[:-1][tied]
    tied[tied] = data.levels[firsts] == data.levels[firsts + 1]
    return tied


def with_half_wins(data: Packed) -> Packed:
    """A tied pair is otherwise a last group, which says nothing. Here both labels are chosen, at
    half the weight, so the likelihood is that of half a win each way, but for a constant."""
    tied = tied_pairs(data)
    levels = np.where(np.repeat(tied, np.diff(data.starts)), 0, data.levels)
    return Packed(data.starts, data.labels, levels, np.where(tied, data.weights / 2, data.weights))


def meetings(data: Packed) -> tuple[Ints, Ints, Bools, Ints]:
    """Every two labels of a ranking, outside its last group: the earlier, the later, whether they
    tie, and the row."""
    rows, chosen = entry_rows(data), np.flatnonzero(data.levels >= 0)
    ends = data.starts[rows[chosen] + 1]
    earlier, later = np.repeat(chosen, ends - chosen - 1), runs(chosen + 1, ends)
    tied = data.levels[earlier] == data.levels[later]
    return data.labels[earlier], data.labels[later], tied, rows[earlier]
