"""How often the pooled methods' 95% intervals hold the truth, where people differ.

PYTHONPATH=tests python -m benchmarks.intervals [SURVEYS]
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import robustpref as rp

from oracles import populations

_ELECTRICITY = Path(__file__).parents[2] / "shared/data/surveys/electricity.csv"
_NUMBERS = {"price": "lower", "contract_years": "any"}
# A method; the kind of answer, people, tasks each, how far people differ, the weights' unevenness.
_GENERATED = {
    "25 people, 40 choices each": ("additive", "choices", 25, 40, 1, 0),
    "The same with survey weights": ("additive", "choices", 25, 40, 1, 0.8),
    "The same people, by `sparse`": ("sparse", "choices", 25, 40, 1, 0),
    "25 people who are alike": ("additive", "choices", 25, 40, 0, 0),
    "8 people, 40 choices each": ("additive", "choices", 8, 40, 1, 0),
    "200 people, 8 choices each": ("additive", "choices", 200, 8, 1, 0),
    "25 people, 40 pairs each": ("additive", "pairs", 25, 40, 1, 0),
    "25 people, 20 ratings each": ("additive", "ratings", 25, 20, 1, 0),
}


def generated(method: str, kind: str, *sizes: Any, surveys: int) -> list[Any]:
    rng, true = np.random.default_rng(1), populations.truth(kind, sizes[2])
    samples = (populations.sample(rng, kind, *sizes) for _ in range(surveys))
    return [populations.covered(populations.figures(rp.fit(s, method)), true) for s in samples]


def resampled(unevenness: float, surveys: int) -> list[Any]:
    """25 of the real respondents at a time. The answers of them all are the truth."""
    table, rng = pd.read_csv(_ELECTRICITY), np.random.default_rng(1)
    people = [own for _, own in table.groupby("respondent")]
    true, found = {name: rows[:, 0] for name, rows in _figures(table.assign(weight=1)).items()}, []
    for _ in range(surveys):
        drawn = [
            people[k].assign(respondent=place, weight=rng.lognormal(0, unevenness))
            for place, k in enumerate(rng.integers(len(people), size=25))
        ]
        found.append(populations.covered(_figures(pd.concat(drawn)), true))
    return found


def _figures(table: pd.DataFrame) -> dict[str, Any]:
    market = pd.read_csv(_ELECTRICITY, nrows=4).iloc[:, 3:-1]
    layout = {"choice": "chosen", "group": "task", "respondent": "respondent", "weight": "weight"}
    preferences = rp.read_preferences(table, **layout, numbers=_NUMBERS, linear=[*_NUMBERS])
    return populations.figures(rp.fit(preferences, "additive"), market)


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 150
    jobs = {name: delayed(generated)(*own, surveys=size) for name, own in _GENERATED.items()}
    if _ELECTRICITY.exists():
        jobs["25 real respondents, 12 choices each"] = delayed(resampled)(0, size)
        jobs["The same with generated survey weights"] = delayed(resampled)(0.8, size)
    print("| Surveys | Weights | Willingness to pay | Shares | A weight's interval |")
    for name, found in zip(jobs, Parallel(-1, return_as="generator")(jobs.values()), strict=True):
        rates, widths = np.mean([[*each.values()] for each in found], axis=0).T
        cells = [*(f"{rate:.1%}" for rate in rates), f"{widths[0]:.2f}"]
        print("|", " | ".join([name, *cells]), "|", flush=True)
