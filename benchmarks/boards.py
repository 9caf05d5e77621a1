"""How often a leaderboard errs, and how many votes it saves to choose them.

PYTHONPATH=tests python -m benchmarks.boards
"""

from itertools import islice

import numpy as np
from joblib import Parallel, delayed

from robustpref.rankings.experiments.polls import poll

from polls import SCENARIOS, errors

_BOARDS, _POLLS, _BATCHES = 2_000, 20, 20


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


if __name__ == "__main__":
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
