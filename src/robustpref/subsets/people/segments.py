"""Segments: groups of people whom the chains keep together, and apart from the others.

The population's mixture has spare parts, whose numbers mean nothing and whose members change. So
only how often two people share a part is read from it.
"""

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Floats, Ints

_MOST_SEGMENTS, _MOST_DRAWS = 8, 40
_STARTS, _STEPS = 5, 12  # Of k-means.
_LEAST_SHARE, _LEAST_PEOPLE = 0.04, 5
# People of two segments share a part at most this often, against two people of one segment.
_MOST_OVERLAP = 0.25


def natural_segments(parts: Ints, rng: Generator) -> Ints:
    """Per person, from [draw, person]. As many as stand clearly apart, which may be one."""
    some, found = parts[:: -(-len(parts) // _MOST_DRAWS)], np.zeros(parts.shape[1], np.int64)
    memberships = np.eye(parts.max() + 1)[some.T].reshape(len(found), -1)
    for size in range(2, _MOST_SEGMENTS + 1):
        labels = clusters(memberships, size, rng)
        if np.bincount(labels, minlength=size).min() < max(
            _LEAST_SHARE * len(found), _LEAST_PEOPLE
        ):
            continue
        centres = _centres(memberships, labels, size)
        together = centres @ centres.T
        within = np.diag(together)
        if (np.triu(together, k=1) <= _MOST_OVERLAP * np.minimum.outer(within, within)).all():
            found = labels
    return found


def clusters(points: Floats, size: int, rng: Generator, starts: int = _STARTS) -> Ints:
    """The best of some runs of k-means. A cluster may be empty."""
    runs = [_k_means(points, size, rng) for _ in range(starts)]
    return max(runs, key=lambda labels: (_centres(points, labels, size)[labels] ** 2).sum())


def _k_means(points: Floats, size: int, rng: Generator) -> Ints:
    centres = points[rng.choice(len(points), size, replace=len(points) < size)]
    for _ in range(_STEPS):
        labels = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        centres = _centres(points, labels, size)
    return labels


def _centres(points: Floats, labels: Ints, size: int) -> Floats:
    members = np.eye(size)[labels].T
    return members @ points / np.maximum(members.sum(axis=1, keepdims=True), 1)


def largest_first(labels: Ints, weights: Floats) -> Ints:
    return np.argsort(np.argsort(-np.bincount(labels, weights), kind="stable"))[labels]
