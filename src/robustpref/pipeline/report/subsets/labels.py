"""How methods, metrics and parameters are printed. The mathematics suits LaTeX and Matplotlib."""

from collections.abc import Iterable, Mapping

from robustpref.pipeline.report.common.variants import named
from robustpref.subsets import methods
from robustpref.subsets.experiments.parameters import PARAMETERS

METHODS = {name: method.label for name, method in methods.METHODS.items()}
METRICS = {
    "prediction_rate": "Prediction rate",
    "correctness": "Correctness",
    "precision": "Precision",
    "recall": "Recall",
    "f_score": "F-score",
}


def method_name(method: str, *, latex: bool = False) -> str:
    return named(method, METHODS, latex=latex)


def source_name(generator: str, protocol: str) -> str:
    return f"{generator} generator, {protocol}"


def describe_setting(values: Mapping[str, Iterable[float]]) -> str:
    """Such as "n = 8; α = 0.1, 0.3". The judge's parameters come first."""
    return "; ".join(
        f"{PARAMETERS[name].symbol} = {', '.join(f'{value:g}' for value in sorted(set(taken)))}"
        for name, taken in sorted(values.items(), key=lambda each: not PARAMETERS[each[0]].of_judge)
        if not PARAMETERS[name].of_crowd or set(taken) != {*PARAMETERS[name].plain}
    )
