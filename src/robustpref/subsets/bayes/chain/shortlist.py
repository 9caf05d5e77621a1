"""Terms worth proposing often. Among many items, the prior would seldom hit on them."""

import numpy as np

from robustpref.core.arrays import Floats, Signs
from robustpref.subsets.bayes.chain.layout import Chain, Law, Observations, Proposals

_SCOUTED = 60
_MOST_ALTERNATIVES = 20_000  # Looked at in scouting.


def new_proposals(n_items: int, n_moves: int) -> Proposals:
    keys = np.random.default_rng(0).integers(2**63, size=(n_items, 2))
    return Proposals(n_moves, keys, np.empty((0, n_items), np.int8), np.empty(0, np.int64))


def with_shortlist(proposals: Proposals, terms: Signs) -> Proposals:
    absent, present = proposals.keys.T
    keys = np.bitwise_xor.reduce((terms < 0) * absent + (terms > 0) * present, axis=1)
    keys, first = np.unique(keys, return_index=True)
    return proposals._replace(shortlist=terms[first], shortlist_keys=keys)


def scout(data: Observations, chain: Chain, law: Law, residuals: Floats) -> Signs:
    """The clear interactions, and the terms one item larger that the residuals point to."""
    k, n_items = chain.n_terms[0], len(data.held)
    some = slice(None, None, 1 + len(residuals) // _MOST_ALTERNATIVES)
    [clear] = np.nonzero(~chain.faint[:k] & (np.arange(k) > len(data.singles)))
    singles, held = np.eye(n_items, dtype=np.int8), data.held[:, some].astype(np.float32)
    literals = np.vstack([singles, -singles[law.negatable]])
    met = np.vstack([held, 1 - held[law.negatable]])
    parents = np.vstack([literals, chain.terms[clear]])
    features, pulls = (
        np.vstack([met, chain.features[clear, some]]),
        residuals[some].astype(np.float32),
    )
    # A product of grades will do here, in place of the lesser.
    # [parent, literal]: the residuals' sum where both are met, against what chance would give.
    signal = np.abs(features @ (met * pulls).T) / (np.sqrt(features @ (met * pulls**2).T) + 1e-20)
    signal[np.abs(parents) @ np.abs(literals).T > 0] = 0
    signal[np.count_nonzero(parents, axis=1) + 1 >= len(law.abundances)] = 0
    strongest = np.argsort(-signal.ravel(), kind="stable")[:_SCOUTED]
    parent, literal = np.divmod(strongest[signal.ravel()[strongest] > 0], len(literals))
    return np.vstack([chain.terms[clear], parents[parent] + literals[literal]])
