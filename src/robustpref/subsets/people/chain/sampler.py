"""A chain of the hierarchical model. Its proposals are tuned only in the warm-up."""

from collections.abc import Iterator
from itertools import cycle
from math import exp, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from robustpref.core.arrays import Bools, Floats, Shorts, Signs
from robustpref.subsets.people.axes import Axes
from robustpref.subsets.people.basis import GRAIN
from robustpref.subsets.people.chain import moves
from robustpref.subsets.people.chain.layout import Panel, Persons, consistencies
from robustpref.subsets.people.chain.likelihood import likelihood, on_floors
from robustpref.subsets.people.chain.population import Population
from robustpref.subsets.people.chain.standings import Frame, Target
from robustpref.subsets.people.segments import clusters

_LEAPFROGS = 20
_ACCEPTANCE = 0.7  # Of a path.
_LONGEST_STEPS = {"lapse": 2.5, "learning": 0.6, "habit_mean": 2.0, "habit_spread": 2.0}
_MEASURINGS = 8  # Of the curvatures, during the warm-up.
_NUDGE = 0.01
_MOST_GRAINS = 2**15 - 1


class Draw(NamedTuple):
    grains: Shorts  # [person, weight], as at the end of a person's tasks.
    parts: Signs  # These have an entry per person.
    attentive: Bools
    traits: Floats  # [consistency, habit or fit; person]
    lapse: float
    learning: float
    faint: Bools  # Per axis.


class Sampler:
    def __init__(
        self, panel: Panel, axes: Axes, correlated: bool, segments: int, rng: Generator
    ) -> None:
        n, size = len(panel.by_chance), len(axes.minor)
        self.panel, self.rng, self._n_segments = panel, rng, segments
        self.population = population = Population(axes, correlated, rng)
        scales = rng.normal(0, population.scale_spread, n)
        habits = rng.normal(population.habit_mean, population.habit_spread, n)
        self.persons = Persons(
            np.zeros((n, size)),
            scales,
            np.zeros(n, np.int64),
            habits,
            np.ones(n, bool),
            np.zeros(n),
        )
        self._anchors, self._curvatures = np.zeros((n, size)), np.zeros((n, size, size))
        settings = (["lapse"] if correlated else []) + (
            ["learning"] if len(panel.earliness) > 0 else []
        )
        if panel.habit >= 0:
            settings += ["habit_mean", "habit_spread"]
        self._steps = {name: _LONGEST_STEPS[name] / 4 for name in settings}
        self._turns = cycle(settings)
        self._step, self._own_steps = 0.1, np.full(n, 0.5)
        self._climb()

    def warm_up(self, n_sweeps: int) -> Iterator[None]:
        """Everybody pays attention, in one segment, until their weights have spread out."""
        between = n_sweeps // _MEASURINGS or 1
        for done in range(1, n_sweeps + 1):
            self.sweep(rate=1.5 / sqrt(done + 8))
            share = self.persons.attentive[:, None] * 4 / (done + 3)
            self._anchors += share * (self.persons.weights - self._anchors)
            if halfway := done == n_sweeps // 2 and self.population.varies:
                self._divide()
                self.population.draw_guessing(self.persons.attentive)
            if done % between == 0 or done < 4 or halfway:
                self._measure(3 / (done // between + 3))
            yield

    def sweep(self, times: int = 1, rate: float = 0.0) -> None:
        """`rate` is how quickly the steps adapt."""
        for _ in range(times):
            self.population.move(self.persons)
            target = Target(self.panel, self.persons, self.population, self.frame)
            self._move_standings(target, rate)
            self.persons = target.close()
            self._move_settings(rate)

    def _move_standings(self, target: Target, rate: float) -> None:
        population, rng = self.population, self.rng
        chance = moves.move_together(target, self._step * rng.uniform(0.6, 1.4), _LEAPFROGS, rng)
        self._step *= exp(rate * (chance - _ACCEPTANCE))
        if len(population.offsets) > 1:
            moves.switch_segments(target, population.draw_shares(target.now.persons.segments), rng)
        if population.guessing > -np.inf and rng.random() < 0.5:
            moves.switch_attention(target, population.guessing, rng)
        else:
            each = moves.move_each(target, self._own_steps * rng.uniform(0.7, 1.3), rng)
            self._own_steps = np.minimum(self._own_steps * np.exp(rate * (each - _ACCEPTANCE)), 0.9)

    def _move_settings(self, rate: float) -> None:
        panel, population = self.panel, self.population
        if panel.habit >= 0:
            self.persons = moves.move_habits(panel, self.persons, population)
            population.draw_habits(self.persons.habits)
        if name := next(self._turns, None):
            step = self._steps[name]
            self.persons, moved = moves.move_setting(panel, self.persons, population, name, step)
            self._steps[name] = min(step * exp(3 * rate * (moved - 0.4)), _LONGEST_STEPS[name])

    def draw(self) -> Draw:
        persons, population = self.persons, self.population
        _, lapse, learning = population.judging(persons)
        weights = on_floors(self.panel, persons.weights.T.copy()).T * persons.attentive[:, None]
        weights *= exp(-learning * self.panel.earliness.min(initial=0))
        grains = np.rint(weights / GRAIN).clip(-_MOST_GRAINS, _MOST_GRAINS).astype(np.int16, "C")
        traits = np.array([consistencies(persons.scales), persons.habits, persons.fits])
        own = persons.segments.astype(np.int8), persons.attentive.copy(), traits
        return Draw(grains, *own, lapse, learning, population.faint)

    def _climb(self) -> None:
        """Newton's method takes everybody to the weights that suit them best together."""
        population, sizes = self.population, consistencies(self.persons.scales)
        self._measure(1.0)
        turn, judging = self.frame.turn, population.judging(self.persons)
        precision = turn @ self.frame.information @ turn.T + np.eye(len(turn))
        for _ in range(8):
            pull = (
                likelihood(self.panel, self.persons.weights.T, judging)[1] @ sizes @ population.axes
            )
            population.centre += np.linalg.solve(precision, pull - population.centre)
            self.persons.weights[:] = np.outer(sizes, population.axes @ population.centre)
        self.persons = moves.refitted(self.panel, self.persons, population)

    def _measure(self, share: float) -> None:
        """Mixes in the curvatures as they are now, by finite differences. Without lapses and floors
        the log-likelihood is concave, so they are positive."""
        persons, panel = self.persons, self.panel
        plain = panel._replace(directed=panel.directed[:0], outweighs=panel.outweighs[:0])
        held, judging = on_floors(panel, persons.weights.T.copy()), self.population.judging(persons)
        nudges = _NUDGE * np.eye(len(held) + 1, len(held))[:, :, None]
        forces = [
            likelihood(plain, held + nudge, judging._replace(lapse=1e-20))[1] for nudge in nudges
        ]
        found = (forces[-1] - np.array(forces[:-1])).T / _NUDGE
        found = (found + found.swapaxes(1, 2)) / 2
        self._curvatures += share * persons.attentive[:, None, None] * (found - self._curvatures)
        self.frame = Frame(self.population, persons, self._anchors, self._curvatures)

    def _divide(self) -> None:
        """Segments that start alike would take very long to find each other's differences."""
        if self._n_segments > 1:
            tastes, frame = self.population.tastes(self.persons), self.frame
            whitened = tastes @ frame.turn * np.sqrt(np.maximum(np.diag(frame.information), 0))
            self.persons.segments[:] = clusters(whitened, self._n_segments, self.rng, starts=1)
            self.population.divide(self.persons, self._n_segments)
