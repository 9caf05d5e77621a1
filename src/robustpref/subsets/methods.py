"""Every built-in method, with its options and its stages.

`fit`, the plan, the config's checks, the figures' labels and the Slurm profile all read this.
"""

from robustpref.subsets.data.limits import MAX_MISTAKES
from robustpref.subsets.declarations import Either, Method, Option, Stage

_SCALE = {"ge": 1e-12, "le": 1e12}
_THRESHOLD = {"ge": 0.5, "lt": 1}
_LONGEST_CHAIN = 10**7

MAX_TERMS = Option("max_terms", 300, ge=1, le=2_000)
EPSILON = Option("epsilon", 1e-3, ge=1e-6, le=1e6)
GAMMA = Option("gamma", 0.5, **_SCALE)
MISTAKES = Option("mistakes", 0, ge=0, le=MAX_MISTAKES)
REPAIR = Option("repair", "greedy", choices=("greedy", "optimal"))
REPAIR_SECONDS = Either(
    REPAIR, {"greedy": 0.0, "optimal": Option("repair_seconds", 10.0, gt=0, le=10**6)}
)
MAX_ERROR = Option("max_error", 0.05, gt=0, le=0.5)
MIN_DIFFERENCE = Option("min_difference", None, ge=0, le=100)
CHAINS = Option("sparse_chains", 4, ge=2, le=100)
SWEEPS = Option("sparse_sweeps", 600, ge=30, le=10**6)

# The paper's stages.

GP = Stage(
    "gp",
    "robustpref.subsets.utility.gp:fit_gp",
    "small",
    noises=Option("gp_noises", (0.01, 0.03, 0.1, 0.3, 1.0), ge=1e-4, le=1e4),
    kernels=Option("gp_kernels", (0.01, 0.03, 0.1, 0.3, 1.0), **_SCALE),
)
DEGREE = Stage(
    "degree",
    "robustpref.subsets.theta.degree:find_candidates",
    "small",
    process=GP,
    max_terms=MAX_TERMS,
)
WEIGHTS = Stage(
    "weights",
    "robustpref.subsets.utility.regression:fit_weights",
    "small",
    process=GP,
    theta=DEGREE,
)
DRAWS = Stage(
    "draws",
    "robustpref.subsets.theta.draws:draw_weights",
    "long",
    weights=WEIGHTS,
    function_draws=Option("function_draws", 1_000, ge=1, le=10_000),
    weight_draws=Option("weight_draws", 1_000, ge=1, le=10_000),
    epsilon=EPSILON,
)
SAMPLED = Stage(
    "theta_ror_map",
    "robustpref.subsets.theta.sampled:sampled_theta",
    "small",
    weights=WEIGHTS,
    draws=DRAWS,
    gamma=GAMMA,
    burn_in=Option("burn_in", 200, ge=0, le=_LONGEST_CHAIN),
    steps=Option("steps", 1_000, ge=1, le=_LONGEST_CHAIN),
)
ANALYTIC = Stage(
    "theta_ror_analytic",
    "robustpref.subsets.theta.analytic:analytic_theta",
    "small",
    weights=WEIGHTS,
    epsilon=EPSILON,
    gamma=GAMMA,
    burn_in=Option("analytic_burn_in", 2_000, ge=0, le=_LONGEST_CHAIN),
    steps=Option("analytic_steps", 20_000, ge=1, le=_LONGEST_CHAIN),
    fixed_scale=Option("analytic_fixed_scale", True),
)


def _repair(method: str, theta: Stage) -> Stage:
    return Stage(
        f"repair_{method}",
        "robustpref.subsets.ror.repair:repair",
        "small",
        order=DEGREE,
        theta=theta,
        kind=REPAIR,
        seconds=REPAIR_SECONDS,
    )


REPAIRED_FOR_DEGREE = _repair("ror_degree", DEGREE)


def _on_theta_map(name: str, label: str, selection: Stage) -> Method:
    return Method(
        name,
        label,
        "robustpref.subsets.fitted.dominance:SelectedDominanceFit",
        "medium",
        in_paper=True,
        candidates=DEGREE,
        selection=selection,
        repair=_repair(name, selection),
        mistakes=MISTAKES,
    )


def _bayesian(name: str, label: str, interactions: bool) -> Method:
    posterior = Stage(
        f"posterior_{name}",
        "robustpref.subsets.bayes.inference:fit_posterior",
        "long",
        interactions=interactions,
        chains=CHAINS,
        sweeps=SWEEPS,
    )
    return Method(
        name,
        label,
        "robustpref.subsets.fitted.posterior:calibrate",
        "small",
        lists_pairs=False,
        selects_interactions=interactions,
        posterior=posterior,
        max_error=MAX_ERROR,
        min_difference=MIN_DIFFERENCE,
    )


_IN_THE_ORDER_OF_THE_TABLES = [
    _on_theta_map("ror_map", r"ROR, sampled $\theta_\mathrm{map}$", SAMPLED),
    _on_theta_map("ror_analytic", r"ROR, analytic $\theta_\mathrm{map}$", ANALYTIC),
    Method(
        "ror_degree",
        r"ROR, $\theta_d$",
        "robustpref.subsets.fitted.dominance:DominanceFit",
        "medium",
        in_paper=True,
        selects_interactions=False,
        weighs_terms=False,
        candidates=DEGREE,
        repair=REPAIRED_FOR_DEGREE,
        mistakes=MISTAKES,
    ),
    Method(
        "ror_true",
        r"ROR, $\theta_\mathrm{true}$",
        "robustpref.subsets.experiments.truth:dominance_on_true_theta",
        "medium",
        in_paper=True,
        needs_truth=True,
        selects_interactions=False,
        weighs_terms=False,
        process=GP,
        kind=REPAIR,
        seconds=REPAIR_SECONDS,
        mistakes=MISTAKES,
    ),
    Method(
        "svc",
        "SVC",
        "robustpref.subsets.fitted.linear:classify",
        "medium",
        in_paper=True,
        candidates=DEGREE,
        selection=Either(
            Option("svc_theta", "ror_map", choices=("ror_map", "ror_analytic")),
            {"ror_map": SAMPLED, "ror_analytic": ANALYTIC},
        ),
        c=Option("svc_c", 1.0, **_SCALE),
    ),
    Method(
        "gp",
        "GP",
        "robustpref.subsets.fitted.gaussian:GaussianFit",
        "small",
        in_paper=True,
        selects_interactions=False,
        weighs_terms=False,
        process=GP,
        threshold=Option("gp_threshold", 0.65, **_THRESHOLD),
    ),
    Method(
        "ror_simplest",
        r"ROR, simplest $\theta$",
        "robustpref.subsets.fitted.dominance:SimplestDominanceFit",
        "medium",
        weighs_terms=False,
        candidates=DEGREE,
        repair=REPAIRED_FOR_DEGREE,
        simplest=Stage(
            "simplest",
            "robustpref.subsets.theta.simplest:find_simplest",
            "long",
            repair=REPAIRED_FOR_DEGREE,
            most_proofs=Option("simplest_proofs", 300, ge=1, le=10**6),
        ),
        mistakes=MISTAKES,
    ),
    Method(
        "lasso",
        "Lasso",
        "robustpref.subsets.fitted.linear:LogisticFit",
        "small",
        linear=Stage(
            "lasso", "robustpref.subsets.baselines.lasso:fit_lasso", "long", max_terms=MAX_TERMS
        ),
        threshold=Option("lasso_threshold", 0.65, **_THRESHOLD),
    ),
    _bayesian("additive", "Additive", interactions=False),
    _bayesian("sparse", "Sparse", interactions=True),
]
METHODS = {method.name: method for method in _IN_THE_ORDER_OF_THE_TABLES}
OPTIONS = {name: option for method in METHODS.values() for name, option in method.options().items()}
