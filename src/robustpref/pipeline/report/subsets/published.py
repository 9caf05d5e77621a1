"""Figures from Gilbert, Ouaguenouni, Öztürk and Spanjaard, "A Hybrid Approach to Preference
Learning with Interaction Terms". They are only ever shown beside ours.

The paper has one θ_map, and both of our estimates of it are set against that. The reasons for
a difference are those that docs/reproduction.md finds.
"""

from collections.abc import Mapping
from typing import Any

from robustpref.subsets.experiments.names import COUNTS, RATIOS

SETTING: dict[str, list[float]] = {"n_items": [8], "alpha": [0.1], "p": [0.1], "t": [12]}

# Prediction rate and correctness, for each range of |R|.
TABLE_2_SIZES = {"1-200": (1, 200), "201-400": (201, 400), "401-600": (401, 600)}
_THETA_MAP = [(0.22, 0.96), (0.70, 0.98), (0.75, 0.99)]
TABLE_2 = {
    "ror_map": _THETA_MAP,
    "ror_analytic": _THETA_MAP,
    "ror_degree": [(0.21, 0.97), (0.69, 0.99), (0.70, 0.99)],
    "ror_true": [(0.06, 1.00), (0.34, 1.00), (0.41, 1.00)],
}

# Prediction rate, precision, recall and F-score.
TABLE_3_SIZES = {"250-600": (250, 600)}
_ROR = [(0.75, 0.816, 0.912, 0.85)]
TABLE_3 = {
    "ror_map": _ROR,
    "ror_analytic": _ROR,
    "svc": [(1.0, 0.679, 0.982, 0.799)],
    "gp": [(1.0, 0.676, 0.978, 0.796)],
}

_FAR = 0.05
_TIES = 0.31  # The share of test pairs that the baselines' precision and recall imply.
_WHY = {
    "setting": "The published values are for another setting of the generator.",
    "analytic": "The published values are for the paper's sampler, which is ror_map, and not for "
    "this closed form of its posterior.",
    "threshold": "The published GP answers every pair, while ours abstains below gp_threshold, so "
    "set that to 0.5 to compare like with like.",
    "tiers": "A tier list of this size holds few bundles, so a method learns less from it than "
    "from as many random pairs.",
    "ror_map": "The sampler hardly prunes the terms, so it answers about as seldom as ror_degree.",
    "ror_analytic": "The closed form keeps far fewer terms than the sampler, so it answers more "
    "often and errs more.",
    "ror_degree": "No reading of the paper that we have tried gives its rates for ror_degree.",
    "ties": "The published precision and recall imply that 31% of the test pairs were ties, far "
    "more than here, and an answer on a tie counts as wrong.",
    "unknown": "We know of no cause for the gap to the published values.",
}


def differences(
    method: str, setting: Mapping[str, Any], cells: Mapping[str, Any], counts: Mapping[str, int]
) -> list[str]:
    """How a row of a table is unlike what was published, and why it is far from that, if it is."""
    gaps = {
        metric: cells[metric] - printed
        for metric in RATIOS
        if (printed := cells.get(f"{metric}_published", -1)) >= 0
    }
    if not gaps:
        return []
    reasons = ["analytic"] if method == "ror_analytic" else []
    if method == "gp" and gaps["prediction_rate"] < -0.005:
        reasons.append("threshold")
        del gaps["prediction_rate"]
    far = {
        metric: gap
        for metric, gap in gaps.items()
        if abs(gap) > _FAR
        and not cells[f"{metric}_low"] <= cells[f"{metric}_published"] <= cells[f"{metric}_high"]
    }
    if not _is_published(setting):
        reasons.append("setting")
    elif far:
        reasons += _causes(method, setting["protocol"], far, counts) or ["unknown"]
    return [_WHY[reason] for reason in reasons]


def _is_published(setting: Mapping[str, Any]) -> bool:
    usual: dict[str, Any] = {
        **SETTING,
        "noise": [0],
        "judges": [1],
        "generator": ["paper", "authors"],
    }
    return all(setting[name] in values for name, values in usual.items())


def _causes(
    method: str, protocol: str, far: Mapping[str, float], counts: Mapping[str, int]
) -> list[str]:
    rate = far.get("prediction_rate", 0)
    ties = sum(counts[name] for name in COUNTS if name[1] == "U") / sum(counts[n] for n in COUNTS)
    applies = {
        "tiers": protocol == "tiers" and min(far.values()) < 0,
        "ror_map": method == "ror_map" and rate < 0,
        "ror_analytic": method == "ror_analytic" and rate > 0,
        "ror_degree": method == "ror_degree",
        "ties": method in ("svc", "gp") and far.get("precision", 0) > 0 and ties < _TIES - _FAR,
    }
    return [cause for cause, holds in applies.items() if holds]
