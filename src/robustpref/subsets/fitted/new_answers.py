"""A cut-off from out-of-fold predictions, so that the error against *new answers* is in bounds."""

from dataclasses import dataclass, field

import numpy as np

from robustpref.core.arrays import Floats, Ints
from robustpref.subsets.bayes.verdicts import Rule, sureness

NO_VERDICTS = 2.0  # A cut-off that no probability reaches.
_SURE = 0.99
_MOST_STEPS = 200
_STANDARD_ERRORS = 1.28  # One-sided, at 90%.


@dataclass(frozen=True)
class OutOfFold:
    """Pairs of held-out entries, as a fit without them judged them."""

    leads: Floats
    chances: Floats
    outcomes: Ints  # How often the first won, lost and tied.
    units: Ints  # Those of its two entries. Units, such as rows or people, are independent.


@dataclass(frozen=True)
class OutOfFoldPeople:
    everyone: OutOfFold
    own: OutOfFold  # The same pairs, as judged for the person who answered.


@dataclass(frozen=True)
class ErrorCurve:
    """Under each of some ever stricter rules. It is empty if nothing was held out."""

    widths: Floats = field(default_factory=lambda: np.empty(0))
    cutoffs: Floats = field(default_factory=lambda: np.empty(0))
    errors: Floats = field(default_factory=lambda: np.empty(0))
    coverages: Floats = field(default_factory=lambda: np.empty(0))
    bounds: Floats = field(default_factory=lambda: np.empty(0))  # The errors, with a margin.

    def rule(self, max_error: float) -> Rule:
        """The loosest whose bound is within `max_error`."""
        for k in np.flatnonzero(self.bounds <= max_error)[:1]:
            return Rule(self.widths[k], self.cutoffs[k], self.errors[k], self.coverages[k])
        return Rule(self.widths[0], NO_VERDICTS, 0.0, 0.0)


def error_curve(tested: OutOfFold, width: float) -> ErrorCurve:
    """The cut-off rises first, and then the width. With much data a fit is sure of nearly every
    direction, and only a wide gap makes a single answer likely to follow it."""
    gaps, sure = np.abs(tested.leads), sureness(tested.leads, tested.chances)
    decided, stated = tested.outcomes[:, :2].sum(axis=1), tested.outcomes.sum(axis=1)
    wrong = np.where(tested.leads > 0, tested.outcomes[:, 1], tested.outcomes[:, 0])
    possible = (gaps > width) & (sure > 0.5) & (decided > 0)
    rules = [(width, cutoff) for cutoff in _steps(sure[possible & (sure < _SURE)])]
    rules += [(np.nextafter(gap, 0), _SURE) for gap in _steps(gaps[possible & (sure >= _SURE)])]
    points = []
    for least_gap, cutoff in rules:
        answered = (gaps > least_gap) & (sure >= cutoff)
        error, bound = _bounded(wrong[answered], decided[answered], tested.units[answered])
        points.append((least_gap, cutoff, error, stated[answered].sum() / stated.sum(), bound))
    return ErrorCurve(*np.transpose(points or [(width, NO_VERDICTS, 0, 0, 1)]))


def _steps(values: Floats) -> Floats:
    """Some of them, evenly from the least to the greatest."""
    return np.unique(np.sort(values)[:: 1 + len(values) // _MOST_STEPS])


def _bounded(wrong: Ints, decided: Ints, units: Ints) -> tuple[float, float]:
    """The error, and the same with a margin.

    Pairs that share a unit share their luck, so the standard error sums each unit's pairs first.
    That says little if few units are at hand or none errs. So the margin also has Wilson's bound
    for that many units without an error.
    """
    error, (first, second) = wrong.sum() / decided.sum(), units.T

    def by_unit(values: Floats) -> Floats:
        twice = np.append(values, values * (first != second))
        return np.bincount(units.T.ravel(), twice).astype(float)

    deviation = np.linalg.norm(by_unit(wrong - error * decided)) / decided.sum()
    shares = by_unit(decided.astype(float))
    n_units = shares.sum() ** 2 / (shares @ shares)  # Fewer, if some bear most of the verdicts.
    unseen = _STANDARD_ERRORS**2 / (n_units + _STANDARD_ERRORS**2)
    return error, min(1.0, error + _STANDARD_ERRORS * deviation + (1 - error) * unseen)
