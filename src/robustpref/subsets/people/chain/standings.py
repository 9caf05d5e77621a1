"""A chain's state with each person as a *standing* in the population, and not as weights.

Where answers say little about each person, the population and the people's weights hold each other
in place, and moving them in turn gets nowhere. Standings are independent of the population in the
prior, so a sweep moves in both forms. After Yu and Meng, "To center or not to center" (Journal of
Computational and Graphical Statistics 20, 2011).
"""

from typing import Any, NamedTuple

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.subsets.people.chain.layout import (
    Conditioning,
    Panel,
    Persons,
    Position,
    consistencies,
)
from robustpref.subsets.people.chain.likelihood import fits_of
from robustpref.subsets.people.chain.paths import leapfrog
from robustpref.subsets.people.chain.population import APART, SCALE_SPREAD, Population

_FARTHEST = 1e6  # A path that gets this far has diverged.


class Frame:
    """Axes on which answers bear independently, and roughly how far each part of a position can
    move. It shapes proposals, and nothing else.

    `anchors` are people's typical weights, and `curvatures` those of their log-likelihoods.
    """

    def __init__(
        self, population: Population, persons: Persons, anchors: Floats, curvatures: Floats
    ) -> None:
        sizes, n = consistencies(persons.scales), anchors.shape[1]
        information = np.tensordot(sizes**2 * persons.attentive, curvatures, 1)
        information = population.axes.T @ information @ population.axes
        self.turn = np.linalg.eigh(-information)[1] if population.size > 1 else np.eye(n)
        self.axes, self.free = population.axes @ self.turn, np.tril(population.free)
        self.information = self.turn.T @ information @ self.turn  # The curvature along the centre.
        root, spread = self.root_of(population), population.scale_spread
        on_scale = spread * (2 - sizes)[:, None] * anchors
        effects = np.dstack([sizes[:, None, None] * (self.axes @ root), on_scale])
        self.own = effects.swapaxes(1, 2) @ curvatures @ effects  # That along each standing.
        factors = np.linalg.cholesky(self.own + np.eye(n + 1))
        self.factors, self.of_own = (
            each.transpose(1, 2, 0).copy()
            for each in (factors, np.linalg.inv(self.own + np.eye(n + 1)))
        )
        self.anchors, self.ranks = anchors.copy(), persons.scales / spread
        wide = np.linalg.inv(root @ root.T + population.reach * np.eye(n))
        prior = sum(population.freedoms) * np.diag(wide)[:, None]
        prior = prior + np.diag((population.powers + 1) / np.diag(root) ** 2)
        offsets = np.linalg.solve(root, (population.offsets[persons.segments] @ self.turn).T)
        self.of_root = self.free / (
            np.outer(np.diag(self.information), 1 + (offsets**2).mean(axis=1)) + prior
        )
        self.of_spread = np.array(
            [1 / (2 * self.own[:, n, n].sum() / spread**2 + SCALE_SPREAD**-2)]
        )

    def root_of(self, population: Population) -> Floats:
        factor = self.turn.T @ population.factor
        return np.linalg.cholesky(factor @ factor.T)


class State(NamedTuple):
    position: Position
    persons: Persons


class Target:
    """The target density over positions, for one sweep. It keeps the chain's state as `now`."""

    def __init__(
        self, panel: Panel, persons: Persons, population: Population, frame: Frame
    ) -> None:
        self._panel, self._population, self.frame = panel, population, frame
        root, turn, n = frame.root_of(population), frame.turn, len(frame.turn)
        whiten, spread = turn @ np.linalg.inv(root).T, np.array([population.scale_spread])
        shared = Position(
            np.empty(0), population.offsets @ whiten, population.centre @ turn, root, spread
        )
        self.now = State(shared._replace(standings=self.standings_of(persons, shared)), persons)
        self._conditioning = Conditioning(
            population.judging(persons),
            persons.segments,
            persons.attentive,
            frame.axes,
            precision := turn.T * population.centre_precision @ turn,
            1 / APART,
            SCALE_SPREAD**-2,
            population.powers,
            sum(population.freedoms),
            population.reach,
        )
        members = np.eye(len(shared.offsets))[persons.segments].T
        of_segments = np.tensordot(members, frame.own, 1)[:, :n, :n] + np.eye(n) / APART
        self._masses = of_segments, frame.information + precision
        of_segments, of_centre = map(np.linalg.inv, self._masses)
        parts = of_segments * (len(members) > 1), of_centre, frame.of_root
        self._inverse_mass = Position(frame.of_own, *parts, frame.of_spread * population.varies)

    def standings_of(self, persons: Persons, position: Position) -> Floats:
        whiten, sizes = (
            np.linalg.inv(self.frame.axes @ position.root),
            consistencies(persons.scales),
        )
        means = position.offsets + np.linalg.solve(position.root, position.centre)
        own = whiten @ persons.weights.T / sizes - means[persons.segments].T
        return np.ascontiguousarray(np.vstack([own, persons.scales / position.spread]))

    def fresh_momentum(self) -> Position:
        """A random momentum."""
        frame, rng = self.frame, self._population.rng
        kicks = Position(*(rng.standard_normal(part.shape) for part in self.now.position))
        of_segments, of_centre = map(np.linalg.cholesky, self._masses)
        return Position(
            times(frame.factors, kicks.standings),
            np.einsum("kij,kj->ki", of_segments, kicks.offsets),
            of_centre @ kicks.centre,
            kicks.root / np.sqrt(frame.of_root + 1 - frame.free),
            kicks.spread / np.sqrt(frame.of_spread),
        )

    def leapfrog(self, start: State, momentum: Position, *steps: Any) -> State | None:
        """Changes the momentum. The `steps` are as in `paths.leapfrog`. None if it diverges."""
        position, persons = Position(*(part.copy() for part in start.position)), start.persons
        given = self._conditioning._replace(segments=persons.segments, attentive=persons.attentive)
        weights, chances = leapfrog(
            self._panel, given, self._inverse_mass, position, momentum, *steps
        )
        if not np.abs(weights).max() + np.abs(momentum.standings).max() < _FARTHEST:
            return None
        fits, scales = (
            fits_of(self._panel, chances, persons.attentive),
            position.spread * position.standings[-1],
        )
        return State(position, persons._replace(weights=weights.T, scales=scales, fits=fits))

    def visit(self, standings: Floats, **changes: Any) -> tuple[State | None, Floats]:
        """The state with other standings and those changes to the persons, and the force there."""
        start = State(
            self.now.position._replace(standings=standings), self.now.persons._replace(**changes)
        )
        forces = Position(*map(np.zeros_like, start.position))
        return self.leapfrog(
            start, forces, np.full(standings.shape[1], 2.0), 0.0, 0
        ), forces.standings

    def own_energies(self, state: State, momentum: Position) -> Floats:
        velocities = times(self._inverse_mass.standings, momentum.standings)
        squares = velocities * momentum.standings + state.position.standings**2
        return squares.sum(axis=0) / 2 - state.persons.fits

    def energy(self, state: State, momentum: Position) -> float:
        given, inverse_mass, position, root = (
            self._conditioning,
            self._inverse_mass,
            state.position,
            state.position.root,
        )
        squares = (
            np.einsum("ki,kij,kj", momentum.offsets, inverse_mass.offsets, momentum.offsets)
            + momentum.centre @ inverse_mass.centre @ momentum.centre
            + (inverse_mass.root * momentum.root**2).sum()
            + inverse_mass.spread @ momentum.spread**2
            + given.offset_precision * (position.offsets**2).sum()
            + position.centre @ given.centre_precision @ position.centre
            + given.spread_precision * position.spread @ position.spread
            + given.freedom * np.linalg.slogdet(root @ root.T + given.reach * np.eye(len(root)))[1]
        )
        shared = squares / 2 - given.powers @ np.log(np.abs(np.diag(root)))
        return float(shared + self.own_energies(state, momentum).sum())

    def close(self) -> Persons:
        """Writes the state back into the population, and gives the persons."""
        (position, persons), population, turn = self.now, self._population, self.frame.turn
        root = turn @ position.root
        population.centre, population.offsets = turn @ position.centre, position.offsets @ root.T
        population.factor = np.linalg.cholesky(root @ root.T)
        population.scale_spread = abs(position.spread[0])
        return persons


def times(matrices: Floats, vectors: Floats) -> Floats:
    """With people along the last axis."""
    return np.einsum("jki,ki->ji", matrices, vectors)
