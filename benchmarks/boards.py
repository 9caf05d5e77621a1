"""How often a leaderboard errs, and how many votes it saves to choose them.

PYTHONPATH=tests python -m benchmarks.boards
"""

from itertools import islice
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from scipy.special import expit, ndtri

from robustpref import rankings as rk
from robustpref.rankings.experiments.polls import poll

from polls import SCENARIOS, errors

_BOARDS, _POLLS, _BATCHES = 2_000, 20, 20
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
    if _LLMFAO.exists():
        print(peers(rk.read_rankings(_LLMFAO)))
    run = Parallel(-1)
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
