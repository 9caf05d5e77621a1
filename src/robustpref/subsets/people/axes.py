"""Which weights people get, from what `sparse` finds for everyone, and how large to expect them."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, helmert

from robustpref.core.arrays import Bools, Floats, Rows, Signs
from robustpref.subsets.bayes.posterior import Posterior
from robustpref.subsets.bayes.scores import scores_of
from robustpref.subsets.bayes.shapes import departures
from robustpref.subsets.data.attributes import Category, standing_alone, with_columns
from robustpref.subsets.data.grading import Grading, Scale
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.people.basis import Basis
from robustpref.subsets.utility.terms import features

_MOST_INTERACTIONS = 10
_LEAST_INCLUSION = 0.3
_MINOR = 0.3  # How far people differ in a bend or an interaction, against a single item.
_OF_RATINGS = 0.3  # How far they differ in an item, in standard deviations. In log-odds it is 1.
_ROWS_FOR_SPREADS = 5_000


class Axes(NamedTuple):
    """Directions among the weights, along each of which the prior is alike and independent."""

    vectors: Floats  # [weight, axis]
    minor: Bools  # Per axis: whether it is a bend or an interaction, whose mean may be near 0.


def choose_basis(
    preferences: Preferences, grading: Grading, interactions: Signs, drifts: bool
) -> tuple[Basis, Axes]:
    n_items, rated = len(preferences.items), len(scores_of(preferences)) > 0
    terms = np.vstack([np.eye(n_items + 1, n_items, k=-1, dtype=np.int8), interactions])
    units = np.eye(len(terms) + sum(scale.pieces - 1 for scale in grading.scales))
    scales, inner = {scale.place: scale for scale in grading.scales}, len(terms)
    rows = preferences.bundles[:: 1 + len(preferences.bundles) // _ROWS_FOR_SPREADS]
    # Per block of weights: its part of the change, its axes, and the item that it is a slope of.
    blocks = [(units[:, :1], np.eye(1) / _OF_RATINGS, -1)] if rated else []
    if drifts and any(standing_alone(preferences.attributes)):
        blocks.insert(0, (0 * units[:, :1], _MINOR * np.eye(1), -1))
    for attribute, own in with_columns(preferences.attributes):
        columns = units[:, 1 + own.start : 1 + own.stop]
        if scale := scales.get(own.start):
            bends = units[:, inner : (inner := inner + scale.pieces - 1)]
            change = np.hstack([columns, bends]) @ _from_slopes(scale.pieces)
            blocks.append((change, _axes_of_slopes(scale, rows[:, own.start]), own.start))
        elif isinstance(attribute, Category):
            contrasts = helmert(columns.shape[1]).T
            blocks.append((columns @ contrasts, np.eye(contrasts.shape[1]), -1))
        else:
            blocks.append((columns, np.eye(1), -1))
    blocks += [
        (units[:, [term]], _MINOR * np.eye(1), -1) for term in range(n_items + 1, len(terms))
    ]
    places = np.array([place for _, axes, place in blocks for _ in axes])
    directed = np.isin(places, [p for p, number in preferences.numbers.items() if number.direction])
    outweighs = (interactions[:, places].T != 0) & directed[:, None]
    basis = Basis(terms, grading, np.hstack([part for part, *_ in blocks]), directed, outweighs)
    _centre(basis, preferences, rows)
    minor = (places >= 0) & (places == np.append(-1, places[:-1]))
    minor[len(minor) - len(interactions) :] = True
    vectors = block_diag(*(axes for _, axes, _ in blocks))
    return basis, Axes(vectors * (_OF_RATINGS if rated else 1), minor)


def likely_interactions(preferences: Preferences, pooled: Posterior) -> Signs:
    """The likeliest, without those that no bundle or every bundle meets."""
    chances = pooled.inclusion * (np.count_nonzero(pooled.theta, axis=1) > 1)
    likely = np.argsort(-chances, kind="stable")[: (chances >= _LEAST_INCLUSION).sum()]
    held = features(pooled.grading(distinct(preferences.bundles)[0]), pooled.terms[likely])
    return pooled.terms[likely[np.ptp(held, axis=0) > 0][:_MOST_INTERACTIONS]]


def _from_slopes(pieces: int) -> Floats:
    """[the grade's weight and then each bend, slope]"""
    heights = np.tri(pieces) / pieces
    return np.vstack([heights[-1], heights[:-1] - np.arange(1, pieces)[:, None] / pieces**2])


def _axes_of_slopes(scale: Scale, values: Floats) -> Floats:
    """A straight line that is as wide as an item, and then the ways to depart from it."""
    spread = np.interp(scale.grades(values), scale.steps, scale.line).std()
    bends = np.pad(departures(scale), [(1, 1), (0, 0)])
    return np.diff(np.c_[scale.line / (2 * spread or 1), _MINOR * bends], axis=0) * scale.pieces


def _centre(basis: Basis, preferences: Preferences, bundles: Rows) -> None:
    """A person's level of ratings, and their liking for none, are then against an average bundle.
    Otherwise these would follow from all the other weights."""
    average = basis.features(bundles).mean(axis=0) - basis.change[0]
    basis.change[0] -= average
    basis.change[1 + np.flatnonzero(standing_alone(preferences.attributes))] += average
