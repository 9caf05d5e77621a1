"""How methods, metrics and parameters are printed. The mathematics suits LaTeX and Matplotlib."""

from collections.abc import Iterable, Mapping

METHODS = {
    "ror_map": r"ROR, sampled $\theta_\mathrm{map}$",
    "ror_analytic": r"ROR, analytic $\theta_\mathrm{map}$",
    "ror_degree": r"ROR, $\theta_d$",
    "ror_true": r"ROR, $\theta_\mathrm{true}$",
    "svc": "SVC",
    "gp": "GP",
    "ror_simplest": r"ROR, simplest $\theta$",
    "lasso": "Lasso",
    "additive": "Additive",
    "sparse": "Sparse",
}
METRICS = {
    "prediction_rate": "Prediction rate",
    "correctness": "Correctness",
    "precision": "Precision",
    "recall": "Recall",
    "f_score": "F-score",
}
PARAMETERS = {
    "n_items": ("Items", "$n$"),
    "alpha": ("Share of subsets that interact", r"$\alpha$"),
    "p": ("Chance that a term stops growing", "$p$"),
    "t": ("Tiers", "$t$"),
    "noise": ("Share of mistaken answers", r"$\eta$"),
    "n_preferences": ("Preferences", "$|R|$"),
}
GENERATOR = ["n_items", "alpha", "p", "t", "noise"]


def method_name(method: str, *, latex: bool = False) -> str:
    """A user's own method goes by its name, which needs no escaping but for underscores."""
    return METHODS.get(method, method.replace("_", r"\_") if latex else method)


def describe_setting(values: Mapping[str, Iterable[float]]) -> str:
    """Such as "n = 8; α = 0.1, 0.3"."""
    return "; ".join(
        f"{PARAMETERS[name][1]} = {', '.join(f'{value:g}' for value in sorted(set(taken)))}"
        for name, taken in values.items()
    )
