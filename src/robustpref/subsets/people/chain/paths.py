"""Hamiltonian trajectories through the positions of `standings.py`, by leapfrog steps. After Neal,
"MCMC using Hamiltonian dynamics" (Handbook of Markov Chain Monte Carlo, 2011).
"""

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.compiled import compiled, vectorised
from robustpref.subsets.bayes.chain.algebra import (
    combine,
    copy,
    dot,
    factorise,
    multiply,
    project,
    quick_exp,
    solve_lower,
    solve_upper,
)
from robustpref.subsets.people.chain.layout import Conditioning, Panel, Position
from robustpref.subsets.people.chain.likelihood import evaluate


@compiled
def leapfrog(
    panel: Panel,
    given: Conditioning,
    inverse_mass: Position,
    position: Position,
    momentum: Position,
    own_steps: Floats,
    step: float,
    n_steps: int,
) -> tuple[Floats, Floats]:
    """Moves the position and the momentum. Gives the weights and the answers' chances there.

    Each person has a step size of their own, and `step` is the population's. Without any steps,
    the momentum gains half a step of the force.
    """
    size, n = len(position.centre), len(own_steps)
    placed, weights, forces = np.empty((size, n)), np.empty((size, n)), np.empty((size, n))
    chances, sizes = np.empty(len(panel.answers.counts)), np.empty(n)
    for leap in range(n_steps + 1):
        loadings = np.empty((size, size))
        for j in range(size):
            combine(position.root, size, given.axes[j], loadings[j])
        _weights_at(given, position, loadings, placed, sizes, weights)
        evaluate(panel, weights, given.judging, chances, forces)
        share = 1.0 if 0 < leap < n_steps else 0.5
        stretching = _unscale(given, sizes, weights, forces)
        _kick_people(
            given, position, momentum, loadings, forces, stretching, own_steps, step, share
        )
        if step:
            _kick_population(given, position, momentum, placed, forces, stretching, share * step)
        if leap < n_steps:
            _drift(inverse_mass, position, momentum, own_steps, step)
    return weights, chances


@vectorised
def _weights_at(
    given: Conditioning,
    position: Position,
    loadings: Floats,
    placed: Floats,
    sizes: Floats,
    weights: Floats,
) -> None:
    standings, offsets, segments, size = (
        position.standings,
        position.offsets,
        given.segments,
        len(placed),
    )
    for i in range(len(sizes)):
        sizes[i] = 2 / (1 + quick_exp(-2 * position.spread[0] * standings[size, i]))
    for j in range(size):
        for i in range(len(sizes)):
            placed[j, i] = standings[j, i] + offsets[segments[i], j]
    for j in range(size):
        combine(placed, size, loadings[j], weights[j])
        centre = dot(given.axes[j], position.centre, size)
        for i in range(len(sizes)):
            weights[j, i] = (weights[j, i] + centre) * sizes[i]


@vectorised
def _unscale(given: Conditioning, sizes: Floats, weights: Floats, forces: Floats) -> Floats:
    """The forces become those on the weights before the consistency. Gives those on its scale."""
    stretching, attentive = np.zeros(len(sizes)), given.attentive
    for j in range(len(forces)):
        for i in range(len(sizes)):
            stretching[i] += forces[j, i] * attentive[i] * weights[j, i] * (2 - sizes[i])
            forces[j, i] *= attentive[i] * sizes[i]
    return stretching


@vectorised
def _kick_people(
    given: Conditioning,
    position: Position,
    momentum: Position,
    loadings: Floats,
    forces: Floats,
    stretching: Floats,
    own_steps: Floats,
    step: float,
    share: float,
) -> None:
    """And their segments."""
    size, pulls, column = len(forces), np.empty(len(own_steps)), np.empty(len(forces))
    standings, pushed, offsets, segments = (
        position.standings,
        momentum.standings,
        momentum.offsets,
        given.segments,
    )
    for j in range(size):
        copy(loadings[:, j], column)
        combine(forces, size, column, pulls)
        for i in range(len(pulls)):
            pushed[j, i] += share * own_steps[i] * (pulls[i] - standings[j, i])
        for i in range(len(pulls) * (step > 0)):
            offsets[segments[i], j] += share * step * pulls[i]
        for k in range(len(offsets)):
            offsets[k, j] -= share * step * given.offset_precision * position.offsets[k, j]
    for i in range(len(pulls)):
        pushed[size, i] += (
            share * own_steps[i] * (position.spread[0] * stretching[i] - standings[size, i])
        )


@vectorised
def _kick_population(
    given: Conditioning,
    position: Position,
    momentum: Position,
    placed: Floats,
    forces: Floats,
    stretching: Floats,
    step: float,
) -> None:
    size, root, axes = len(forces), position.root, given.axes
    row, widened = np.empty(size), np.empty((size, size))
    for j in range(size):
        project(placed, size, forces[j], row)
        total = 0.0
        for i in range(len(stretching)):
            total += forces[j, i]
        for axis in range(size):
            momentum.centre[axis] += step * axes[j, axis] * total
            for k in range(axis + 1):
                momentum.root[axis, k] += step * axes[j, axis] * row[k]
        multiply(root, size, root[j], widened[j])
        widened[j, j] += given.reach
    factorise(widened)
    for j in range(size):
        copy(root[:, j], row)
        solve_lower(widened, row)
        solve_upper(widened, row)
        for axis in range(j, size):
            momentum.root[axis, j] -= step * given.freedom * row[axis]
        momentum.root[j, j] += step * given.powers[j] / root[j, j]
        momentum.centre[j] -= step * dot(given.centre_precision[j], position.centre, size)
    pull = dot(stretching, position.standings[size], len(stretching))
    momentum.spread[0] += step * (pull - given.spread_precision * position.spread[0])


@vectorised
def _drift(
    inverse_mass: Position, position: Position, momentum: Position, own_steps: Floats, step: float
) -> None:
    size, standings, pushed, own = (
        len(position.centre),
        position.standings,
        momentum.standings,
        inverse_mass.standings,
    )
    for j in range(size + 1):
        for k in range(size + 1):
            for i in range(len(own_steps)):
                standings[j, i] += own_steps[i] * own[j, k, i] * pushed[k, i]
    for j in range(size * (step > 0)):
        position.centre[j] += step * dot(inverse_mass.centre[j], momentum.centre, size)
        for k in range(len(position.offsets)):
            position.offsets[k, j] += step * dot(
                inverse_mass.offsets[k, j], momentum.offsets[k], size
            )
        for k in range(j + 1):
            position.root[j, k] += step * inverse_mass.root[j, k] * momentum.root[j, k]
    position.spread[0] += step * inverse_mass.spread[0] * momentum.spread[0]
