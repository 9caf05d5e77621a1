"""Hamiltonian paths through the places of `standings.py`, by leapfrog steps."""

import numpy as np

from robustpref.arrays import Floats
from robustpref.compiled import compiled, vectorised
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
from robustpref.subsets.people.chain.layout import Panel, Place, Terrain
from robustpref.subsets.people.chain.likelihood import evaluate


@compiled
def travel(
    panel: Panel,
    terrain: Terrain,
    lightness: Place,
    place: Place,
    momentum: Place,
    own_steps: Floats,
    step: float,
    n_steps: int,
) -> tuple[Floats, Floats]:
    """Moves the place and the momentum, and gives the weights and the answers' chances at the end.

    `lightness` is the inverse of each part's mass. Each person has a step of their own, and `step`
    is the population's. Without any steps, the momentum gains half a step of the force.
    """
    size, n = len(place.centre), len(own_steps)
    placed, weights, forces = np.empty((size, n)), np.empty((size, n)), np.empty((size, n))
    chances, sizes = np.empty(len(panel.answers.counts)), np.empty(n)
    for leap in range(n_steps + 1):
        loadings = np.empty((size, size))
        for j in range(size):
            combine(place.root, size, terrain.axes[j], loadings[j])
        _place_weights(terrain, place, loadings, placed, sizes, weights)
        evaluate(panel, weights, terrain.judging, chances, forces)
        share = 1.0 if 0 < leap < n_steps else 0.5
        stretching = _unscale(terrain, sizes, weights, forces)
        _kick_people(terrain, place, momentum, loadings, forces, stretching, own_steps, step, share)
        if step:
            _kick_population(terrain, place, momentum, placed, forces, stretching, share * step)
        if leap < n_steps:
            _drift(lightness, place, momentum, own_steps, step)
    return weights, chances


@vectorised
def _place_weights(
    terrain: Terrain, place: Place, loadings: Floats, placed: Floats, sizes: Floats, weights: Floats
) -> None:
    standings, offsets, segments, size = (
        place.standings,
        place.offsets,
        terrain.segments,
        len(placed),
    )
    for i in range(len(sizes)):
        sizes[i] = 2 / (1 + quick_exp(-2 * place.spread[0] * standings[size, i]))
    for j in range(size):
        for i in range(len(sizes)):
            placed[j, i] = standings[j, i] + offsets[segments[i], j]
    for j in range(size):
        combine(placed, size, loadings[j], weights[j])
        centre = dot(terrain.axes[j], place.centre, size)
        for i in range(len(sizes)):
            weights[j, i] = (weights[j, i] + centre) * sizes[i]


@vectorised
def _unscale(terrain: Terrain, sizes: Floats, weights: Floats, forces: Floats) -> Floats:
    """The forces become those on the weights before the consistency. Gives those on its scale."""
    stretching, attentive = np.zeros(len(sizes)), terrain.attentive
    for j in range(len(forces)):
        for i in range(len(sizes)):
            stretching[i] += forces[j, i] * attentive[i] * weights[j, i] * (2 - sizes[i])
            forces[j, i] *= attentive[i] * sizes[i]
    return stretching


@vectorised
def _kick_people(
    terrain: Terrain,
    place: Place,
    momentum: Place,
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
        place.standings,
        momentum.standings,
        momentum.offsets,
        terrain.segments,
    )
    for j in range(size):
        copy(loadings[:, j], column)
        combine(forces, size, column, pulls)
        for i in range(len(pulls)):
            pushed[j, i] += share * own_steps[i] * (pulls[i] - standings[j, i])
        for i in range(len(pulls) * (step > 0)):
            offsets[segments[i], j] += share * step * pulls[i]
        for k in range(len(offsets)):
            offsets[k, j] -= share * step * terrain.offset_precision * place.offsets[k, j]
    for i in range(len(pulls)):
        pushed[size, i] += (
            share * own_steps[i] * (place.spread[0] * stretching[i] - standings[size, i])
        )


@vectorised
def _kick_population(
    terrain: Terrain,
    place: Place,
    momentum: Place,
    placed: Floats,
    forces: Floats,
    stretching: Floats,
    step: float,
) -> None:
    size, root, axes = len(forces), place.root, terrain.axes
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
        widened[j, j] += terrain.reach
    factorise(widened)
    for j in range(size):
        copy(root[:, j], row)
        solve_lower(widened, row)
        solve_upper(widened, row)
        for axis in range(j, size):
            momentum.root[axis, j] -= step * terrain.freedom * row[axis]
        momentum.root[j, j] += step * terrain.powers[j] / root[j, j]
        momentum.centre[j] -= step * dot(terrain.centre_precision[j], place.centre, size)
    pull = dot(stretching, place.standings[size], len(stretching))
    momentum.spread[0] += step * (pull - terrain.spread_precision * place.spread[0])


@vectorised
def _drift(lightness: Place, place: Place, momentum: Place, own_steps: Floats, step: float) -> None:
    size, standings, pushed, own = (
        len(place.centre),
        place.standings,
        momentum.standings,
        lightness.standings,
    )
    for j in range(size + 1):
        for k in range(size + 1):
            for i in range(len(own_steps)):
                standings[j, i] += own_steps[i] * own[j, k, i] * pushed[k, i]
    for j in range(size * (step > 0)):
        place.centre[j] += step * dot(lightness.centre[j], momentum.centre, size)
        for k in range(len(place.offsets)):
            place.offsets[k, j] += step * dot(lightness.offsets[k, j], momentum.offsets[k], size)
        for k in range(j + 1):
            place.root[j, k] += step * lightness.root[j, k] * momentum.root[j, k]
    place.spread[0] += step * lightness.spread[0] * momentum.spread[0]
