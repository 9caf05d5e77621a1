"""How often a leaderboard errs, and how many votes it saves to choose them.

PYTHONPATH=tests python -m benchmarks.boards
"""

from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.special import expit, ndtri

from robustpref import rankings as rk
from robustpref.labels.experiments.polls import poll

from polls import SCENARIOS, errors, shuffled

_BOARDS, _SHUFFLED_BOARDS, _POLLS, _BATCHES = 2_000, 500, 20, 20
_LLMFAO = Path(__file__).parents[2] / "shared/data/votes/llmfao.csv"


def saving(n: int, spread: float, batch: int, ties: float) -> float:
    """Of votes, to settle as many pairs on average as random ones have after the last batch."""
    curves = np.zeros((2, _BATCHES))
    for seed in range(_POLLS):
        theta = spread * np.random.default_rng(seed).normal(size=n)
        for chosen in (False, True):
            rng = np.random.default_rng([seed, 1])
            settled = list(islice(poll(rng, theta, batch, chosen, ties), _BATCHES))
            curves[int(chosen)] += np.pad(settled, (0, _BATCHES - len(settled)), "edge")
    needed = np.interp(curves[0, -1], np.maximum.accumulate(curves[1]), np.arange(_BATCHES) + 1)
    return 1 - needed / _BATCHES


def on_real_votes(name: str, boards: int) -> float:
    """The share of boards with a false pair, after shuffling has made all labels equal."""
    table, rng, wrong = pd.read_csv(_LLMFAO), np.random.default_rng(1), 0
    for _ in range(boards):
        votes, options = _SHUFFLES[name](rng, table)
        wrong += rk.leaderboard(rk.read_rankings(votes, **options)).order.any()
    return wrong / boards


def _repeated(table: pd.DataFrame, times: int) -> pd.DataFrame:
    return pd.concat([table.assign(prompt=table.prompt + 100 * k) for k in range(times)])


def _weighted(rng: np.random.Generator, table: pd.DataFrame) -> pd.DataFrame:
    weights = np.exp(rng.normal(size=table.worker.max() + 1))
    return table.assign(w=(1000 * weights[table.worker]).round())


def _bridged(rng: np.random.Generator, table: pd.DataFrame) -> pd.DataFrame:
    """Of the votes between two halves of the labels, only those of 1 to 3 workers stay."""
    half = rng.permutation(table.left.unique())[:29]
    across = table.left.isin(half) != table.right.isin(half)
    kept = rng.choice(table.worker[across], rng.integers(1, 4))
    return table[~across | table.worker.isin(kept)]


_SHUFFLES: dict[str, Any] = {
    "Within prompts, by default": lambda rng, t: (shuffled(rng, t, "prompt"), {}),
    "Within workers, by default": lambda rng, t: (shuffled(rng, t, "worker"), {}),
    "Within either, by default": lambda rng, t: (shuffled(rng, t, "prompt", "worker"), {}),
    "Within prompts, `--cluster prompt`": lambda rng, t: (
        shuffled(rng, t, "prompt"),
        {"cluster": "prompt"},
    ),
    "The same with each prompt twice": lambda rng, t: (
        shuffled(rng, _repeated(t, 2), "prompt"),
        {"cluster": "prompt"},
    ),
    "The same with each prompt ten times": lambda rng, t: (
        shuffled(rng, _repeated(t, 10), "prompt"),
        {"cluster": "prompt"},
    ),
    "Within workers, `--cluster worker`": lambda rng, t: (
        shuffled(rng, t, "worker"),
        {"cluster": "worker"},
    ),
    "The same with generated survey weights": lambda rng, t: (
        _weighted(rng, shuffled(rng, t, "worker")),
        {"cluster": "worker", "weight": "w"},
    ),
    "The same with two halves joined by 1 to 3 workers": lambda rng, t: (
        _bridged(rng, shuffled(rng, t, "worker")),
        {"cluster": "worker"},
    ),
    "Within votes, `--cluster none`": lambda rng, t: (
        shuffled(rng, t.assign(vote=t.index), "vote").drop(columns="vote"),
        {"cluster": []},
    ),
}


def peers(data: rk.Rankings) -> dict[str, int]:
    """The pairs that single-step tests settle, written from the textbook."""
    fit, n = rk.fit_plackett_luce(data), len(data.labels)
    sides = np.eye(n)[data.packed.labels[::2]] - np.eye(n)[data.packed.labels[1::2]]
    shares = np.where(data.packed.levels[::2] < 0, 0.5, 1)
    scatter = data.weights * (shares - expit(sides @ fit.log_strengths)) ** 2
    sandwich = fit.covariance @ (sides.T * scatter) @ sides @ fit.covariance
    pairs = np.subtract(*np.eye(n)[np.triu_indices(n, 1),])
    found = {}
    for name, covariance in {"max-t": fit.covariance, "sandwich max-t": sandwich}.items():
        scaled = pairs / np.sqrt(((pairs @ covariance) * pairs).sum(axis=1))[:, None]
        draws = np.random.default_rng(0).multivariate_normal(np.zeros(n), covariance, 20_000)
        scores = np.abs(scaled @ fit.log_strengths)
        found.setdefault("Bonferroni", int((scores > -ndtri(0.025 / len(pairs))).sum()))
        found[name] = int((scores > np.quantile(np.abs(draws @ scaled.T).max(axis=1), 0.95)).sum())
    return found


if __name__ == "__main__":
    run = Parallel(-1, return_as="generator")
    if _LLMFAO.exists():
        print(peers(rk.read_rankings(_LLMFAO)))
        shares = run(delayed(on_real_votes)(name, _SHUFFLED_BOARDS) for name in _SHUFFLES)
        for name, share in zip(_SHUFFLES, shares, strict=True):
            print(f"| {name} | {share:.1%} |", flush=True)
    rates = run(delayed(errors)(name, _BOARDS, seed=1) for name in SCENARIOS)
    for name, rate in zip(SCENARIOS, rates, strict=True):
        print(f"| {name} | {rate.wrong:.1%} | {rate.covered:.1%} | {rate.circular:.1%} |")
    polls = [
        (10, 1, 100, 0),
        (30, 0.5, 400, 0.4),
        (30, 1, 400, 0),
        (60, 1, 1000, 0.4),
        (30, 2, 400, 0),
    ]
    for setting, saved in zip(polls, run(delayed(saving)(*each) for each in polls), strict=True):
        print("| {} | {} | {} | {:.0%} |".format(*setting), f"{saved:.0%} |")
