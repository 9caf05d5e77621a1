import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize

import robustpref as rp
from robustpref.subsets.baselines.lasso import _regress
from robustpref.subsets.utility.terms import differences, terms_up_to

from support import every_subset, generated


@pytest.mark.parametrize("strength", [0.1, 3])
def test_the_solver_minimises_the_penalised_log_loss(strength):
    rows = differences(generated(noise=0.1).preferences, terms_up_to(5, 2))
    counts = 1.0 + np.arange(len(rows)) % 3

    def cost(weights):
        return strength * counts @ np.logaddexp(0, -rows @ weights) + np.abs(weights).sum()

    # As a positive and a negative part, the weights have a smooth penalty.
    least = minimize(
        lambda parts: cost(w := parts[:15] - parts[15:]) - np.abs(w).sum() + parts.sum(),
        np.zeros(30),
        bounds=[(0, None)] * 30,
    )
    found = _regress(sparse.csr_matrix(rows), counts, strength)
    assert cost(found) == pytest.approx(least.fun, rel=1e-3)
    assert 0 < np.count_nonzero(found) < 15


def test_the_lasso_keeps_a_planted_interaction_and_few_others():
    subsets = every_subset(6)
    utility = subsets @ [1, 2, 3, -1, -2, 1.5] - 7 * (subsets[:, 1] & subsets[:, 2])
    terms = rp.fit(rp.Preferences.from_scores(subsets, utility, [*"abcdef"]), "lasso").terms()
    interactions = terms[terms["size"] > 1].set_index("term")["weight"]
    assert interactions.abs().idxmax() == "{b, c}"
    assert interactions.abs().drop("{b, c}").sum() < -interactions["{b, c}"] / 3
