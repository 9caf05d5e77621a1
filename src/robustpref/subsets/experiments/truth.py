"""Dominance under the generator's own θ, which shows what choosing θ costs the other methods."""

from robustpref.core.arrays import Bools
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.fitted.dominance import DominanceFit
from robustpref.subsets.ror.repair import repair
from robustpref.subsets.theta.degree import break_cycles
from robustpref.subsets.theta.records import Candidates
from robustpref.subsets.utility.gp import GaussianProcess, Posterior


def dominance_on_true_theta(
    method: str,
    preferences: Preferences,
    true_theta: Bools,
    process: GaussianProcess,
    kind: str,
    seconds: float,
    mistakes: int,
) -> DominanceFit:
    """Only noise calls for a repair."""
    order = break_cycles(preferences, Posterior(preferences, process).likeliest_first())
    candidates = Candidates(true_theta, int(true_theta.sum(axis=1).max()), False, order)
    repaired = repair(preferences, true_theta, order, kind, seconds)
    return DominanceFit(method, preferences, candidates, repaired, mistakes)
