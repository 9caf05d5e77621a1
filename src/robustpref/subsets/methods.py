"""Every built-in method, with its options and its stages.

`fit`, the plan, the config's checks, the figures' labels and the Slurm profile all read this.
"""

from typing import Any

from robustpref.subsets.data.limits import MAX_MISTAKES
from robustpref.subsets.declarations import Either, Method, Option, Stage

_SCALE = {"ge": 1e-12, "le": 1e12}
_THRESHOLD = {"ge": 0.5, "lt": 1}
_LONGEST_CHAIN = 10**7

MAX_TERMS = Option("max_terms", 300, ge=1, le=2_000)
EPSILON = Option("epsilon", 1e-3, ge=1e-6, le=1e6)
GAMMA = Option("gamma", 0.5, **_SCALE)
MISTAKES = Option("mistakes", 0, ge=0, le=MAX_MISTAKES)
_SECONDS_BY_REPAIR = {"greedy": 0, "optimal": Option("repair_seconds", 10.0, gt=0, le=10**6)}
REPAIR = Option("repair", "greedy", choices=_SECONDS_BY_REPAIR)
MAX_ERROR = Option("max_error", 0.05, gt=0, le=0.5)
MIN_DIFFERENCE = Option("min_difference", None, ge=0, le=100)
CHAINS = Option("sparse_chains", 4, ge=2, le=100)
SWEEPS = Option("sparse_sweeps", 600, ge=30, le=10**6)
BUDGET = Option("sparse_budget", None, ge=1, le=1_000)
HIERARCHICAL_BUDGET = Option("hierarchical_budget", 12.0, ge=1, le=1_000)
_REPAIRING: Any = {"kind": REPAIR, "seconds": Either(REPAIR)}
_SELECTS_NO_TERMS: Any = {"selects_interactions": False, "weighs_terms": False}

# The paper's stages.

GP = Stage(
    "gp",
    "robustpref.subsets.utility.gp:fit_gp",
    noises=Option("gp_noises", (0.01, 0.03, 0.1, 0.3, 1.0), ge=1e-4, le=1e4),
    kernels=Option("gp_kernels", (0.01, 0.03, 0.1, 0.3, 1.0), **_SCALE),
)
DEGREE = Stage(
    "degree", "robustpref.subsets.theta.degree:find_candidates", process=GP, max_terms=MAX_TERMS
)
WEIGHTS = Stage(
    "weights", "robustpref.subsets.utility.regression:fit_weights", process=GP, theta=DEGREE
)
DRAWS = Stage(
    "draws",
    "robustpref.subsets.theta.draws:draw_weights",
    "long",
    weights=WEIGHTS,
    function_draws=Option("function_draws", 1_000, ge=1, le=10_000),
    weight_draws=Option("weight_draws", 1_000, ge=1, le=10_000),
    epsilon=EPSILON,
    shared=Option("shared_draws", False),
)
SAMPLED = Stage(
    "theta_ror_map",
    "robustpref.subsets.theta.sampled:sampled_theta",
    weights=WEIGHTS,
    draws=DRAWS,
    gamma=GAMMA,
    burn_in=Option("burn_in", 200, ge=0, le=_LONGEST_CHAIN),
    steps=Option("steps", 1_000, ge=1, le=_LONGEST_CHAIN),
)
ANALYTIC = Stage(
    "theta_ror_analytic",
    "robustpref.subsets.theta.analytic:analytic_theta",
    "medium",
    weights=WEIGHTS,
    epsilon=EPSILON,
    gamma=GAMMA,
    burn_in=Option("analytic_burn_in", 2_000, ge=0, le=_LONGEST_CHAIN),
    steps=Option("analytic_steps", 20_000, ge=1, le=_LONGEST_CHAIN),
    fixed_scale=Option("analytic_fixed_scale", True),
)


def _repair(method: str, theta: Stage) -> Stage:
    function = "robustpref.subsets.ror.repair:repair"
    return Stage(f"repair_{method}", function, order=DEGREE, theta=theta, **_REPAIRING)


def _dominance(name: str, label: str, family: str, **arguments: Any) -> Method:
    return Method(name, label, family, "medium", mistakes=MISTAKES, **arguments)


def _on_theta_map(name: str, label: str, selection: Stage) -> Method:
    family = "robustpref.subsets.fitted.dominance:SelectedDominanceFit"
    repair = _repair(name, selection)
    return _dominance(name, label, family, candidates=DEGREE, selection=selection, repair=repair)


def _bayesian(name: str, label: str, interactions: bool) -> Method:
    posterior = Stage(
        f"posterior_{name}",
        "robustpref.subsets.bayes.inference:fit_posterior",
        "long",
        interactions=interactions,
        chains=CHAINS,
        sweeps=SWEEPS,
        budget=BUDGET,
    )
    out_of_fold = Stage(
        f"out_of_fold_{name}",
        "robustpref.subsets.fitted.out_of_fold:predict_out_of_fold",
        "long",
        interactions=interactions,
        sweeps=SWEEPS,
    )
    return Method(
        name,
        label,
        "robustpref.subsets.fitted.posterior:calibrate",
        lists_pairs=False,
        selects_interactions=interactions,
        posterior=posterior,
        **_within_max_error(out_of_fold),
    )


def _hierarchical() -> Method:
    forms = {"full": True, "diagonal": False}
    model: Any = {
        "correlated": Either(Option("hierarchical_covariance", "full", choices=forms)),
        "drift": Option("hierarchical_drift", True),
        "segments": Option("hierarchical_segments", None, whole=True, ge=1, le=20),
        "sweeps": Option("hierarchical_sweeps", 300, ge=30, le=10**6),
    }
    people = Stage(
        "posterior_hierarchical",
        "robustpref.subsets.people.inference:fit_people",
        "long",
        chains=Option("hierarchical_chains", 2, ge=2, le=100),
        budget=HIERARCHICAL_BUDGET,
        **model,
    )
    function = "robustpref.subsets.fitted.out_of_fold:predict_peoples_tasks"
    return Method(
        "hierarchical",
        "Hierarchical",
        "robustpref.subsets.fitted.hierarchical:calibrate_people",
        "medium",
        lists_pairs=False,
        needs_people=True,
        posterior=people,
        people=people,
        **_within_max_error(Stage("out_of_fold_hierarchical", function, "long", **model)),
    )


def _within_max_error(out_of_fold: Stage) -> Any:
    tests = {"posterior": None, "held_out": out_of_fold}
    tested = Either(Option("calibration", "posterior", choices=tests))
    return {"max_error": MAX_ERROR, "min_difference": MIN_DIFFERENCE, "tested": tested}


_REPAIRED_FOR_DEGREE = _repair("ror_degree", DEGREE)
_IN_THE_PAPER = [  # These run by default. The tables show all in this order.
    _on_theta_map("ror_map", r"ROR, sampled $\theta_\mathrm{map}$", SAMPLED),
    _on_theta_map("ror_analytic", r"ROR, analytic $\theta_\mathrm{map}$", ANALYTIC),
    _dominance(
        "ror_degree",
        r"ROR, $\theta_d$",
        "robustpref.subsets.fitted.dominance:DominanceFit",
        **_SELECTS_NO_TERMS,
        candidates=DEGREE,
        repair=_REPAIRED_FOR_DEGREE,
    ),
    _dominance(
        "ror_true",
        r"ROR, $\theta_\mathrm{true}$",
        "robustpref.subsets.experiments.truth:dominance_on_true_theta",
        needs_truth=True,
        **_SELECTS_NO_TERMS,
        process=GP,
        **_REPAIRING,
    ),
    Method(
        "svc",
        "SVC",
        "robustpref.subsets.fitted.linear:classify",
        "medium",
        candidates=DEGREE,
        selection=Either(
            Option("svc_theta", "ror_map", choices={"ror_map": SAMPLED, "ror_analytic": ANALYTIC})
        ),
        c=Option("svc_c", 1.0, **_SCALE),
    ),
    Method(
        "gp",
        "GP",
        "robustpref.subsets.fitted.gaussian:GaussianFit",
        **_SELECTS_NO_TERMS,
        process=GP,
        threshold=Option("gp_threshold", 0.65, **_THRESHOLD),
    ),
]
_BEYOND_THE_PAPER = [
    _dominance(
        "ror_simplest",
        r"ROR, simplest $\theta$",
        "robustpref.subsets.fitted.dominance:SimplestDominanceFit",
        weighs_terms=False,
        candidates=DEGREE,
        repair=_REPAIRED_FOR_DEGREE,
        simplest=Stage(
            "simplest",
            "robustpref.subsets.theta.simplest:find_simplest",
            "long",
            repair=_REPAIRED_FOR_DEGREE,
            most_proofs=Option("simplest_proofs", 300, ge=1, le=10**6),
        ),
    ),
    Method(
        "lasso",
        "Lasso",
        "robustpref.subsets.fitted.linear:LogisticFit",
        linear=Stage(
            "lasso", "robustpref.subsets.baselines.lasso:fit_lasso", "long", max_terms=MAX_TERMS
        ),
        threshold=Option("lasso_threshold", 0.65, **_THRESHOLD),
    ),
    _bayesian("additive", "Additive", interactions=False),
    _bayesian("sparse", "Sparse", interactions=True),
    _hierarchical(),
]
METHODS = {method.name: method for method in _IN_THE_PAPER + _BEYOND_THE_PAPER}
PAPER_METHODS = tuple(method.name for method in _IN_THE_PAPER)
OPTIONS = {name: option for method in METHODS.values() for name, option in method.options().items()}
