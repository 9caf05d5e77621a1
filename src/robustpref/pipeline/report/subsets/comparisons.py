"""`sparse` against the other methods, on the same data sets, and against what it promised."""

import numpy as np
import pandas as pd

from robustpref.pipeline.report.common.intervals import half_interval, mean_share
from robustpref.subsets.experiments.parameters import OF_JUDGE, SOURCE

SETTING = ["dataset", *SOURCE, *OF_JUDGE]  # Sizes are pooled.
_DATA_SET = ["n_preferences", "replicate"]
BEST = "_best"  # Marks a method at the threshold that suits the test pairs best.


def paired(metrics: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """A row per setting and method. Each lead is that of `sparse`, data set by data set."""
    rows = []
    points = {str(key): part for key, part in curves.groupby(SETTING, dropna=False)}
    for key, runs in metrics.groupby(SETTING, dropna=False, sort=False):
        own = points.get(str(key), curves[:0])
        ours = _by_data_set(runs, "method == 'sparse'")
        forced = "dial == 'coverage' and level == 1 and method == '{}'"
        our_accuracy = _by_data_set(own, forced.format("sparse"))["correctness"]
        for method, theirs in _contenders(runs, own):
            matched = _by_data_set(own, f"dial == 'matched' and rival == '{method}'")
            accuracy = _by_data_set(own, forced.format(method))["correctness"]
            lead = ours["f_score"] - theirs["f_score"]
            saving = (matched["correctness"] - theirs["correctness"]).dropna()
            rows.append(
                {
                    **dict(zip(SETTING, key, strict=True)),
                    "method": method,
                    "data_sets": theirs["prediction_rate"].count(),
                    "verdicts": round(theirs["correctness_pairs"].sum()),
                    "threshold": theirs["level"].iloc[0] if "level" in theirs else np.nan,
                    "f_score": theirs["f_score"].mean(),
                    "f_lead": lead.mean(),
                    "f_lead_margin": half_interval(lead),
                    "coverage": theirs["prediction_rate"].mean(),
                    "error": 1 - theirs["correctness"].mean(),
                    "error_saved": saving.mean(),
                    "error_saved_margin": half_interval(saving),
                    "accuracy": accuracy.mean(),
                    "accuracy_standard_error": accuracy.sem(),
                    "accuracy_lead": (our_accuracy - accuracy).mean(),
                }
            )
    return pd.DataFrame(rows)


def _contenders(runs: pd.DataFrame, curves: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    found = []
    for method, own in runs.groupby("method", sort=False):
        found.append((method, own.set_index(_DATA_SET)))
        tried = curves[(curves["method"] == method) & (curves["dial"] == "threshold")]
        if len(means := tried.groupby("level")["f_score"].mean().dropna()):
            found.append(
                (method + BEST, tried[tried["level"] == means.idxmax()].set_index(_DATA_SET))
            )
    return found


def _by_data_set(rows: pd.DataFrame, query: str) -> pd.DataFrame:
    return rows[rows.eval(query, engine="python").fillna(False)].set_index(_DATA_SET)


def promises(curves: pd.DataFrame) -> pd.DataFrame:
    """The error that was asked for, beside the one observed."""
    asked = curves[(curves["dial"] == "max_error") & curves["protocol"].notna()]
    rows, keys = [], [*SETTING[1:], "method", "max_error"]
    for key, runs in asked.rename(columns={"level": "max_error"}).groupby(keys):
        error, low, high, count, _ = mean_share(runs["error"], runs["error_pairs"])
        basis = count, round(runs["error_pairs"].sum())
        means = runs[["prediction_rate", "recall", "f_score"]].mean()
        rows.append([*key, len(runs), error, low, high, *basis, *means])
    errors = ["error", *(f"error_{part}" for part in ("low", "high", "data_sets", "pairs"))]
    columns = [*keys, "data_sets", *errors, "coverage", "recall", "f_score"]
    return pd.DataFrame(rows, columns=columns)


def with_recovery_ratios(recovery: pd.DataFrame) -> pd.DataFrame:
    right = recovery["n_right"]
    return recovery.assign(precision=right / recovery["n_found"], recall=right / recovery["n_true"])


def questions_needed(elicitation: pd.DataFrame) -> pd.DataFrame:
    """For each number of random questions, how many chosen ones reach the same mean correctness."""
    keys = [*SETTING[1:], "questions"]
    means = elicitation.groupby([*keys, "strategy"])["correctness"].mean().unstack().reset_index()
    parts = []
    for _, curve in means.groupby(SETTING[1:]):
        reached = curve["chosen"].fillna(0).cummax().drop_duplicates()
        sizes = curve.loc[reached.index, "questions"]
        needed = np.interp(curve["random"], reached, sizes, right=np.nan)
        parts.append(curve.assign(chosen_needed=np.ceil(needed)))
    names = {"random": "correctness_random", "chosen": "correctness_chosen"}
    return pd.concat(parts).rename(columns=names)
