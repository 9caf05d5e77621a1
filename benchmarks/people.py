"""`hierarchical` until it converges: beside NumPyro and xlogit, and on surveys of other shapes.

All times are of the processor. NumPyro is no dependency, so its line needs `pip install numpyro`.
"""

import os
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

import robustpref as rp
from benchmarks.measuring import Line, agree, in_a_new_process

from oracles.people import answers, read, tastes

_SURVEYS = Path(__file__).parents[2] / "shared/data/surveys"
_CHOICES = {"choice": "chosen", "group": "task", "respondent": "respondent"}
_NUMBERS = {"price": "lower", "contract_years": "any"}
_COLUMNS = [*_NUMBERS, "local", "well_known", "time_of_day", "seasonal"]
_SEEDS, _HALTON_DRAWS = 5, 600


def run() -> Iterator[Line]:
    """SURVEYS="bank small" picks some."""
    in_a_new_process(_growing, 20)  # So that no time includes compiling.
    for name in os.environ.get("SURVEYS", " ".join(_CASES)).split():
        work, *arguments = _CASES[name]
        if work in (_shaped, _growing) or _SURVEYS.exists():
            line, megabytes = in_a_new_process(work, *arguments)
            yield Line(**vars(line) | {"megabytes": megabytes})


def _spent(work: Callable[[], Any]) -> tuple[Any, float]:
    start = process_time()
    return work(), process_time() - start


def _fitted(name: str, preferences: rp.Preferences, seeds: int = 1) -> tuple[rp.Model, Line]:
    fits = [_spent(lambda s=s: rp.fit(preferences, "hierarchical", seed=s)) for s in range(seeds)]
    table = pd.concat([model.convergence() for model, _ in fits])
    r_hat, draws, sweeps = table.r_hat.max(), table.effective_draws.min(), table.sweeps.mean()
    outcome = f"R-hat {r_hat:.3f}, {draws:.0f} effective draws, {sweeps:.0f} sweeps"
    return fits[0][0], Line(f"{name}: {outcome}", float(np.mean([spent for _, spent in fits])))


def _bank() -> Line:
    preferences = rp.read_preferences(_SURVEYS / "bank.csv", **_CHOICES | {"respondent": "id"})
    model, line = _fitted("`bank.csv`", preferences)
    people = model.people()
    ours = (people["interest=low fixed"] - people["interest=high fixed"]).mean()
    work = f"{line.work}. Low against high interest is {ours:.1f}"
    if not find_spec("numpyro"):
        return Line(work, line.seconds)
    (theirs, draws), seconds = _spent(lambda: _by_numpyro(preferences))
    peer = f"NumPyro: {theirs:.1f}, with {draws:.0f} effective draws"
    return Line(work, line.seconds, peer, seconds, 1)


def _by_numpyro(preferences: rp.Preferences) -> tuple[float, float]:
    """The textbook model of choices between two: a normal population with a full covariance."""
    import jax
    import numpyro
    from numpyro import distributions as laws

    block = preferences.block
    order = np.lexsort((~block.chosen, block.owners))
    won, lost = preferences.table[order].reshape(len(block), 2, -1).swapaxes(0, 1)
    attributes = pd.Series([item.partition("=")[0] for item in preferences.items])
    kept = attributes.duplicated().to_numpy()  # Each one's first level is the baseline.
    gaps, who, size = (won * 1.0 - lost)[:, kept], block.respondents, int(kept.sum())

    def model() -> None:
        means = numpyro.sample("means", laws.Normal(0, 5).expand([size]))
        spreads = numpyro.sample("spreads", laws.HalfNormal(2.5).expand([size]))
        root = numpyro.sample("root", laws.LKJCholesky(size, 2.0))
        standings = numpyro.sample("standings", laws.Normal(0, 1).expand([who.max() + 1, size]))
        weights = means + standings @ root.T * spreads
        numpyro.factor("answers", jax.nn.log_sigmoid((weights[who] * gaps).sum(axis=1)).sum())

    nuts = numpyro.infer.NUTS(model)
    chain = numpyro.infer.MCMC(nuts, num_warmup=500, num_samples=1_000, progress_bar=False)
    chain.run(jax.random.key(0))
    means = np.asarray(chain.get_samples()["means"])
    low = [*np.array(preferences.items)[kept]].index("interest=low fixed")
    return means[:, low].mean(), numpyro.diagnostics.effective_sample_size(means[None]).min()


def _electricity() -> Line:
    from xlogit import MixedLogit

    table, peer = pd.read_csv(_SURVEYS / "electricity.csv"), MixedLogit()
    tasks = table.groupby(["respondent", "task"]).ngroup()
    known = table[_COLUMNS], table["chosen"], _COLUMNS, table["alternative"], tasks
    options = {"panels": table["respondent"], "n_draws": _HALTON_DRAWS, "verbose": 0}
    _, theirs = _spent(lambda: peer.fit(*known, randvars=dict.fromkeys(_COLUMNS, "n"), **options))
    preferences = rp.read_preferences(table, **_CHOICES, numbers=_NUMBERS, linear=[*_NUMBERS])
    model, line = _fitted("`electricity.csv`", preferences, _SEEDS)
    ratios = model.people()[_COLUMNS].mean() / peer.coeff_[:6]
    agree((ratios > 0).all(), "the signs")
    sizes = f"Means are {ratios.min():.2f} to {ratios.max():.2f} times xlogit's"
    return Line(f"{line.work}. {sizes}", line.seconds, "xlogit", theirs, 1)


def _immigration() -> Line:
    layout = {"choice": "ChosenImmigrant", "group": "contest_no", "respondent": "CaseID"}
    return _fitted(
        "`immigration.csv`", rp.read_preferences(_SURVEYS / "immigration.csv", **layout)
    )[1]


def _shaped(n_people: int, n_tasks: int, n_options: int, levels: list[int], n_numbers: int) -> Line:
    """Generated choices. With a single attribute, each task has a best and a worst."""
    rng, shape = np.random.default_rng(0), (n_people, n_tasks, n_options)
    who, task, _ = np.indices(shape)
    columns, worths = {"respondent": who, "task": task + 1}, np.zeros(shape)
    for k, size in enumerate(levels):
        shown = rng.random((n_people, n_tasks, size)).argsort()[..., :n_options]
        worths += (rng.normal(0, 0.7, size) + rng.normal(0, 0.7, (n_people, size)))[who, shown]
        columns[f"a{k}"] = shown
    for k in range(n_numbers):
        columns[f"x{k}"] = rng.integers(1, 6, shape)
        worths += rng.lognormal(-0.3, 0.8, (n_people, 1, 1)) * columns[f"x{k}"]
    marks = 1 * (np.arange(n_options) == rng.gumbel(worths).argmax(axis=2)[..., None])
    if len(levels) == 1:
        worst = np.where(marks, -np.inf, rng.gumbel(-worths)).argmax(axis=2)
        marks -= np.arange(n_options) == worst[..., None]
    table = pd.DataFrame({name: own.ravel() for name, own in (columns | {"chosen": marks}).items()})
    kinds = {"categories": [f"a{k}" for k in range(len(levels))]}
    kinds |= {"numbers": {f"x{k}": "higher" for k in range(n_numbers)}}
    preferences = rp.read_preferences(table, **_CHOICES, **{k: v for k, v in kinds.items() if v})
    items = f"{sum(levels)} levels and {n_numbers} numbers"
    return _fitted(f"Generated, {n_people} people, {preferences.describe()}, {items}", preferences)[
        1
    ]


def _growing(n_people: int) -> Line:
    rng = np.random.default_rng(0)
    preferences = read(answers("choices", tastes(n_people, rng), rng), linear=[])
    return _fitted(f"Generated, {n_people:,} people with 12 choices among 4", preferences)[1]


_CASES: dict[str, Any] = {
    "bank": (_bank,),
    "electricity": (_electricity,),
    "immigration": (_immigration,),
    "small": (_shaped, 20, 10, 3, [4] * 8, 0),
    "best-worst": (_shaped, 200, 15, 5, [40], 0),
    "directions": (_shaped, 388, 9, 2, [], 4),
    "500": (_growing, 500),
    "5000": (_growing, 5_000),
}
