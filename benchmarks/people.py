"""`hierarchical` beside xlogit's mixed logit, and on surveys of growing size."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import robustpref as rp
from benchmarks.measuring import Line, agree, in_a_new_process, timed, usual_threads
from robustpref.subsets.bayes.posterior import MOST_DISAGREEMENT

from oracles.people import answers, read, tastes

_ELECTRICITY = Path(__file__).parents[2] / "shared/data/surveys/electricity.csv"
_NUMBERS = {"price": "lower", "contract_years": "any"}
_COLUMNS = [*_NUMBERS, "local", "well_known", "time_of_day", "seasonal"]
_SEEDS, _HALTON_DRAWS = 5, 600


def run() -> Iterator[Line]:
    for name in os.environ.keys() - usual_threads().keys():  # Both sides may use every core.
        del os.environ[name]
    if _ELECTRICITY.exists():
        yield from in_a_new_process(_beside_xlogit)[0]
    for n_people in (500, 1_500, 5_000):
        (seconds, outcome), megabytes = in_a_new_process(_generated, n_people)
        work = f"`hierarchical`, {n_people:,} people with 12 choices among 4: {outcome}"
        yield Line(work, seconds, megabytes=megabytes)


def _beside_xlogit() -> list[Line]:
    from xlogit import MixedLogit

    table, lines = pd.read_csv(_ELECTRICITY), []
    _generated(20)  # So that no time includes compiling, or loading what was compiled.
    peer, tasks = MixedLogit(), table.groupby(["respondent", "task"]).ngroup()
    known = table[_COLUMNS], table["chosen"], _COLUMNS, table["alternative"], tasks
    options = {"panels": table["respondent"], "n_draws": _HALTON_DRAWS, "verbose": 0}
    _, theirs = timed(lambda: peer.fit(*known, randvars=dict.fromkeys(_COLUMNS, "n"), **options))
    layout = {"choice": "chosen", "group": "task", "respondent": "respondent"}
    preferences = rp.read_preferences(table, **layout, numbers=_NUMBERS, linear=[*_NUMBERS])
    for covariance in ("full", "diagonal"):
        fit = partial(rp.fit, preferences, "hierarchical", hierarchical_covariance=covariance)
        models, seconds = zip(*(timed(partial(fit, seed=s)) for s in range(_SEEDS)), strict=True)
        agree(
            all(m.convergence()["r_hat"].max() <= MOST_DISAGREEMENT for m in models), "being done"
        )
        ratios = np.mean([m.people()[_COLUMNS].mean() for m in models], axis=0) / peer.coeff_[:6]
        agree((ratios > 0).all(), "the signs")
        work = f"`hierarchical` on electricity, {covariance} covariance"
        sizes = f"means {ratios.min():.2f} to {ratios.max():.2f} times xlogit's"
        lines.append(Line(f"{work}: {sizes}", float(np.mean(seconds)), "xlogit", theirs, 1))
    return lines


def _generated(n_people: int) -> tuple[float, str]:
    rng = np.random.default_rng(0)
    table = answers("choices", tastes(n_people, rng), rng)
    model, seconds = timed(lambda: rp.fit(read(table, linear=[]), "hierarchical"))
    with TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model.json"))
        saved = path.stat().st_size / 1e6
    return seconds, f"{model.convergence()['sweeps'][0]} sweeps, {saved:.0f} MB saved"
