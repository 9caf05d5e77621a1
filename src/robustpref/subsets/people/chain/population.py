"""The population that people are drawn from, and its moves given their weights.

It lives along the prior's axes. A person's weights are their consistency times a normal draw around
their segment's mean. The covariance has the matrix-F prior of Mulder and Pericchi (Bayesian
Analysis 13, 2018), which lets people differ greatly in some ways and not at all in others.
"""

from math import log, sqrt

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.bayes.chain.chance import accepted
from robustpref.subsets.bayes.chain.likelihood import lapse_rate
from robustpref.subsets.people.axes import Axes
from robustpref.subsets.people.chain.layout import Judging, Persons, consistencies

# The covariance's degrees of freedom beyond the least: toward small variances, and toward large.
_FREEDOMS = 6, 10
_VARIANCE = 0.3  # A typical variance along an axis is this over an exponential draw.
# The rest are normal or half-normal, with these standard deviations or means and deviations.
SCALE_SPREAD = 0.2
_MEAN_SPREAD, _MINOR_SPREAD, _FAINT_SPREAD = 4.0, 2.0, 0.3  # Of the centre along an axis.
_HABIT_MEAN, _HABIT_SPREAD = (-1.0, 1.5), 0.5
_LAPSE, _LEARNING = (-6.0, 2.5), 0.3  # The former is as in `sparse`.
_GUESSERS = 1.0, 30.0  # A beta prior on their share.
APART = 1.2  # The covariance of segments' means, in that of people within one.
_NO_SPREAD, _NO_LAPSE = 1e-6, -20.0


class Population:
    """Unless it is `correlated`, weights are independent. So all have one consistency, and nobody
    guesses."""

    def __init__(self, axes: Axes, correlated: bool, rng: Generator) -> None:
        n, self.rng, self.minor, self.varies = len(axes.minor), rng, axes.minor, correlated
        self.axes, self.onto_axes = axes.vectors, np.linalg.inv(axes.vectors)
        self.free = np.ones((n, n)) if correlated else np.eye(n)  # Entries of the covariance...
        self.size = n if correlated else 1  # ...and the size of the blocks that they form.
        self.freedoms = self.size + _FREEDOMS[0], self.size + _FREEDOMS[1]
        self._unit = (_FREEDOMS[1] + 1) / self.freedoms[0]  # The reach of a typical variance of 1.
        self.powers = (
            self.freedoms[0] - 1 - np.arange(n, dtype=float) % self.size
        )  # See `Conditioning`.

        self.centre, self.factor, self.reach = np.zeros(n), np.eye(n), self._unit
        self.faint: Bools = np.zeros(n, bool)  # Per axis: whether the centre is near 0.
        self.offsets = np.zeros((1, n))  # Of the segments' means from the centre.
        self.scale_spread = SCALE_SPREAD if correlated else _NO_SPREAD
        self.habit_mean, self.habit_spread = _HABIT_MEAN[0], 0.3
        self.lapse, self.learning = _LAPSE[0] if correlated else _NO_LAPSE, 0.0
        self.guessing = -np.inf  # The log-odds that a person only guesses.

    def tastes(self, persons: Persons) -> Floats:
        """Each person's weights along the axes, apart from their consistency."""
        return persons.weights @ self.onto_axes.T / consistencies(persons.scales)[:, None]

    def judging(self, persons: Persons) -> Judging:
        return Judging(persons.habits, lapse_rate(self.lapse), self.learning)

    @property
    def centre_precision(self) -> Floats:
        return (
            np.where(self.faint, _FAINT_SPREAD, np.where(self.minor, _MINOR_SPREAD, _MEAN_SPREAD))
            ** -2
        )

    def log_prior_of_settings(self) -> float:
        """The habits' spread counts by its logarithm."""
        standard = (
            (self.lapse - _LAPSE[0]) / _LAPSE[1],
            (self.habit_mean - _HABIT_MEAN[0]) / _HABIT_MEAN[1],
            self.habit_spread / _HABIT_SPREAD,
            self.learning / _LEARNING,
        )
        return log(self.habit_spread) - sum(each**2 for each in standard) / 2

    def move(self, persons: Persons) -> None:
        """None of these changes anybody's likelihood."""
        whiten = self._whitening()
        if self.varies:
            self._move_scales(persons, whiten)
        tastes = self.tastes(persons)
        if len(self.offsets) > 1:
            self._draw_segments(persons.segments, (tastes - self.centre) @ whiten.T, whiten)
        self._draw_means(tastes, persons.segments, whiten)
        self._draw_covariance(tastes, persons.segments, whiten)
        if self.guessing > -np.inf:
            self.draw_guessing(persons.attentive)

    def divide(self, persons: Persons, n_segments: int) -> None:
        """Into those that the persons have been put in."""
        members, tastes = np.eye(n_segments)[persons.segments].T, self.tastes(persons)
        self.offsets = members @ (tastes - self.centre) / (members.sum(axis=1, keepdims=True) + 1)
        self._draw_covariance(tastes, persons.segments, self._whitening())

    def draw_shares(self, segments: Ints) -> Floats:
        """The segments', as logarithms up to a constant. Their prior is flat."""
        return np.log(self.rng.gamma(1 + np.bincount(segments, minlength=len(self.offsets))))

    def draw_guessing(self, attentive: Bools) -> None:
        guessers, others = self.rng.gamma(_GUESSERS + np.bincount(attentive, minlength=2))
        self.guessing = log(guessers / others)

    def _whitening(self) -> Floats:
        return np.asarray(np.linalg.inv(self.factor), float)

    def _move_scales(self, persons: Persons, whiten: Floats) -> None:
        """A random walk of each consistency under fixed weights."""
        own, scales, rng = persons.weights @ (whiten @ self.onto_axes).T, persons.scales, self.rng
        means = ((self.centre + self.offsets) @ whiten.T)[persons.segments]
        squares, products = (own**2).sum(axis=1) / 2, (own * means).sum(axis=1)

        def density(scales: Floats) -> Floats:
            inverse, prior = 1 / consistencies(scales), (scales / self.scale_spread) ** 2 / 2
            return (products - squares * inverse) * inverse + len(whiten) * np.log(inverse) - prior

        reach = 2 / sqrt(2 * len(whiten) + self.scale_spread**-2)
        tried = scales + reach * rng.standard_normal(len(scales))
        moved = density(tried) - density(scales) > -rng.standard_exponential(len(scales))
        scales[moved] = tried[moved]
        self.scale_spread = _draw_spread(scales, self.scale_spread, SCALE_SPREAD, rng)

    def _draw_segments(self, segments: Ints, tastes: Floats, whiten: Floats) -> None:
        offsets, shares = self.offsets @ whiten.T, self.draw_shares(segments)
        leanings = offsets @ tastes.T + (shares - (offsets**2).sum(axis=1) / 2)[:, None]
        segments[:] = drawn_from(leanings, self.rng)

    def _draw_means(self, tastes: Floats, segments: Ints, whiten: Floats) -> None:
        """The centre with the offsets integrated out, and then those."""
        members, rng = np.eye(len(self.offsets))[segments].T, self.rng
        sums, counts, apart = members @ tastes, members.sum(axis=1), APART * (len(members) > 1)
        heeded, precision = 1 / (1 + apart * counts), whiten.T @ whiten
        factor = np.linalg.cholesky(heeded @ counts * precision + np.diag(self.centre_precision))
        pull = precision @ (heeded @ sums) + factor @ rng.standard_normal(len(factor))
        self.centre = np.linalg.solve(factor @ factor.T, pull)
        odds = self.centre**2 * (_MINOR_SPREAD**-2 - _FAINT_SPREAD**-2) / 2
        odds += log(_MINOR_SPREAD / _FAINT_SPREAD)
        self.faint = self.minor & (odds > rng.logistic(size=len(odds)))
        if apart:
            variances, kicks = (apart * heeded)[:, None], rng.standard_normal(sums.shape)
            self.offsets = variances * (sums - np.outer(counts, self.centre))
            self.offsets += np.sqrt(variances) * kicks @ self.factor.T

    def _draw_covariance(self, tastes: Floats, segments: Ints, whiten: Floats) -> None:
        """It is inverse Wishart, given a scale matrix. That is Wishart, given it and the reach."""
        gaps, (low, high) = tastes - self.centre - self.offsets[segments], self.freedoms
        gaps = np.vstack([gaps, *([self.offsets / sqrt(APART)] if len(self.offsets) > 1 else [])])
        scale = self._wishart(low + high, whiten.T @ whiten + np.eye(len(whiten)) / self.reach)
        self.reach = (_VARIANCE * self._unit + scale.trace() / 2) / self.rng.gamma(
            1 + low * len(scale) / 2
        )
        precision = self._wishart(high + len(gaps), scale + gaps.T @ gaps * self.free)
        self.factor = np.linalg.cholesky(np.linalg.inv(precision))

    def _wishart(self, freedom: float, rate: Floats) -> Floats:
        """By Bartlett's decomposition, in each block. `rate` is the inverse of the usual scale."""
        n = len(rate)
        roots = self.rng.standard_normal((n, n)) * np.tri(n, k=-1) * self.free
        np.fill_diagonal(roots, np.sqrt(self.rng.chisquare(freedom - np.arange(n) % self.size)))
        roots = np.linalg.solve(np.linalg.cholesky(rate).T, roots)
        return roots @ roots.T

    def draw_habits(self, habits: Floats) -> None:
        (mean, spread), precision = _HABIT_MEAN, self.habit_spread**-2
        total = len(habits) * precision + spread**-2
        pull = habits.sum() * precision + mean / spread**2
        self.habit_mean = pull / total + self.rng.standard_normal() / sqrt(total)
        gaps = habits - self.habit_mean
        self.habit_spread = _draw_spread(gaps, self.habit_spread, _HABIT_SPREAD, self.rng)


def drawn_from(leanings: Floats, rng: Generator) -> Ints:
    """A row for each column, from the logarithms of their odds."""
    odds = np.exp(leanings - leanings.max(axis=0)).cumsum(axis=0)
    return (odds < odds[-1] * rng.random(odds.shape[1])).sum(axis=0)


def _draw_spread(values: Floats, now: float, scale: float, rng: Generator) -> float:
    """Their standard deviation, under a half-normal prior. The proposal is right for a flat one."""
    tried = sqrt(values @ values / rng.chisquare(len(values) - 1))
    return tried if accepted((now**2 - tried**2) / (2 * scale**2), rng) else now
