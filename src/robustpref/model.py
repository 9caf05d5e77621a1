"""`fit`: the pipeline's stages, composed in memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from robustpref.arrays import Bools, Ints
from robustpref.errors import InputError, suggestion
from robustpref.options import METHODS, Options, validated
from robustpref.subsets.alternatives import as_pairs
from robustpref.subsets.degree import Candidates, find_candidates
from robustpref.subsets.dominance import Dominance
from robustpref.subsets.draws import draw_weights
from robustpref.subsets.findings import (
    Columns,
    data_notes,
    degree_notes,
    left_out_columns,
    span_notes,
    term_columns,
)
from robustpref.subsets.gp import Posterior, fit_gp, gp_verdicts
from robustpref.subsets.preferences import Preferences, describe_pair
from robustpref.subsets.repair import Repair, repair
from robustpref.subsets.selection import Selection
from robustpref.subsets.theta_analytic import analytic_theta
from robustpref.subsets.theta_sampled import sampled_theta
from robustpref.subsets.weights import regress

if TYPE_CHECKING:
    import pandas as pd

_NAMED_IN_NOTES = 5


@dataclass(frozen=True, eq=False)
class Model:
    """What `fit` returns. Printing it gives a summary."""

    method: str
    _preferences: Preferences = field(repr=False)
    _verdicts: Callable[[Bools, Bools], Ints] = field(repr=False)
    _candidates: Candidates | None = field(default=None, repr=False)
    _selection: Selection | None = field(default=None, repr=False)
    _repair: Repair | None = field(default=None, repr=False)

    @property
    def items(self) -> tuple[str, ...]:
        return self._preferences.items

    def compare(self, a: ArrayLike, b: ArrayLike) -> Ints:
        """Per row of two 0/1 arrays: +1 if a is better, −1 if worse, 0 if undecided."""
        return self._verdicts(*as_pairs(a, b, self.items))

    def terms(self) -> "pd.DataFrame":
        """The terms of θ_map: `term`, `size`, `probability`, `weight` and `evidence`."""
        if self._selection is None:
            raise InputError(f"{self.method} selects no terms; ror_analytic, ror_map and svc do")
        terms = _frame(term_columns(self._preferences, self._selection))
        return terms[terms.pop("selected")].reset_index(drop=True)

    def left_out(self) -> "pd.DataFrame":
        """The preferences that a dominance method dropped, with their rows and the reason."""
        return _frame(left_out_columns(self._preferences, self._repair))

    @property
    def notes(self) -> list[str]:
        """Gaps in the evidence, contradictions, and limits that the fit met."""
        notes = data_notes(self._preferences) + degree_notes(self._candidates)
        notes += span_notes(self._preferences, self._repair)
        if self._repair is not None:
            [dropped] = (~self._repair.kept).nonzero()
            for pair in dropped[:_NAMED_IN_NOTES]:
                notes.append(f"Left out: {describe_pair(self._preferences, pair)}.")
            if len(dropped) > _NAMED_IN_NOTES:
                notes.append(f"Left out {len(dropped) - _NAMED_IN_NOTES} more; see left_out().")
        return notes

    def __str__(self) -> str:
        size = f"{len(self._preferences)} preferences over {len(self.items)} items"
        return "\n".join([f"{self.method}, fitted on {size}.", *self.notes])


def fit(
    preferences: Preferences, method: str = "ror_analytic", *, seed: int = 0, **options: Any
) -> Model:
    """Learn from preferences, which may contradict each other.

    `method` and the options have the names and defaults that they have in config.yaml.
    """
    _check_arguments(preferences, method, seed)
    settings = validated(Options, options)
    posterior = Posterior(preferences, fit_gp(preferences, settings.gp_noises, settings.gp_kernels))
    if method == "gp":
        verdicts = partial(gp_verdicts, posterior, threshold=settings.gp_threshold)
        return Model(method, preferences, verdicts)

    candidates = find_candidates(preferences, posterior.likeliest_first(), settings.max_terms)
    theta, selection = candidates.theta, None
    if method != "ror_degree":
        sampler = settings.svc_theta if method == "svc" else method
        selection = _select(preferences, posterior, theta, sampler, settings, int(seed))
        theta = selection.theta
    if method == "svc":
        from robustpref.subsets.svc import fit_svc, svc_verdicts  # scikit-learn is slow to load.

        verdicts = partial(svc_verdicts, theta, fit_svc(preferences, theta, settings.svc_c))
        return Model(method, preferences, verdicts, candidates, selection)

    repaired = repair(preferences, theta, candidates.order)
    dominance = Dominance(preferences, theta, repaired.kept)
    return Model(method, preferences, dominance.compare, candidates, selection, repaired)


def _check_arguments(preferences: object, method: str, seed: object) -> None:
    if not isinstance(preferences, Preferences):
        raise InputError("fit takes Preferences; build them with from_pairs or from_scores")
    if method == "ror_true":
        raise InputError("ror_true needs the generator's theta; use RobustOrder with your own")
    if method not in METHODS:
        known = (name for name in METHODS if name != "ror_true")
        raise InputError(f"unknown method {method!r}; {suggestion(str(method), known)}")
    if not isinstance(seed, Integral):
        raise InputError(f"seed is {seed!r}: should be an integer")


def _select(
    preferences: Preferences, gp: Posterior, theta: Bools, sampler: str, o: Options, seed: int
) -> Selection:
    weights = regress(preferences.alternatives, theta, gp.mean, gp.covariance())
    if sampler == "ror_analytic":
        return analytic_theta(
            weights,
            o.epsilon,
            o.gamma,
            o.analytic_burn_in,
            o.analytic_steps,
            o.analytic_fixed_scale,
            seed,
        )
    draws = draw_weights(weights, o.function_draws, o.weight_draws, o.epsilon, seed)
    return sampled_theta(weights, draws, o.gamma, o.burn_in, o.steps, seed)


def _frame(columns: Columns) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns)
