"""One of the paper's data sets through all six methods, against the literal algorithms."""

from collections.abc import Iterator

import numpy as np

from benchmarks.measuring import Line, agree, timed
from benchmarks.settings import paper_trial
from robustpref.core.arrays import Bools, Ints
from robustpref.models.options import Options
from robustpref.subsets.baselines.svc import fit_svc
from robustpref.subsets.experiments.trial import Trial
from robustpref.subsets.ror.dominance import Dominance
from robustpref.subsets.ror.repair import repair
from robustpref.subsets.theta.analytic import analytic_theta
from robustpref.subsets.theta.degree import find_candidates
from robustpref.subsets.theta.draws import draw_weights
from robustpref.subsets.theta.sampled import sampled_theta
from robustpref.subsets.utility.gp import Posterior, fit_gp
from robustpref.subsets.utility.linear import past_threshold
from robustpref.subsets.utility.regression import regress

from oracles import literal, programs

Results = tuple[dict[str, Ints], dict[str, Bools]]  # The verdicts and the θ, by method.


def run() -> Iterator[Line]:
    trial, options = paper_trial(), Options()
    (verdicts, thetas), ours = timed(lambda: _ours(trial, options), repeats=8)
    _, shared = timed(lambda: _ours(trial, Options(shared_draws=True)), repeats=8)
    # The two sides draw other random numbers. So the literal one runs its own samplers, for the
    # time, and then goes on from our θ, for the comparison.
    with programs.solving_with_cbc():
        expected, theirs = timed(lambda: literal.all_methods(trial, options, thetas))
    for method, found in verdicts.items():
        agree(np.array_equal(found, expected[method]), f"the verdicts of {method}")
    baseline = "The literal algorithms, with CBC"
    yield Line("One data set through all stages", ours, baseline, theirs, 60)
    yield Line("The same with shared_draws", shared, baseline, theirs, 80)


def _ours(trial: Trial, o: Options) -> Results:
    preferences, asked = trial.preferences, (trial.questions.a, trial.questions.b)
    process = fit_gp(preferences, o.gp_noises, o.gp_kernels)
    gp = Posterior(preferences, process)
    candidates = find_candidates(preferences, process, o.max_terms)
    weights = regress(preferences.alternatives, candidates.theta, gp.mean, gp.covariance())
    sizes = o.function_draws, o.weight_draws
    draws = draw_weights(weights, *sizes, o.epsilon, trial.seed, o.shared_draws)
    chain = o.analytic_burn_in, o.analytic_steps
    thetas = {
        "ror_map": sampled_theta(weights, draws, o.gamma, o.burn_in, o.steps, trial.seed).theta,
        "ror_analytic": analytic_theta(weights, o.epsilon, o.gamma, *chain, True, trial.seed).theta,
        "ror_degree": candidates.theta,
        "ror_true": trial.true_theta,
    }
    verdicts = {
        "gp": past_threshold(gp.probability(*asked), o.gp_threshold),
        "svc": fit_svc(preferences, thetas["ror_map"], o.svc_c).signs(*asked),
    }
    for method, theta in thetas.items():
        kept = repair(preferences, theta, candidates.order).kept
        verdicts[method] = Dominance(preferences, theta, kept).compare(*asked)
    return verdicts, thetas
