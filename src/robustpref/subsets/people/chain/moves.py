"""The moves that change people's likelihoods."""

from copy import copy
from math import exp
from typing import Any

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Bools, Floats, Ints
from robustpref.subsets.bayes.chain.chance import accepted
from robustpref.subsets.people.chain.layout import SPREAD, Panel, Persons
from robustpref.subsets.people.chain.likelihood import fits_of, likelihood
from robustpref.subsets.people.chain.paths import times
from robustpref.subsets.people.chain.population import Population, drawn_from
from robustpref.subsets.people.chain.standings import State, Target

_OWN_LEAPFROGS = 2
_FARTHEST_HABIT = 20


def move_together(target: Target, step: float, n_steps: int, rng: Generator) -> float:
    """Hamiltonian Monte Carlo on everything at once. A long path crosses the ridges along which the
    population's means and spreads trade against each other. Gives the energy that it lost."""
    before = target.energy(target.now, momentum := target.fresh_momentum())
    own_steps = np.full(len(target.now.persons.fits), step)
    if (end := target.leapfrog(momentum, own_steps, step, n_steps)) is None:
        return -np.inf
    if accepted(gain := before - target.energy(end, momentum), rng):
        target.now = end
    return -np.inf if np.isnan(gain) else gain


def move_each(target: Target, steps: Floats, rng: Generator) -> Bools:
    """The same on each person's standing alone, so that a few people cannot hold up the rest."""
    before = target.own_energies(target.now, momentum := target.fresh_momentum())
    if (end := target.leapfrog(momentum, steps, 0.0, _OWN_LEAPFROGS)) is None:
        return np.zeros(len(steps), bool)
    return _try(target, end, before - target.own_energies(end, momentum), rng)


def switch_segments(target: Target, log_shares: Floats, rng: Generator) -> None:
    """Each tries one that would suit them, if their likelihood were normal. Their weights follow
    its mean as far as their answers leave them free to: with fixed weights, what nobody knows about
    them would keep them where they are."""
    (position, persons), everyone = target.now, np.arange(len(target.now.persons.fits))
    offsets, free = np.c_[position.offsets, np.zeros(len(log_shares))], target.frame.inverses
    squares = (offsets[:, :, None] * offsets[:, None]).reshape(len(offsets), -1).astype(np.float32)
    costs = (offsets**2).sum(axis=1)[:, None] - squares @ free.reshape(squares.shape[1], -1)

    def log_chances(standings: Floats, segments: Ints, forces: Floats) -> Floats:
        own = offsets.T.take(segments, axis=1)
        pulls = standings + own + times(free, forces - own)
        leanings = log_shares[:, None] + offsets @ pulls - costs / 2
        leanings -= leanings.max(axis=0)
        return leanings - np.log(np.exp(leanings).sum(axis=0))

    forces = target.visit(position.standings, persons.segments)[1]
    others = drawn_from(forward := log_chances(position.standings, persons.segments, forces), rng)
    shifts = (offsets[others] - offsets[persons.segments]).T.copy()
    standings = position.standings + times(free, shifts) - shifts
    end, forces = target.visit(standings, others)
    gains = log_chances(standings, others, forces)[persons.segments, everyone]
    gains += log_shares[others] - log_shares[persons.segments] - forward[others, everyone]
    gains += (
        end.persons.fits - persons.fits + (position.standings**2 - standings**2).sum(axis=0) / 2
    )
    _try(target, end, gains, rng)


def draw_afresh(target: Target, rng: Generator) -> None:
    """Someone who may only be guessing has two modes, which no path joins. So each tries a standing
    from the prior, or else from a normal law near their fit: a Newton step from their anchor."""
    (position, persons), frame = target.now, target.frame
    scales = frame.ranks * abs(position.settings[SPREAD])
    anchors = target.standings_of(persons._replace(weights=frame.anchors, scales=scales), position)
    centres = anchors + times(frame.inverses, target.visit(anchors, persons.segments)[1])
    kicks, heights = rng.standard_normal(anchors.shape), np.log(np.diagonal(frame.factors)).sum(1)
    near = centres + times(frame.inverses, times(frame.factors, kicks))
    end, _ = target.visit(np.where(rng.random(len(scales)) < 0.5, kicks, near), persons.segments)

    def excess(state: State) -> Floats:
        """The log-density, less that of the proposal."""
        own = state.position.standings
        gaps = times(frame.transposed, own - centres)
        return state.persons.fits - np.logaddexp(0, heights + (own**2 - gaps**2).sum(axis=0) / 2)

    _try(target, end, excess(end) - excess(target.now), rng)


def _try(target: Target, tried: State, gains: Floats, rng: Generator) -> Bools:
    """Person by person."""
    persons, moved = _adopted(target.now.persons, tried.persons, gains, rng)
    standings = np.where(moved, tried.position.standings, target.now.position.standings)
    target.now = State(tried.position._replace(standings=standings), persons)
    return moved


def move_habits(panel: Panel, persons: Persons, population: Population) -> Persons:
    """A random walk of each one's own."""
    spread, rng = population.habit_spread, population.rng
    reaches = 2.4 / np.sqrt(spread**-2 + np.diff(panel.observations))
    habits = persons.habits + reaches * rng.standard_normal(len(reaches))
    tried = refitted(panel, persons._replace(habits=habits), population)
    before, after = ((each.habits - population.habit_mean) / spread for each in (persons, tried))
    return _adopted(persons, tried, tried.fits - persons.fits + (before**2 - after**2) / 2, rng)[0]


def move_setting(
    panel: Panel, persons: Persons, population: Population, name: str, step: float
) -> tuple[Persons, bool]:
    """A random walk of the `habit_mean` or the `habit_spread`, which everybody's habit follows."""
    tried, kick = copy(population), step * population.rng.standard_normal()
    now = getattr(population, name)
    setattr(tried, name, now * exp(kick) if name == "habit_spread" else now + kick)
    standings = (persons.habits - population.habit_mean) / population.habit_spread
    habits = np.clip(
        tried.habit_mean + tried.habit_spread * standings, -_FARTHEST_HABIT, _FARTHEST_HABIT
    )
    moved = refitted(panel, persons._replace(habits=habits), tried)
    gain = tried.log_prior_of_habits() - population.log_prior_of_habits()
    if not accepted(moved.fits.sum() - persons.fits.sum() + gain, population.rng):
        return persons, False
    setattr(population, name, getattr(tried, name))
    return moved, True


def refitted(panel: Panel, persons: Persons, population: Population) -> Persons:
    chances, _ = likelihood(panel, persons.weights.T, population.judging(persons))
    return persons._replace(fits=fits_of(panel, chances, population.guessing))


def _adopted(
    persons: Persons, tried: Persons, gains: Floats, rng: Generator
) -> tuple[Persons, Bools]:
    moved = gains > -rng.standard_exponential(len(gains))
    pairs = zip(tried, persons, strict=True)
    parts: Any = (old if new is old else np.where(moved, new.T, old.T).T for new, old in pairs)
    return Persons(*parts), moved
