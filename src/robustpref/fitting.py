"""`fit`: the pipeline's stages, composed in memory. Each is imported only if the method has it."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from typing import Any

from robustpref.errors import InputError, suggestion
from robustpref.model import Model
from robustpref.options import BAYESIAN, METHODS, Options, validated
from robustpref.subsets.bayes.findings import posterior_notes
from robustpref.subsets.bayes.verdicts import Calibration
from robustpref.subsets.data.preferences import Preferences
from robustpref.subsets.learned import Learned
from robustpref.subsets.records import Selection

Progress = Callable[[float], None]


def fit(
    preferences: Preferences,
    method: str = "sparse",
    *,
    seed: int = 0,
    progress: Progress | None = None,
    **options: Any,
) -> Model:
    """Learn from preferences, which may contradict each other.

    `method` and the options have the names and defaults that they have in config.yaml. `sparse`
    and `additive` call `progress` with the share of the work that is done.
    """
    _check_arguments(preferences, method, seed)
    settings = validated(Options, options)
    if method in BAYESIAN:
        learned = _bayesian(preferences, method, settings, int(seed), progress)
    elif method == "lasso":
        from robustpref.subsets.baselines.lasso import fit_lasso

        linear = fit_lasso(preferences, settings.max_terms, int(seed))
        learned = Learned(preferences, linear=linear, threshold=settings.lasso_threshold)
    else:
        learned = _hybrid(preferences, method, settings, int(seed))
    for note in posterior_notes(learned.posterior) if learned.posterior else ():
        warnings.warn(note, stacklevel=2)
    return Model(method, int(seed), settings.model_dump(mode="json", exclude_unset=True), learned)


def _check_arguments(preferences: object, method: str, seed: object) -> None:
    if not isinstance(preferences, Preferences):
        raise InputError("fit takes Preferences; build them with from_pairs or from_scores")
    check_method(method)
    if not isinstance(seed, Integral):
        raise InputError(f"seed is {seed!r}: should be an integer")


def check_method(method: str) -> None:
    if method == "ror_true":
        raise InputError("ror_true needs the generator's theta; use RobustOrder with your own")
    if method not in METHODS:
        known = (name for name in METHODS if name != "ror_true")
        raise InputError(f"unknown method {method!r}; {suggestion(str(method), known)}")


def _bayesian(
    preferences: Preferences, method: str, o: Options, seed: int, progress: Progress | None
) -> Learned:
    from robustpref.subsets.bayes.inference import fit_posterior

    effort = o.sparse_chains, o.sparse_sweeps
    posterior = fit_posterior(preferences, method == "sparse", *effort, seed, progress)
    rule = Calibration(posterior, o.min_difference).rule(o.max_error)
    return Learned(preferences, posterior, rule)


def _hybrid(preferences: Preferences, method: str, o: Options, seed: int) -> Learned:
    """The methods that begin with the Gaussian process."""
    from robustpref.subsets.ror.repair import repair
    from robustpref.subsets.theta.degree import find_candidates
    from robustpref.subsets.theta.simplest import find_simplest
    from robustpref.subsets.utility.gp import fit_gp

    process = fit_gp(preferences, o.gp_noises, o.gp_kernels)
    gp = Learned(preferences, process=process, threshold=o.gp_threshold)
    if method == "gp":
        return gp

    candidates = find_candidates(preferences, gp.gaussian.likeliest_first(), o.max_terms)
    learned, theta = Learned(preferences, candidates=candidates), candidates.theta
    if method not in ("ror_degree", "ror_simplest"):
        sampler = o.svc_theta if method == "svc" else method
        selection = _select(replace(gp, candidates=candidates), sampler, o, seed)
        learned, theta = replace(learned, selection=selection), selection.theta
    if method == "svc":
        from robustpref.subsets.baselines.svc import fit_svc

        return replace(learned, linear=fit_svc(preferences, theta, o.svc_c))

    repaired = repair(preferences, theta, candidates.order, o.repair, o.repair_seconds)
    learned = replace(learned, repair=repaired, mistakes=o.mistakes)
    if method == "ror_simplest":
        return replace(learned, simplest=find_simplest(preferences, repaired, o.simplest_proofs))
    return learned


def _select(gp: Learned, sampler: str, o: Options, seed: int) -> Selection:
    from robustpref.subsets.theta.analytic import analytic_theta
    from robustpref.subsets.theta.draws import draw_weights
    from robustpref.subsets.theta.sampled import sampled_theta
    from robustpref.subsets.utility.weights import regress

    assert gp.candidates
    f = gp.gaussian
    weights = regress(gp.preferences.alternatives, gp.candidates.theta, f.mean, f.covariance())
    if sampler == "ror_analytic":
        chain = o.analytic_burn_in, o.analytic_steps
        return analytic_theta(weights, o.epsilon, o.gamma, *chain, o.analytic_fixed_scale, seed)
    draws = draw_weights(weights, o.function_draws, o.weight_draws, o.epsilon, seed)
    return sampled_theta(weights, draws, o.gamma, o.burn_in, o.steps, seed)
