"""Whether the chains agree on the utilities, on the noise, and on which items interact."""

import numpy as np

from robustpref.core.arrays import Floats, Rows
from robustpref.subsets.bayes.chain import layout as at
from robustpref.subsets.bayes.chain.layout import Observations
from robustpref.subsets.bayes.diagnostics import effective_size, r_hat
from robustpref.subsets.bayes.pooling import Pool
from robustpref.subsets.bayes.posterior import LEAST_INCLUSION, WATCHED, Agreement
from robustpref.subsets.bayes.scale import draw_units
from robustpref.subsets.data.pairs import distinct

PROBES = 40  # Alternatives whose utilities are watched.


def measure_agreement(
    data: Observations, pooled: Pool, reference: Rows, chains: int, sweeps: int
) -> Agreement:
    """The worst of each kind of quantity. The pool has equally many draws of each chain in turn."""
    utilities = pooled.utilities(reference[:PROBES])
    units = draw_units(data, utilities)[:, None]
    centred = (utilities - utilities.mean(axis=1, keepdims=True)) / units
    noise = np.exp(pooled.settings[:, [at.NOISE]]) / units
    traces = dict(zip(WATCHED, (centred, noise, _held(pooled)), strict=True))
    return agreement_on(traces, chains, sweeps)


def agreement_on(traces: dict[str, Floats], chains: int, sweeps: int) -> Agreement:
    """From [draw, quantity] for each kind."""
    split = [each.reshape(chains, -1, each.shape[1]) for each in traces.values()]
    r_hats = np.array([r_hat(each).max() for each in split])
    sizes = np.array([effective_size(each).min() for each in split])
    return Agreement(r_hats, sizes, sweeps, tuple(traces))


def _held(pooled: Pool) -> Floats:
    """[draw, set of items]: whether a clear term has just those items, whatever their signs."""
    n_draws, clear = len(pooled.settings), ~pooled.faint
    sets = distinct(pooled.terms != 0)[1][pooled.columns]
    sets, owners = np.divmod(np.unique(sets[clear] * n_draws + pooled.owners[clear]), n_draws)
    likely = np.flatnonzero(np.bincount(sets) >= LEAST_INCLUSION * n_draws)
    held, shown = np.zeros((n_draws, len(likely))), np.isin(sets, likely)
    held[owners[shown], np.searchsorted(likely, sets[shown])] = 1
    return held
