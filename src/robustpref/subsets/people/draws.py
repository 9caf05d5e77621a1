"""Everybody's weights as a set of draws, and what follows from them. No sampler is needed.

*Everyone* means the respondents as a sample of the people that they stand for. In each draw they
get random masses around their survey weights, so that an interval allows for who was asked: the
Bayesian bootstrap of Rubin (Annals of Statistics 9, 1981).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robustpref.core.arrays import Bools, Floats, Ints, Rows, Shorts
from robustpref.subsets.bayes.posterior import QUANTUM, Posterior, logit_shares
from robustpref.subsets.people.basis import GRAIN, Basis

_IN_A_SAMPLE, _LEAST_DRAWS = 40_000, 100  # Of people times draws, and of draws.
_OWN_REFERENCE = 150
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class People:
    basis: Basis
    # [draw, person, weight], in log-odds, or for ratings as in `Posterior`. While a person only
    # guesses, theirs are all 0.
    grains: Shorts
    masses: Shorts  # [draw, person]
    lapse: Floats  # These two are per draw, as in the sampler's `Judging`.
    learning: Floats
    # Per person:
    survey_weights: Floats  # 0 for someone without answers.
    noise: Floats
    tie_widths: Floats
    consistency: Floats  # Against a typical person's.
    fit: Floats  # The chance that the model gives one of their answers, as a geometric mean.
    guessing: Floats  # The probability that they only guess.
    segments: Ints  # From 0, the largest first.

    @property
    def at_random(self) -> Bools:
        return (self.guessing > 0.5) & (self.survey_weights > 0)

    def weights(self, which: int | slice | tuple[slice, int] = slice(None)) -> Floats:
        """Rounding may have left a stored slope just under its floor."""
        return self.basis.kept_to_directions(self.grains[which].astype(float) * GRAIN)

    @property
    def sampled(self) -> slice:
        """The draws that speak for everyone. They are few enough for a page to hold."""
        n_draws, n_people = self.masses.shape
        return slice(None, None, max(n_draws // max(_IN_A_SAMPLE // n_people, _LEAST_DRAWS), 1))

    @cached_property
    def sample(self) -> tuple[Floats, Floats, Floats]:
        """Their weights, masses and lapses."""
        some = self.sampled
        return self.weights(some), self.shares_of_mass(some), self.lapse[some]

    def shares_of_mass(self, draws: slice | int) -> Floats:
        return self.masses[draws] / self.masses[draws].sum(axis=-1, keepdims=True, dtype=float)

    def average(self) -> Floats:
        """[draw, weight]: everyone's mean, again in whole grains and on the floors."""
        means = [self.shares_of_mass(draw) @ own for draw, own in enumerate(self.grains)]
        return self.basis.kept_to_directions(np.rint(means) * GRAIN)

    def of_person(self, person: int, everyone: Posterior) -> Posterior:
        own = replace(
            everyone,
            reference=everyone.reference[:_OWN_REFERENCE],
            noise=np.full(len(self.lapse), self.noise[person]),
            tie_width=float(self.tie_widths[person]),
        )
        return with_weights(own, self.basis, self.weights((slice(None), person)))

    def shares(self, alternatives: Rows, noise: float) -> Floats:
        """[sampled draw, alternative]: the share of everyone who would pick it from these."""
        (weights, masses, lapse), held = self.sample, self.basis.features(alternatives)
        sharpness, found = 1 / (noise * self.noise[:, None]), []
        n_parts = min(1 + masses.size * len(held) // _CELLS_AT_ONCE, len(masses))
        for part in np.array_split(np.arange(len(masses)), n_parts):
            own = logit_shares(weights[part] @ held.T * sharpness, lapse[part, None, None])
            found.append((masses[part, None] @ own)[:, 0])
        return np.vstack(found)

    def sides(self, a: Rows, b: Rows) -> Floats:
        """[a, b or gap; pair, sampled draw]: the shares who prefer each, and the mean size of their
        gaps. Someone who guesses, or cares for nothing in which they differ, prefers neither."""
        (weights, masses, _), changes = self.sample, self.basis.differences(a, b)
        found = np.empty((3, len(a), len(masses)))
        for part in np.array_split(np.arange(len(a)), 1 + len(a) * masses.size // _CELLS_AT_ONCE):
            gaps = weights @ changes[part].T
            for row, values in enumerate((gaps > 0, gaps < 0, np.abs(gaps))):
                found[row, part] = (masses[:, None] @ values)[:, 0].T
        return found


@dataclass(frozen=True, eq=False)
class Hierarchy:
    posterior: Posterior  # Of everyone's mean utility.
    people: People


def with_weights(posterior: Posterior, basis: Basis, weights: Floats) -> Posterior:
    """The same with these [draw, weight] for its terms and bends."""
    n_draws, n_terms = len(weights), len(basis.terms)
    quanta = np.rint(weights @ basis.change.T / QUANTUM).astype(np.int64)
    return replace(
        posterior,
        lengths=np.full(n_draws, n_terms),
        columns=np.tile(np.arange(n_terms), n_draws),
        quanta=quanta[:, :n_terms].ravel(),
        bends=quanta[:, n_terms:].T.copy(),
        spread=max(
            float((basis.features(posterior.reference) @ weights.T).std(axis=0).mean()), GRAIN
        ),
    )
