"""Widen a pooled posterior for who was asked.

The pooled likelihood takes every answer as independent, though one person's forty answers share
that person's tastes. Each person pulls on the weights with the gradient of their own answers. Where
those pulls scatter more than the likelihood's curvature expects, other people would have given
other weights. So each draw is moved as a random pull of that excess would move it, and the draws
then have the sandwich covariance (Müller, Econometrica 81, 2013).
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator
from scipy.linalg import solve_triangular
from scipy.sparse import csr_array
from scipy.special import chdtri

from robustpref.core.arrays import Floats, Ints, Signs
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.layout import Observations
from robustpref.subsets.bayes.chain.likelihood import log_likelihood, place_cuts
from robustpref.subsets.bayes.monotone import Pieces, project
from robustpref.subsets.bayes.observations import observe
from robustpref.subsets.bayes.pooling import Pool
from robustpref.subsets.bayes.posterior import LEAST_INCLUSION
from robustpref.subsets.data.grading import tents
from robustpref.subsets.data.judgements import NOBODY
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.utility.terms import features

_MOST_INTERACTIONS = 100
_STEP = 1e-4  # In log-odds, for the curvature.


@dataclass(frozen=True)
class SamplingError:
    """Weights here are in units of the judge's noise: those of `terms`, and then the bends."""

    terms: Signs
    precision: Floats
    excess: Floats  # The covariance of the pulls, beyond what the posterior allows for.
    pulls: Floats  # [draw, weight]

    @classmethod
    def of(cls, preferences: Preferences, pooled: Pool, rng: Generator) -> Self | None:
        """None unless several people were asked."""
        block = preferences.block
        if len(np.unique(block.respondents[block.respondents != NOBODY])) < 2:
            return None
        # An answer that names nobody is a person's only one.
        whose = np.where(block.respondents == NOBODY, -1 - np.arange(len(block)), block.respondents)
        graded = pooled.grading(preferences.table)
        # With the person as a first column, no two people share an alternative.
        own = observe(replace(preferences, table=np.column_stack([whose[block.owners], graded])))
        people = np.unique(own.held[0], return_inverse=True)[1]
        alternatives, index = distinct(own.held[1:].T.astype(graded.dtype))
        terms, weights = _main_weights(pooled)
        held = np.hstack([features(alternatives, terms), tents(alternatives, pooled.grading)])
        pulls, curvature = _pulls(own, pooled.settings, held, weights.mean(axis=0), people, index)
        sizes = np.bincount(people[own.members[own.starts[:-1]]], own.counts, len(pulls))
        precision = curvature + np.diag(_ridges(terms, weights))
        root, degrees = _excess(pulls, curvature, precision, sizes / sizes.sum())
        return cls(terms, precision, root @ root.T, _student(root, degrees, len(weights), rng))

    def widened(self, pooled: Pool, pieces: Pieces | None = None) -> Pool:
        """With `pieces`, each draw is held to the numbers' directions again."""
        places, noise = _places(pooled.terms, self.terms), np.exp(pooled.settings[:, at.NOISE])
        n_bends, ends = pooled.bends.shape[1], np.cumsum(np.bincount(pooled.owners))
        draws, moves, covariances = np.split(np.arange(ends[-1]), ends[:-1]), [], []
        seen = np.zeros(self.pulls.shape, bool)
        for entries, pull, own in zip(draws, self.pulls, seen, strict=True):
            own[len(self.terms) :] = True
            own[(listed := places[pooled.columns[entries]])[listed >= 0]] = True
            move, response = np.zeros(len(pull)), np.linalg.inv(self.precision[np.ix_(own, own)])
            move[own] = response @ pull[own]
            moves.append(move)
            covariances.append(response + response @ self.excess[np.ix_(own, own)] @ response)
        moved = (moves - np.sum(moves, axis=0) / seen.sum(axis=0)) * noise[:, None]
        listed = places[pooled.columns]
        weights = pooled.weights + np.where(listed >= 0, moved[pooled.owners, listed], 0)
        bends = pooled.bends + moved[:, len(self.terms) :]
        if pieces is None:
            return pooled._replace(weights=weights, bends=bends)
        for draw, entries in enumerate(draws):
            values, known = np.append(weights[entries], bends[draw]), listed[entries] >= 0
            covariance, known = np.diag(values**2), np.append(known, np.ones(n_bends, bool))
            covariance[np.ix_(known, known)] = covariances[draw] * noise[draw] ** 2
            project(pieces, pooled.terms[pooled.columns[entries]], values, covariance)
            weights[entries], bends[draw] = np.split(values, [len(entries)])
        return pooled._replace(weights=weights, bends=bends)


def _main_weights(pooled: Pool) -> tuple[Signs, Floats]:
    """The constant, the items and the commonest interactions, in the pool's order; and their
    [draw, weight], with the bends."""
    n_draws = len(pooled.settings)
    shares = np.bincount(pooled.columns[~pooled.faint], minlength=len(pooled.terms)) / n_draws
    top = np.argsort(-shares, kind="stable")[: 1 + pooled.terms.shape[1] + _MOST_INTERACTIONS]
    kept = np.sort(top[shares[top] >= LEAST_INCLUSION])
    weights = csr_array((pooled.weights, (pooled.owners, pooled.columns)))[:, kept].toarray()
    noise = np.exp(pooled.settings[:, [at.NOISE]])
    return pooled.terms[kept], np.hstack([weights, pooled.bends]) / noise


def _places(terms: Signs, among: Signs) -> Ints:
    """−1 for a term that is not there."""
    places = {term.tobytes(): place for place, term in enumerate(among)}
    return np.array([places.get(term.tobytes(), -1) for term in terms])


def _pulls(
    data: Observations, drawn: Floats, held: Floats, weights: Floats, people: Ints, index: Ints
) -> tuple[Floats, Floats]:
    """Each person's gradient, and everyone's curvature. `people` and `index` say whose each of the
    data's alternatives is, and which row of `held`."""
    settings, cuts = drawn.mean(axis=0), np.zeros((len(data.bounds), 3))
    place_cuts(data, settings, cuts)
    noise, utilities = np.exp(settings[at.NOISE]), held @ weights

    def slopes(change: Floats | float) -> Floats:
        found = np.empty(len(index))
        log_likelihood(data, settings, cuts, noise * (utilities + change)[index], found)
        return noise * found

    here = slopes(0.0)
    curvature = np.array([np.bincount(index, here - slopes(_STEP * own)) @ held for own in held.T])
    # Lapses can bend the likelihood the wrong way where there are few answers.
    sizes, axes = np.linalg.eigh((curvature + curvature.T) / (2 * _STEP))
    return csr_array((here, (people, index))) @ held, (axes * np.maximum(sizes, 0)) @ axes.T


def _ridges(terms: Signs, weights: Floats) -> Floats:
    """The prior's precisions, roughly: one for the items, and one for all else."""
    single = np.zeros(weights.shape[1], bool)
    single[: len(terms)] = np.count_nonzero(terms, axis=1) <= 1
    items, others = (
        (own**2).sum() / max(np.count_nonzero(own), 1)
        for own in (weights[:, single][:, 1:], weights[:, ~single])
    )
    return 1 / np.maximum(np.where(single, items, others), 0.25)


def _excess(
    pulls: Floats, curvature: Floats, precision: Floats, shares: Floats
) -> tuple[Floats, float]:
    """A root of the pulls' excess covariance, and its degrees of freedom. `shares` are each
    person's of the answers."""
    lower = np.linalg.cholesky(precision)
    # The fit leans toward each person by their share, which hides that much of their pull.
    pulls = (pulls - shares[:, None] * pulls.sum(axis=0)) / np.sqrt(1 - shares)[:, None]
    white = solve_triangular(lower, pulls.T, lower=True)
    expected = solve_triangular(lower, solve_triangular(lower, curvature, lower=True).T, lower=True)
    sizes, axes = np.linalg.eigh(white @ white.T - expected)
    # Among few people some directions scatter more by luck, so they count as far as the whole does.
    n_people = (shares**2).sum() ** 2 / (shares**4).sum()
    evidence = sizes.sum() / np.sqrt(2 * (expected**2).sum() / n_people + 1e-12)
    root = lower @ axes * np.sqrt(np.maximum(sizes, 0) * np.clip(0.25 + evidence / 2, 0, 1))
    return root, max((n_people + 1 / (shares**2).sum()) / 2 - 1, 1.0)


def _student(root: Floats, degrees: float, n_draws: int, rng: Generator) -> Floats:
    """[draw, weight]. The excess is itself measured on few people, so its law is Student's."""
    scales = np.sqrt(degrees / chdtri(degrees, (np.arange(n_draws) + 0.5) / n_draws))
    return rng.permutation(scales)[:, None] * rng.standard_normal((n_draws, len(root))) @ root.T
