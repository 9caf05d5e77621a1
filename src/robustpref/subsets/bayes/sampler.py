"""One Markov chain over terms, weights and noise: its start, its tuning, and its draws."""

from collections.abc import Iterator
from math import comb, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from robustpref.arrays import Bools, Floats, Ints
from robustpref.compiled import compiled
from robustpref.subsets.bayes import layout as at
from robustpref.subsets.bayes.layout import Chain, Observations, Proposals
from robustpref.subsets.bayes.likelihood import log_likelihood, place_cuts
from robustpref.subsets.bayes.term_moves import move_terms
from robustpref.subsets.bayes.weight_moves import (
    curvature,
    move_abundances,
    move_setting,
    move_weights,
)

MAX_TERM_SIZE = 10
MAX_INTERACTIONS = 150  # At once.
_SCOUTINGS = 12  # During the warm-up.
_SHORTLIST = 40
_LEAST_EMPHASIS = 0.03
_OPEN_WIDTH = 2.0  # How far the best and the worst tier typically reach.


class Draw(NamedTuple):
    terms: Bools
    keys: Ints
    weights: Floats
    settings: Floats


def list_proposals(n_items: int, max_size: int) -> Proposals:
    sizes = np.arange(min(n_items, max_size) + 1)
    n_sets = np.array([float(comb(n_items, int(size))) for size in sizes])
    chances = (sizes >= 2) / np.maximum(sizes, 1) * np.minimum(n_sets / n_items, 1)
    keys = np.random.default_rng(0).integers(2**63, size=n_items)
    nothing = np.empty((0, n_items), bool), np.empty(0, np.int64)
    return Proposals(keys, n_sets, chances / (chances.sum() or 1), *nothing)


def sample(
    data: Observations, proposals: Proposals, n_sweeps: int, rng: Generator
) -> Iterator[Draw | None]:
    """Yields after each sweep: nothing during the warm-up, which is the first third."""
    chain, warm_up = start_chain(data, proposals, rng), n_sweeps // 3
    residuals, emphasis = np.zeros(len(chain.slopes)), data.emphasis
    for done in range(1, n_sweeps + 1):
        sweep(data, chain, proposals, 1.5 / sqrt(done + 8) * (done <= warm_up), rng)
        if done > warm_up:
            k = chain.n_terms[0]
            parts = chain.terms[:k], chain.keys[:k], chain.weights[:k], chain.settings
            yield Draw(*(part.copy() for part in parts))  # type: ignore[arg-type]
            continue
        residuals += chain.slopes
        if done % 2:
            emphasis = emphasis + (_emphasis(data, chain) - emphasis) * 6 / (done + 6)
        if done % (warm_up // _SCOUTINGS or 1) == 0:
            data = data._replace(emphasis=emphasis)
            _measure_terms(data, chain)
            proposals, residuals = scout(data, chain, proposals, residuals), 0 * residuals
        yield None


@compiled
def sweep(
    data: Observations, chain: Chain, proposals: Proposals, tuning: float, rng: Generator
) -> None:
    for which in range(at.FIRST_BEND + 1):
        if which == at.BEND_SCALE:  # This renews the covariance, which all later moves need.
            move_weights(data, chain, tuning, rng)
        if which < at.BEND_SCALE or len(data.knots) > 2:
            move_setting(data, chain, which, tuning, rng)
    if len(proposals.n_sets) > 2:
        move_terms(data, chain, proposals, rng)
        move_abundances(chain, proposals, rng)


def start_chain(data: Observations, proposals: Proposals, rng: Generator) -> Chain:
    """Without interactions, and with so much noise that no answer looks like a lapse."""
    n_items, n_alternatives = data.held.shape
    room = n_items + 2 + MAX_INTERACTIONS * (len(proposals.n_sets) > 2)
    settings = np.zeros(at.FIRST_BEND + len(data.knots) - 1)
    settings[: at.FIRST_BEND] = -0.5, -5, -1, log(1.5 / sqrt(n_items)), 0, 0, -2
    chain = Chain(
        n_terms=np.array([n_items + 1]),
        terms=np.eye(room, n_items, k=-1, dtype=bool),
        sizes=np.minimum(np.arange(room), 1),
        keys=np.concatenate([[0], proposals.item_keys, np.zeros(room - n_items - 1, np.int64)]),
        features=np.zeros((room, n_alternatives), np.float32),
        weights=np.zeros(room),
        gram=np.zeros((room, room)),
        covariance=np.zeros((room, room)),
        settings=settings + rng.normal(0, 0.3, len(settings)),
        abundances=log(n_items / 2) - 0.4 * np.arange(-2, len(proposals.n_sets) - 2),
        utilities=np.zeros(n_alternatives),
        slopes=np.zeros(n_alternatives),
        fit=np.zeros(1),
        cuts=np.zeros((len(data.bounds), 3)),
        steps=np.full(at.LEAPFROG + 1, 0.3),
    )
    chain.features[0], chain.features[1 : n_items + 1] = 1, data.held
    _measure_terms(data, chain)
    place_cuts(data, chain.settings, chain.cuts)
    _climb(data, chain)
    return chain


def _measure_terms(data: Observations, chain: Chain) -> None:
    k, sizes = chain.n_terms[0], np.diff(data.starts)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    values = chain.features[:k, data.members].astype(float)
    if data.kind != at.SCORES:
        values -= (np.add.reduceat(values, data.starts[:-1], axis=1) / sizes)[:, owners]
    chain.gram[:k, :k] = (values * data.emphasis[owners]) @ values.T


def _emphasis(data: Observations, chain: Chain) -> Floats:
    """A close contest says much about the weights, and a walkover next to nothing."""
    noise, tie = np.exp(chain.settings[[at.NOISE, at.TIE_WIDTH]])
    if data.kind == at.SCORES:
        widths = np.minimum(np.diff(data.bounds)[data.levels, 0], _OPEN_WIDTH)
        return data.counts / ((np.pi * noise) ** 2 / 3 + widths**2 / 12) / curvature(data, chain)
    softness = np.hypot(noise, data.width * tie / 2)
    starts, sizes = data.starts[:-1], np.diff(data.starts)
    values = chain.utilities[data.members] / softness
    odds = np.exp(values - np.repeat(np.maximum.reduceat(values, starts), sizes))
    doubt = 1 - np.add.reduceat(odds**2, starts) / np.add.reduceat(odds, starts) ** 2
    stiffness = doubt / np.maximum(sizes - 1, 1) / softness**2
    return data.counts * (stiffness / curvature(data, chain) + _LEAST_EMPHASIS)


def _climb(data: Observations, chain: Chain) -> None:
    """With much data, zero weights are so far out that no Hamiltonian path would be accepted."""
    k = chain.n_terms[0]
    precision = curvature(data, chain) * chain.gram[:k, :k] + k / 2 * np.eye(k)
    for step in [0.5] * 8 + [0.0]:
        chain.utilities[:] = chain.weights[:k] @ chain.features[:k]
        arguments = chain.settings, chain.cuts, chain.utilities, chain.slopes
        chain.fit[0] = log_likelihood(data, *arguments)
        force = chain.features[:k] @ chain.slopes - k / 2 * chain.weights[:k]
        chain.weights[:k] += step * np.linalg.solve(precision, force)


def scout(data: Observations, chain: Chain, proposals: Proposals, residuals: Floats) -> Proposals:
    """Shortlist the present interactions, and those one item larger that the residuals point to.

    Among many items, blind proposals would seldom hit on them.
    """
    k, n_items = chain.n_terms[0], len(data.held)
    if proposals.n_sets.sum() <= 2 * _SHORTLIST:
        return proposals
    features, pulls = chain.features[1:k], residuals.astype(np.float32)
    signal = np.abs(features @ (data.held * pulls).T)
    signal /= np.sqrt(features @ (data.held * pulls**2).T) + 1e-20
    signal[chain.terms[1:k] | (chain.sizes[1:k, None] + 1 >= len(proposals.n_sets))] = 0
    strongest = np.argsort(-signal.ravel(), kind="stable")[: 2 * _SHORTLIST]
    parents, items = np.divmod(strongest, n_items)
    grown = chain.terms[1 + parents] | (items[:, None] == np.arange(n_items))
    terms = np.vstack([chain.terms[n_items + 1 : k], grown[signal[parents, items] > 0]])
    keys = np.bitwise_xor.reduce(terms * proposals.item_keys, axis=1)
    keys, first = np.unique(keys, return_index=True)
    return proposals._replace(shortlist=terms[first], shortlist_keys=keys)
